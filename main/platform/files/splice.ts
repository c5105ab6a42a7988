// Changes parts of a text in its bytes. Encoding the whole text again would not do: malformed bytes
// would be lost, and some characters have two spellings.
import { isUtf8 } from 'node:buffer';
import type { DecodedText, Replacement } from '../../core/tools';
import type { Codec } from './codecs';
import { asBuffer, detectEncoding, type Declarations } from './encoding';

const STRIDE = 4096;
const LONGEST_CHARACTER_BYTES = 4;
const MISPLACED = 'The change would run into malformed bytes next to it. Make it with bash.';

export async function decodeForEditing(
  content: Uint8Array,
  declarations?: Declarations,
): Promise<DecodedText | undefined> {
  const detected = await detectEncoding(content, declarations);
  if (!detected) return undefined;
  const { codec, markLength, isUnsure } = detected;
  const bytes = asBuffer(content);
  const text = codec.decode(bytes.subarray(markLength));
  const isPlainUtf8 = codec.name === 'UTF-8' && isUtf8(bytes);

  /** Where the bytes of `text.slice(from, to)` end, given where they start. */
  function skip(from: number, to: number, position: number, stride = STRIDE): number {
    if ((text.codePointAt(to - 1) ?? 0) > 0xffff) throw new Error('That would split a character.');
    if (isPlainUtf8) return position + Buffer.byteLength(text.slice(from, to));
    while (from < to) {
      let end = Math.min(from + stride, to);
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      const piece = text.slice(from, end);
      const usual = codec.encode(piece);
      const isUsual = usual.equals(bytes.subarray(position, position + usual.length));
      if (isUsual) position += usual.length;
      else if (stride > 1) position = skip(from, end, position, stride >> 4);
      else position += lengthOf(piece, bytes.subarray(position), codec);
      from = end;
    }
    return position;
  }

  function replace(replacements: readonly Replacement[]): Uint8Array {
    if (isUnsure && replacements.some((each) => /\P{ASCII}/u.test(each.text))) throw unsure(codec);
    const pieces: Buffer[] = bytes.length === 0 && codec.isMarked ? [codec.encode('\ufeff')] : [];
    const expected: string[] = [];
    let [index, position, kept] = [0, markLength, 0];
    for (const { start, end, text: given } of replacements) {
      const added =
        start === 0 && (markLength > 0 || codec.isMarked) ? given.replace(/^\ufeff/, '') : given;
      position = skip(index, start, position);
      const first = position;
      pieces.push(bytes.subarray(kept, position), encodeExactly(added, codec));
      expected.push(text.slice(index, start), added);
      kept = position = skip(start, end, position);
      if (isUnsure && [first, position].some((at) => mayBeInCharacter(bytes, at)))
        throw unsure(codec);
      index = end;
    }
    const result = Buffer.concat([...pieces, bytes.subarray(kept)]);
    if (isPlainUtf8 || bytes.length === 0) return result;
    const reread = codec.decode(result.subarray(markLength));
    if (reread !== expected.join('') + text.slice(index)) throw new Error(MISPLACED);
    return result;
  }

  return { text, encoding: codec.name, isUnsure, replace };
}

/** In East Asian encodings, the second byte of a character may look like a letter or a backslash. */
function mayBeInCharacter(bytes: Buffer, at: number): boolean {
  return (bytes[at - 1] ?? 0) >= 0x80 && (bytes[at] ?? 0) >= 0x30;
}

function unsure({ name }: Codec): Error {
  return new Error(
    `It is not certain that the file is in ${name}, so this change might garble it. Nothing was ` +
      'changed. Read it with "encoding" set to the one in which its text makes sense, and try ' +
      'again. The user can declare it as "charset" in .editorconfig.',
  );
}

function lengthOf(character: string, bytes: Buffer, codec: Codec): number {
  for (let length = Math.min(LONGEST_CHARACTER_BYTES, bytes.length); length > 0; length--) {
    if (codec.decode(bytes.subarray(0, length)) === character) return length;
  }
  throw new Error(MISPLACED);
}

function encodeExactly(text: string, codec: Codec): Buffer {
  const survives = (part: string) => codec.decode(codec.encode(part)) === part;
  if (survives(text)) return codec.encode(text);
  const character = [...new Set(text)].find((each) => !survives(each)) ?? text;
  const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  throw new Error(
    `The file is in ${codec.name}, which cannot hold ${JSON.stringify(character)} (U+${code}). ` +
      'Nothing was changed. Use an escape or another character.',
  );
}
