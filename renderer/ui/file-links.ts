// Paths in replies and in the terminal that lead to a file of the workspace.
import { getContext, setContext } from 'svelte';

/** Lines and columns count from 1. */
export interface Place {
  path: string;
  line?: number;
  column?: number;
}

export interface Mention extends Place {
  /** The offsets in the text of the mention's first character, and of the one after its last. */
  start: number;
  end: number;
}

export interface FileLinks {
  /** The paths that exist. Never rejects. */
  existing(paths: string[]): Promise<string[]>;
  /** Shows it in the Files pane. The path may be absolute. */
  open(place: Place): void;
}

const KEY = Symbol('file links');
export const provideFileLinks = (links: FileLinks) => setContext(KEY, links);
/** `undefined` outside a workspace. */
export const useFileLinks = () => getContext<FileLinks | undefined>(KEY);

export const MOST_MENTIONS = 200;
const LONGEST_PATH = 500;
const WORD = /(?:\b[a-z]:(?=[\\/]))?[\p{L}\p{N}\p{M}_@+~./\\-]+/giu;
const HAS_EXTENSION = /[^./\\]\.[a-z]\w{0,11}$/i;
const IN_FOLDER = /[^/\\][/\\][^/\\]+$/;
/** A line's number, as compilers, test runners, Python and forges write it. */
const POSITION = /^(?::\d{1,7}(?::\d+)?|\(\d{1,7}(?:,\d+)?\)|#L\d{1,7}|", line \d{1,7})/;
/** Japanese and Chinese put no space around a name. */
const SCRIPT_CHANGES = /(?<=\.[a-z]\w{0,11})(?=[^\0-\x7f])|(?<=[^\0-\x7f])(?=[a-z])/i;

/** What looks like a path, with its line. Only the engine can tell whether it is one. */
export function mentionsIn(text: string): Mention[] {
  const mentions: Mention[] = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (mentions.length >= MOST_MENTIONS) break;
    if (word.length > LONGEST_PATH || word.startsWith('//')) continue;
    const pieces = word.split(SCRIPT_CHANGES);
    mentions.push(...mentionAt(text, index, word));
    let start = index;
    for (const piece of pieces.length > 1 ? pieces : []) {
      mentions.push(...mentionAt(text, start, piece));
      start += piece.length;
    }
  }
  return mentions.slice(0, MOST_MENTIONS);
}

/** The mentions that name files. Where several overlap, the first wins. */
export function linksAmong(mentions: Mention[], isFile: (path: string) => boolean): Mention[] {
  let end = 0;
  return mentions.filter((mention) => {
    if (mention.start < end || !isFile(mention.path)) return false;
    end = mention.end;
    return true;
  });
}

function mentionAt(text: string, start: number, word: string): Mention[] {
  const path = word.replace(/\.+$/, '');
  if (!HAS_EXTENSION.test(path) && !IN_FOLDER.test(path)) return [];
  const after = start + path.length;
  const [position = ''] = POSITION.exec(text.slice(after, after + 30)) ?? [];
  const [line, column] = (position.match(/\d+/g) ?? []).map(
    (digits) => Number(digits) || undefined,
  );
  return [{ start, end: after + position.length, path, line, column }];
}
