// Tells text from binary, and which encoding it is in: by what is declared, else by a library's guess.
import { isUtf8 } from 'node:buffer';
import { codecNamed, UTF_8, type Codec } from './codecs';

export interface Detected {
  codec: Codec;
  /** The length of the byte order mark. */
  markLength: number;
  /** Nothing declares the encoding, and the bytes are too few to be sure of it. */
  isUnsure: boolean;
}

/** What is known of a text besides its bytes. */
export interface Declarations {
  /** The caller's word, which only a byte order mark overrules. */
  named?: string;
  /** The project's, the most binding first. The first that the bytes agree with is taken. */
  declared?: string[];
}

// As much as git looks at.
const SNIFFED_BYTES = 8000;
/** The detector runs on the engine's thread. */
const GUESSED_BYTES = 32_000;
/** The detector's own threshold. */
const SURE_CONFIDENCE = 0.2;
/** On fewer, it is right only where it goes by a declaration or by structure, and is `CERTAIN`. */
const FEWEST_TELLING_BYTES = 16;
const CERTAIN = 0.9;
/** Left to choose among old Mac, DOS and mainframe pages too, it takes a short file for one of those. */
const GUESSABLE = [
  ...['utf-16-le', 'utf-16-be', 'utf-32-le', 'utf-32-be'],
  ...['Shift_JIS', 'cp932', 'EUC-JP', 'GB18030', 'Big5', 'EUC-KR', 'cp949', 'cp874'],
  ...[0, 1, 2, 3, 4, 5, 6, 7].map((page) => `Windows-125${page}`),
  ...[1, 2, 5, 7, 9, 15].map((part) => `ISO-8859-${part}`),
  'KOI8-R',
];
const TELLING_LINE = /^.*(?:[\x80-\xff]|coding[:=]|charset=).*/gm;
const MARKS: [hex: string, encoding: string][] = [
  ['efbbbf', 'UTF-8'],
  ['fffe0000', 'UTF-32LE'],
  ['0000feff', 'UTF-32BE'],
  ['fffe', 'UTF-16LE'],
  ['feff', 'UTF-16BE'],
];

/** The text without its byte order mark, or `undefined` for a binary file. */
export async function decodeText(
  bytes: Uint8Array,
  declarations?: Declarations,
): Promise<{ text: string; encoding: string } | undefined> {
  const detected = await detectEncoding(bytes, declarations);
  if (!detected) return undefined;
  const { codec, markLength } = detected;
  return { text: codec.decode(asBuffer(bytes).subarray(markLength)), encoding: codec.name };
}

/** `undefined` for a binary file. */
export async function detectEncoding(
  content: Uint8Array,
  declarations: Declarations = {},
): Promise<Detected | undefined> {
  const bytes = asBuffer(content);
  const found = (await asDeclared(bytes, declarations)) ?? (await guess(bytes));
  const start = found?.codec.decode(bytes.subarray(found.markLength, SNIFFED_BYTES));
  return start?.includes('\0') ? undefined : found;
}

export function isPlainUtf8(content: Uint8Array): boolean {
  return !content.subarray(0, SNIFFED_BYTES).includes(0) && isUtf8(content);
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

async function asDeclared(bytes: Buffer, { named, declared = [] }: Declarations) {
  const sure = (codec: Codec, markLength = 0) => ({ codec, markLength, isUnsure: false });
  const start = bytes.toString('hex', 0, 4);
  const [mark = '', marked = named] = MARKS.find(([hex]) => start.startsWith(hex)) ?? [];
  if (marked) {
    const codec = await codecNamed(marked);
    if (codec) return sure(codec, mark.length / 2);
    throw new Error(
      `"${marked}" is no known encoding. Name one such as Shift_JIS or windows-1252.`,
    );
  }
  const isPlain = isPlainUtf8(bytes);
  for (const name of declared) {
    const codec = await codecNamed(name);
    // A project's rule for all files is often not true of each.
    const text = codec?.decode(bytes);
    const agrees = isPlain ? text === bytes.toString() : !text?.includes('\ufffd');
    if (codec && agrees) return sure(codec);
  }
  return isPlain ? sure(UTF_8) : undefined;
}

async function guess(bytes: Buffer): Promise<Detected | undefined> {
  const sample = sampleOf(bytes);
  if (isDamagedUtf8(sample)) return { codec: UTF_8, markLength: 0, isUnsure: true };
  const { encoding, confidence } = (await import('jschardet')).detect(sample, {
    detectEncodings: GUESSABLE,
  });
  if (!encoding) return undefined;
  const codec = await codecNamed(encoding);
  const isScant = sample.filter((byte) => byte > 0x7f).length < FEWEST_TELLING_BYTES;
  const isUnsure = !codec || confidence < (isScant ? CERTAIN : SURE_CONFIDENCE);
  return { codec: codec ?? UTF_8, markLength: 0, isUnsure };
}

/** Only the lines that say something of the encoding. In source code, the others drown them. */
function sampleOf(bytes: Buffer): Buffer {
  const start = bytes.subarray(0, SNIFFED_BYTES);
  if (start.includes(0)) return start;
  let sample = '';
  for (const [line] of bytes.toString('latin1').matchAll(TELLING_LINE)) {
    if ((sample += `${line}\n`).length > GUESSED_BYTES) break;
  }
  return Buffer.from(sample.slice(0, GUESSED_BYTES), 'latin1');
}

/** A log that was cut inside a character, or one pasted byte, does not make a file another encoding. */
function isDamagedUtf8(sample: Buffer): boolean {
  const wide = sample.toString().match(/\P{ASCII}/gu) ?? [];
  return wide.filter((character) => character === '\ufffd').length * 3 < wide.length;
}
