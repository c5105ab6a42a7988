/** A value as lines to be read before trusting it. Nothing in it can hide, or reorder the rest. */
export function spell(value: unknown): string {
  const items: unknown[] = Array.isArray(value) ? value : [];
  const isPlainList = items.length > 0 && items.every((item) => typeof item === 'string');
  const lines = isPlainList ? items : JSON.stringify(value, null, 2).split('\n');
  return lines.map(withVisibleCharacters).join('\n');
}

export function withVisibleCharacters(text: string): string {
  return text.replace(
    /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}
