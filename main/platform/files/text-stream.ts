import { createReadStream } from 'node:fs';
import { detectEncoding, type Declarations } from './encoding';

export const PIECE_BYTES = 2 ** 20;

/** The text of a file of any size, in the encoding of its `start`. `undefined` if it is binary. */
export async function streamText(
  path: string,
  start: Uint8Array,
  declarationsOf: (bytes: Uint8Array) => Promise<Declarations>,
  signal: AbortSignal,
): Promise<AsyncIterable<string> | undefined> {
  // A character that is cut in two would count against the right encoding.
  const lastAscii = start.findLastIndex((byte) => byte < 0x30);
  const whole = lastAscii > 0 ? start.subarray(0, lastAscii + 1) : start;
  const detected = await detectEncoding(whole, await declarationsOf(whole));
  if (!detected) return undefined;
  const { default: iconv } = await import('iconv-lite');
  const decoder = iconv.getDecoder(detected.codec.name, { stripBOM: false });
  const options = { start: detected.markLength, highWaterMark: PIECE_BYTES, signal };
  return (async function* () {
    for await (const bytes of createReadStream(path, options)) yield decoder.write(bytes as Buffer);
    yield decoder.end() ?? '';
  })();
}
