import { diffArrays } from 'diff';

const CONTEXT_LINES = 2;
const MOST_EDITS = 1000;

/** A value as lines to be read before trusting it. Nothing in it can hide, or reorder the rest. */
export function spell(value: unknown): string {
  const items: unknown[] = [value].flat();
  const isPlain =
    items.length > 0 && items.every((item) => item !== '' && typeof item !== 'object');
  const lines = isPlain ? items.map(String) : JSON.stringify(value, null, 2).split('\n');
  return lines.map(withVisibleCharacters).join('\n');
}

/** The lines in which two values differ, with a few of the others around them. */
export function spellChange(before: unknown, now: unknown) {
  const [from = [], to = []] = [before, now].map((value) => spell(value).split('\n'));
  // An entry that is added to a list gives the one before it a comma.
  const comparator = (a: string, b: string) => a.replace(/,$/, '') === b.replace(/,$/, '');
  const parts = diffArrays(from, to, { comparator, maxEditLength: MOST_EDITS }) ?? [
    { value: from, added: false, removed: true },
    { value: to, added: true, removed: false },
  ];
  return parts.flatMap(({ value: lines, added, removed }, index) => {
    const sign = added ? '+' : removed ? '-' : ' ';
    const head = index > 0 ? lines.slice(0, CONTEXT_LINES) : [];
    const tail = index < parts.length - 1 ? lines.slice(-CONTEXT_LINES) : [];
    const isLong = sign === ' ' && lines.length > head.length + tail.length + 1;
    return (isLong ? [...head, '…', ...tail] : lines).map((text) => ({ sign, text }));
  });
}

export function withVisibleCharacters(text: string): string {
  return text.replace(
    /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}
