import { open, stat } from 'node:fs/promises';
import { msg, PhrasedError } from '../../core/text/phrase';
import { decodeText } from './encoding';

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
