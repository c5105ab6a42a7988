// Compares texts by their words, in any script.

const FILLERS = new Set(
  `a an the and or of to in on at by for from with through as is are be was do does it its this
  that these i me my we us our you your user please remember also`.split(/\s+/),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/u;
const WORD = new RegExp(
  String.raw`${UNSPACED.source}+|(?:(?!${UNSPACED.source})[\p{L}\p{M}\p{N}])+`,
  'gu',
);
const EXACT = /`[^`\n]+`|[\w.~/:-]{0,200}(?:\d|\w[./_-]\w)[\w./:-]{0,200}\w?/g;
const NEGATION = /\b(?:not?|never|avoid|without)\b|n['’]t\b|ない|ません|禁止|[不别別勿没沒]/i;
const ORDER = /覚えて(?:おいて)?(?:ください)?|[请請]?[记記]住/g;

/** Japanese and Chinese have no spaces, so pairs of their characters count as words. */
export function wordsOf(text: string): Set<string> {
  const runs = text.normalize('NFKC').toLowerCase().replace(ORDER, ' ').match(WORD) ?? [];
  return new Set(
    runs.flatMap((run) => {
      if (!UNSPACED.test(run)) return FILLERS.has(run) ? [] : run.replace(/(?<=...)s$/, '');
      const characters = [...run];
      if (characters.length === 1) return run;
      return characters.slice(1).map((each, index) => `${characters[index]}${each}`);
    }),
  );
}

/** How much of `text`, from 0 to 1, is found in `other`. */
export function shareFound(text: string, other: string): number {
  const [words, known] = [[...wordsOf(text)], wordsOf(other)];
  return words.filter((word) => known.has(word)).length / Math.max(1, words.length);
}

/** Whether a new wording still has most of the words, every name and number, and its "not". */
export function keepsSubstance(original: string, reworded: string): boolean {
  const exact = (original.match(EXACT) ?? []).map((each) => each.replace(/^`|[`.:]+$/g, ''));
  return (
    shareFound(original, reworded) >= 0.75 &&
    exact.every((each) => reworded.includes(each)) &&
    NEGATION.test(original) === NEGATION.test(reworded)
  );
}

export function isSameText(a: string, b: string): boolean {
  const plain = (text: string) =>
    text
      .toLowerCase()
      .replace(/\s+/g, ' ')
      .replace(/[.。!]$/, '')
      .trim();
  return plain(a) === plain(b);
}
