import { eastAsianWidth } from 'get-east-asian-width';
import { ambiguousWidth } from '../speech';

// A terminal gives two columns to the characters of East Asia and to emoji, and none to accents.
const WIDE =
  /[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/u;
const WITHOUT_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;
/** A word or a wide character, with the spaces before it and the marks that may not start a line. */
const UNBROKEN = new RegExp(
  `\\s*[（「“]*(?:${WIDE.source}|(?:(?!${WIDE.source})\\S)+)[、。，；：？）」”ー]*`,
  'gu',
);

export function widthOf(text: string): number {
  const options = { ambiguousAsWide: ambiguousWidth === 'wide' };
  let width = 0;
  for (const character of text)
    if (!WITHOUT_WIDTH.test(character))
      width += eastAsianWidth(character.codePointAt(0) ?? 0, options);
  return width;
}

export function padded(text: string, width: number, side: 'start' | 'end' = 'end'): string {
  const spaces = ' '.repeat(Math.max(0, width - widthOf(text)));
  return side === 'end' ? text + spaces : spaces + text;
}

/** Japanese and Chinese have no spaces to break at. */
export function wrapped(text: string, width: number): string {
  const lines: string[] = [];
  let line = '';
  for (const piece of text.match(UNBROKEN) ?? []) {
    const fits = !line || widthOf(line + piece) <= width;
    if (!fits) lines.push(line);
    line = fits ? line + piece : piece.trimStart();
  }
  return [...lines, line].join('\n');
}
