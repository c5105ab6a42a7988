// The paths that a word of a command may stand for.
import { isAbsolute } from '../globs';
import { fromPieces, literal, type Word } from './words';

/** Where a part may run, from the workspace. `undefined` is a folder that cannot be told. */
export type Folders = readonly (string | undefined)[];

const OWN_FOLDER = /^(?:\$PWD|\$\{PWD\}|\$\(\s*pwd(?: -[LP])?\s*\)|`pwd`)$/;
const TEMPORARY = /^"?(?:\$TMPDIR"?\/[\w./-]+|\$\{TMPDIR\}"?\/[\w./-]+|\$\(mktemp\))"?$/;

/** `..` is kept, since after a link it leads elsewhere. */
export function pathsOf({ text, known }: Word, folders: Folders): (string | undefined)[] {
  if (!known) return [undefined];
  // Git Bash calls C:\ /c.
  const path = process.platform === 'win32' ? text.replace(/^\/([a-z])(?=\/)/i, '$1:') : text;
  return isAbsolute(path) ? [path] : folders.map((folder) => folder && `${folder}/${path}`);
}

export function surePathsOf(word: Word, folders: Folders): string[] {
  return pathsOf(word, folders).filter((path) => path !== undefined);
}

/** The word with a leading `$PWD` or `$(pwd)` as `.`. */
export function withOwnFolder(word: Word): Word {
  const [first, ...rest] = word.pieces.filter((piece) => piece !== '');
  if (typeof first !== 'object' || !OWN_FOLDER.test(first.source)) return word;
  const own = { ...word, ...fromPieces(['.', ...rest]) };
  return /^\.(?:\/|$)/.test(own.text) ? own : word;
}

/** The paths with `*` for what is unknown. There are none if the word's start is. */
export function outlinesOf(word: Word, folders: Folders): string[] {
  const { pieces } = withOwnFolder(word);
  if (typeof pieces.find((piece) => piece !== '') !== 'string') return [];
  const text = pieces.map((piece) => (typeof piece === 'string' ? piece : '*')).join('');
  return told(text, folders);
}

/** What an unknown word comes to if its variables and substitutions are empty, and its outlines. */
export function possiblePathsOf(word: Word, folders: Folders): string[] {
  if (word.known) return [];
  const texts = withOwnFolder(word).pieces.map((piece) => {
    if (typeof piece === 'string') return piece;
    // `${NAME:?}` stops the command, and `${NAME:-text}` has a value to fall back on.
    if (/^\$\{\w+:\?/.test(piece.source)) return 'set';
    return /^\$\{\w+:[-=]([^$`]*)\}$/.exec(piece.source)?.[1] ?? '';
  });
  return [...told(texts.join(''), folders), ...outlinesOf(word, folders)];
}

export function isTemporary({ source }: Word): boolean {
  return TEMPORARY.test(source) && !source.includes('..');
}

function told(text: string, folders: Folders): string[] {
  return text ? surePathsOf(literal(text), folders) : [];
}
