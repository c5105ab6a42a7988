// Tells text from binary, and which encoding it is in: by what is declared, else by a library's guess.
import { isUtf8 } from 'node:buffer';
import { codecNamed, requireCodec, UTF_8, type Codec } from './codecs';

export interface Detected {
  codec: Codec;
  /** The length of the byte order mark. */
  markLength: number;
  /** It is a guess on too few bytes, or a name that the bytes contradict. */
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
/** On fewer, it is right only about UTF-16 and UTF-32, of which it is `CERTAIN`. */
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
const TELLING_LINE = /^.*[\x80-\xff].*/gm;
const DECLARED_WITHIN_BYTES = 1024;
/** Of Python, Ruby and Emacs, of XML, of HTML and of CSS. Elsewhere such words are a program's data. */
const OWN_DECLARATION = new RegExp(
  [
    /^(?:.*\r?\n)?[ \t]*(?:#|.*-\*-).*?coding[:=][ \t]*([\w-]+)/,
    /^<\?xml[^>]*encoding=["']([\w-]+)/,
    /^\s*<(?:!doctype|html)[^]*?<meta[^>]*charset=["']?([\w-]+)/,
    /^@charset "([\w-]+)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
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
  const start = bytes.toString('hex', 0, 4);
  const [mark = '', marked = named] = MARKS.find(([hex]) => start.startsWith(hex)) ?? [];
  if (marked) {
    const codec = await requireCodec(marked);
    return { codec, markLength: mark.length / 2, isUnsure: !mark && !agrees(bytes, codec) };
  }
  const own = OWN_DECLARATION.exec(bytes.toString('latin1', 0, DECLARED_WITHIN_BYTES));
  for (const name of [...(own?.slice(1).filter(Boolean) ?? []), ...declared]) {
    const codec = await codecNamed(name);
    // A project's rule for all files is often not true of each.
    if (codec && agrees(bytes, codec)) return { codec, markLength: 0, isUnsure: false };
  }
  // ISO-2022-JP has only the bytes of ASCII.
  const isUnsure = bytes.includes('\x1b$B');
  return isPlainUtf8(bytes) ? { codec: UTF_8, markLength: 0, isUnsure } : undefined;
}

/** Valid UTF-8 is seldom anything else. Other text must come out well formed, but for a stray byte. */
function agrees(bytes: Buffer, codec: Codec): boolean {
  if (isPlainUtf8(bytes)) return codec === UTF_8 || codec.decode(bytes) === bytes.toString();
  const wide = codec.decode(sampleOf(bytes)).match(/\P{ASCII}/gu) ?? [];
  const strays = wide.filter((character) => /[\x80-\x9f\ufffd]/.test(character)).length;
  return strays === 0 || strays * (codec === UTF_8 ? 3 : 50) <= wide.length;
}

async function guess(bytes: Buffer): Promise<Detected | undefined> {
  const sample = sampleOf(bytes);
  // A log that was cut inside a character is still UTF-8.
  if (!sample.includes(0) && agrees(sample, UTF_8))
    return { codec: UTF_8, markLength: 0, isUnsure: true };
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
