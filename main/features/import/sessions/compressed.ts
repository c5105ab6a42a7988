// Codex compresses a session with Zstandard once it has lain for a week. Node 20 cannot read that.
import { createReadStream } from 'node:fs';
import { Decompress } from 'fzstd';

export const COMPRESSED = /\.zst$/;
/** Small, since a piece may grow 30,000 times. */
const PIECE_BYTES = 8192;

/** Throws if the file is damaged or cut short. */
export async function* decompressed(path: string): AsyncGenerator<Buffer> {
  const blocks: Buffer[] = [];
  const decoder = new Decompress((block) => void blocks.push(Buffer.from(block)));
  for await (const piece of createReadStream(path, { highWaterMark: PIECE_BYTES })) {
    decoder.push(piece as Buffer);
    yield* blocks.splice(0);
  }
  decoder.push(new Uint8Array(), true);
  yield* blocks;
}
