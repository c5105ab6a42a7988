import type { Word } from './words';

/** Parts the leading options from what follows. `valued` lists those that take a value. */
export function splitOptions(words: Word[], valued = '') {
  const takesValue = new Set(valued.split(' '));
  const options = new Map<string, string | undefined>();
  let index = 0;
  for (let text; (text = words[index]?.text) !== undefined && /^-./.test(text);) {
    index++;
    if (text === '--') break;
    if (text.startsWith('--')) {
      const [name = '', ...value] = text.split('=');
      const follows = takesValue.has(text);
      options.set(name, follows ? words[index++]?.text : value.join('=') || undefined);
      continue;
    }
    for (let at = 1; at < text.length; at++) {
      const name = `-${text.charAt(at)}`;
      options.set(name, undefined);
      if (!takesValue.has(name)) continue;
      options.set(name, text.slice(at + 1) || words[index++]?.text);
      break;
    }
  }
  return { options, rest: words.slice(index) };
}

/** The arguments that are not options, wherever they stand. */
export function operandsOf(words: Word[]): Word[] {
  const end = words.findIndex(({ text }) => text === '--');
  return words.filter(({ text }, index) => (end >= 0 && index > end) || !/^-./.test(text));
}

/** Whether one of the letters is given, alone or in a cluster, or a long option or its start. */
export function hasOption(words: Word[], letters: string, ...long: string[]): boolean {
  return words.some(({ text }) => {
    const name = /^--([^=]+)/.exec(text)?.[1];
    if (name) return long.some((option) => option.startsWith(name));
    return /^-[^-]/.test(text) && letters.split('').some((letter) => text.includes(letter));
  });
}

/** The words after `git` and its own options, so starting with the subcommand. */
export function gitSubcommand(words: Word[]): Word[] {
  return splitOptions(words.slice(1), '-C -c --git-dir --work-tree --namespace --config-env').rest;
}
