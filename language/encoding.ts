// How phrases cross a wire or rest in a file. The data holds their English, and a tree beside it
// holds their templates, so no data can be mistaken for a phrase.

export type EncodedPhrase = [template: string, ...values: (string | EncodedPhrase)[]];

/** Has the keys of the data, but only those that lead to a phrase. */
export type PhraseTree = EncodedPhrase | { [key: string]: PhraseTree };

/** Copies what it changes. A branch that the data lacks is passed over. */
export function replacePhrases(
  data: unknown,
  tree: PhraseTree | undefined,
  replace: (phrase: EncodedPhrase, present: unknown) => unknown,
): unknown {
  if (Array.isArray(tree)) return replace(tree, data);
  if (!tree || typeof data !== 'object' || data === null) return data;
  const field = (key: string | number, value: unknown) =>
    Object.hasOwn(tree, key) ? replacePhrases(value, tree[key], replace) : value;
  if (Array.isArray(data)) return data.map((item, index) => field(index, item));
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, field(key, value)]));
}
