// Tells text from binary, and which encoding it is in.
import { isUtf8 } from 'node:buffer';

export interface Codec {
  /** As people know it, such as `Shift_JIS`. */
  name: string;
  /** Gives U+FFFD for what is malformed, and takes no notice of a byte order mark. */
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

export interface Detected {
  codec: Codec;
  /** The length of the byte order mark. */
  markLength: number;
}

// As much as git looks at.
const SNIFFED_BYTES = 8000;
const MOST_CONTROL_SHARE = 0.02;
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0e-\x19\x1c-\x1f]/g;

const UTF_8: Codec = {
  name: 'UTF-8',
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
};
const UTF_16LE: Codec = {
  name: 'UTF-16LE',
  decode: (bytes) => bytes.toString('utf16le'),
  encode: (text) => Buffer.from(text, 'utf16le'),
};
const UTF_16BE: Codec = {
  name: 'UTF-16BE',
  decode: (bytes) => UTF_16LE.decode(Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16()),
  encode: (text) => UTF_16LE.encode(text).swap16(),
};
const MARKS: [hex: string, codec: Codec | string][] = [
  ['efbbbf', UTF_8],
  ['fffe0000', 'UTF-32LE'],
  ['0000feff', 'UTF-32BE'],
  ['fffe', UTF_16LE],
  ['feff', UTF_16BE],
];

/** The text without its byte order mark, or `undefined` for a binary file. */
export async function decodeText(
  bytes: Uint8Array,
): Promise<{ text: string; encoding: string } | undefined> {
  const detected = await detectEncoding(bytes);
  if (!detected) return undefined;
  const { codec, markLength } = detected;
  return { text: codec.decode(asBuffer(bytes).subarray(markLength)), encoding: codec.name };
}

/** `undefined` for a binary file. */
export async function detectEncoding(content: Uint8Array): Promise<Detected | undefined> {
  const bytes = asBuffer(content);
  const start = bytes.subarray(0, SNIFFED_BYTES);
  const [mark, marked] = MARKS.find(([hex]) => start.toString('hex', 0, 4).startsWith(hex)) ?? [];
  if (mark && marked) {
    const codec = typeof marked === 'string' ? (await legacy()).codecNamed(marked) : marked;
    const markLength = mark.length / 2;
    const isText = !codec.decode(start.subarray(markLength)).includes('\0');
    return isText ? { codec, markLength } : undefined;
  }
  if (start.includes(0)) {
    const codec = [UTF_16LE, UTF_16BE].find((each) => isUnmarkedUtf16(start, each));
    return codec && { codec, markLength: 0 };
  }
  if (isUtf8(bytes)) return { codec: UTF_8, markLength: 0 };
  if (count(start.toString('latin1'), CONTROLS) > start.length * MOST_CONTROL_SHARE) {
    return undefined;
  }
  return { codec: (await (await legacy()).guessCodec(bytes)) ?? UTF_8, markLength: 0 };
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function legacy() {
  return import('./legacy-encodings');
}

function isUnmarkedUtf16(start: Buffer, codec: Codec): boolean {
  if (start.length % 2 === 1 || start.length < 4) return false;
  const text = codec.decode(start);
  return count(text, CONTROLS) === 0 && count(text, /[\t-~]/g) > text.length / 2;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
