// What a command outside the sandbox would show of the credentials. Inside, they are hidden from it.
import type { SecretKind } from '../secrets/survey';
import type { Target } from './places';
import { pathsOf, surePathsOf } from './shell/paths';
import { lookOf } from './shell/read-only';
import type { ShellCommand } from './shell/script';
import { literal, programOf, type Word } from './shell/words';

export interface Exposure {
  /** The word that leads to it. */
  word: string;
  /** `named`: the command asks. `near`: it may come upon one, and so is no safe read. */
  how: 'named' | 'near';
}

const LONGEST_PATH = 1000;
const HERE = literal('.');

/** Every argument that may be a path, also the value in `--config=PATH` and `-d @PATH`. */
export function pathsNamedBy({ words, folders }: ShellCommand): string[] {
  const readings = [...words.slice(1), HERE].flatMap(readingsOf);
  return readings.flatMap((word) => surePathsOf(word, folders));
}

export function exposureOf(
  command: ShellCommand,
  targetAt: (path: string | undefined) => Target | undefined,
  tokenNames: string[],
): Exposure | undefined {
  const { words, folders } = command;
  const look = lookOf(words);
  const program = programOf(words[0]);
  const namesToken = ({ source, text }: Word) =>
    tokenNames.some(
      (name) =>
        (program === 'printenv' && text === name) ||
        (look && source.match(/(?<=\$\{?)\w+/g)?.includes(name)),
    );
  // `test -n "$TOKEN"` prints nothing.
  const token = /^(?:test|\[+)$/.test(program ?? '') ? undefined : words.find(namesToken);
  if (token) return { word: token.source, how: 'named' };

  const first = (some: Word[], how: Exposure['how'], test: (target: Target) => unknown) => {
    const targetsOf = (word: Word) =>
      pathsOf(word, folders).flatMap((path) => targetAt(path) ?? []);
    const found = some.find((word) => targetsOf(word).some(test));
    return found && { word: found.source, how };
  };
  const isCredential = (kind: SecretKind | undefined) => kind === 'credential';
  if (!look) {
    const args = /^(?:cd|pushd)$/.test(program ?? '') ? [] : words.slice(1).flatMap(readingsOf);
    return first(args, 'named', ({ secret }) => isCredential(secret));
  }
  if (program === 'git' && words.some(({ text }) => text === 'remote')) {
    return first([HERE], 'near', ({ secretBeneath }) => secretBeneath);
  }
  if (look.shows === 'names') return undefined;
  const named = first(look.paths, 'named', ({ secret }) => secret);
  if (named || !look.descends) return named;
  const searched = look.paths.length > 0 ? look.paths : [HERE];
  // Git shows what it tracks.
  if (program === 'git') return first(searched, 'near', (it) => isCredential(it.secretBeneath));
  return (
    first(searched, 'named', ({ secretBeneath }) => isCredential(secretBeneath)) ??
    first(searched, 'near', ({ secretBeneath }) => secretBeneath)
  );
}

function readingsOf(word: Word): Word[] {
  // Windows would log in to whatever machine a path such as //host/share names.
  const isPath = (text: string) => text.length < LONGEST_PATH && !/^[\\/]{2}|\n|^$/.test(text);
  const value = /^(?:-*[\w.-]+=@?|@)(.+)/.exec(word.text)?.[1];
  const inner = value && word.known ? [{ ...word, text: value }] : [];
  return [word, ...inner].filter(({ text }) => isPath(text));
}
