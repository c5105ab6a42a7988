import { createReadStream } from 'node:fs';
import { open, readFile, stat } from 'node:fs/promises';
import { msg, PhrasedError } from '../../core/text/phrase';
import { decodeText, detectEncoding, type Declarations } from './encoding';

/** Reads a file that a person wrote, with or without the byte order mark that Windows adds. */
export async function readTextFile(path: string): Promise<string> {
  const bytes = await readFile(path);
  const mark = bytes.subarray(0, 2).toString('hex');
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** The start of a text file in any encoding. Throws, with the reason, for anything else. */
export async function readTextStart(path: string, mostBytes: number) {
  const info = await stat(path);
  // Opening a pipe would wait for ever.
  if (!info.isFile()) throw new PhrasedError(msg`it is not a file`);
  const isCut = info.size > mostBytes;
  const file = await open(path);
  const { buffer, bytesRead } = await file
    .read({ buffer: Buffer.alloc(Math.min(info.size, mostBytes)) })
    .finally(() => file.close());
  const bytes = buffer.subarray(0, bytesRead);
  const decoded = await decodeText(isCut ? withoutLastCharacter(bytes) : bytes);
  if (!decoded) throw new PhrasedError(msg`it is not text`);
  return { text: decoded.text, isCut, changedAt: Math.floor(info.mtimeMs) };
}

/** Half a character of UTF-8 would have the whole taken for another encoding. */
function withoutLastCharacter(bytes: Buffer): Buffer {
  if (bytes.includes(0)) return bytes;
  const start = bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  return bytes.subarray(0, Math.max(start, bytes.length - 4));
}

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
