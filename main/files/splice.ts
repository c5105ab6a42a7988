// Changes parts of a text in its bytes. Encoding the whole text again would not do: malformed bytes
// would be lost, and some characters have two spellings.
import { isUtf8 } from 'node:buffer';
import type { DecodedText, Replacement } from '../core/tools';
import { asBuffer, detectEncoding, type Codec } from './encoding';

const STRIDE = 4096;
const LONGEST_CHARACTER_BYTES = 4;
const MISPLACED = 'The change would run into malformed bytes next to it. Make it with bash.';

export async function decodeForEditing(content: Uint8Array): Promise<DecodedText | undefined> {
  const detected = await detectEncoding(content);
  if (!detected) return undefined;
  const { codec, markLength } = detected;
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
    const pieces: Buffer[] = [];
    const expected: string[] = [];
    let [index, position, kept] = [0, markLength, 0];
    for (const { start, end, text: given } of replacements) {
      const added = start === 0 && markLength > 0 ? given.replace(/^\ufeff/, '') : given;
      position = skip(index, start, position);
      pieces.push(bytes.subarray(kept, position), encodeExactly(added, codec));
      expected.push(text.slice(index, start), added);
      kept = position = skip(start, end, position);
      index = end;
    }
    const result = Buffer.concat([...pieces, bytes.subarray(kept)]);
    if (isPlainUtf8) return result;
    const reread = codec.decode(result.subarray(markLength));
    if (reread !== expected.join('') + text.slice(index)) throw new Error(MISPLACED);
    return result;
  }

  return { text, encoding: codec.name, replace };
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
