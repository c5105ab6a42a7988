// Finding a file by its name, and text in all files that are not ignored.
import pLimit from 'p-limit';
import picomatch from 'picomatch';
import type { Dispose } from '../../core/emitter';
import { findMatches, type Match, type Query } from '../../core/text/search/matches';
import { findEncodedFiles, searchDecoded } from '../../core/text/search/other-encodings';
import type { ParamsOf } from '../../engine/api/define';
import type { Session } from '../../engine/session/session';
import { filesMatching } from '../../engine/workspace/file-list';
import type { Workspace } from '../../engine/workspace/workspace';
import { byPath } from '../../platform/git/paths';
import { withLimit } from '../../platform/limit';
import { wordsOf } from '../../core/text/phrase';
import type { SharedFiles } from '../sharing';
import type { FileSearch, fileTopics } from './contract';
import { existingFiles, nameIn } from './paths';
import { filesOf } from './reading';

type Order = Omit<ParamsOf<(typeof fileTopics)['files/search']>, 'sessionId'>;

const MOST_NAMES = 50;
const MOST_MATCHES = 2000;
const searches = pLimit(2);

export async function find(workspace: Workspace, words: string): Promise<string[]> {
  // git also lists a tracked file that has been deleted, and one in conflict several times.
  const paths = new Set(await filesMatching(workspace, words.trim(), MOST_NAMES));
  return existingFiles(workspace.cwd, [...paths]);
}

/** `shared` holds a guest's search to what they may see. Returns the way to end it. */
export function search(
  session: Session,
  order: Order,
  shared: SharedFiles | undefined,
  emit: (event: { type: 'snapshot' } & FileSearch) => void,
): Dispose {
  const ending = new AbortController();
  const { signal } = ending;
  const failed = (error: unknown): FileSearch => ({
    files: [],
    isPartial: false,
    problem: wordsOf(error),
  });
  void withLimit(searches, () => run(session, order, shared, signal), signal)
    .catch(failed)
    .then((found) => signal.aborted || emit({ type: 'snapshot', ...found }));
  return () => ending.abort();
}

async function run(
  session: Session,
  order: Order,
  shared: SharedFiles | undefined,
  signal: AbortSignal,
): Promise<FileSearch> {
  const { workspace } = session;
  const { words, isPattern, matchesCase, wholeWords, within = '' } = order;
  const pattern = isPattern ? words : words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const query: Query = {
    pattern,
    ignoresCase: !matchesCase,
    wholeWords,
    linesAround: 0,
    firstOnly: false,
  };
  const processes = session.processesFor('files/search', signal);
  const context = { files: filesOf(workspace, signal), processes, signal };
  const isWanted = matcherOf(within);
  const isOpen = async (file: string) => {
    const name = nameIn(workspace.cwd, file);
    return isWanted(name) && (shared?.isSearchable(name) ?? true);
  };

  let found: Match[] = [];
  const onMatch = async (match: Match) =>
    !(await isOpen(match.file)) || found.push(match) <= MOST_MATCHES;
  const [note, encoded] = await Promise.all([
    findMatches(query, undefined, onMatch, context),
    findEncodedFiles(pattern, undefined, isOpen, context),
  ]);
  const garbled = found.filter(({ isUtf8 }) => !isUtf8).map(({ file }) => file);
  const others = new Set([...garbled, ...(found.length > MOST_MATCHES ? [] : encoded)]);
  const decoded = await searchDecoded(query, [...others], MOST_MATCHES + 1, context);
  found = found.filter(({ file }) => !decoded.searched.has(file)).concat(decoded.matches);

  const byFile = new Map<string, FileSearch['files'][number]>();
  for (const { file, line, text, place } of found.slice(0, MOST_MATCHES)) {
    const entry = byFile.get(file) ?? { path: nameIn(workspace.cwd, file), matches: [] };
    entry.matches.push({ ...place, line: line || 1, column: place.column + 1, text });
    byFile.set(file, entry);
  }
  const isPartial = found.length > MOST_MATCHES || (note ?? decoded.note) !== undefined;
  return { files: [...byFile.values()].sort(byPath), isPartial };
}

/** A glob without a slash holds in any folder, and one that names a folder for all that is in it. */
function matcherOf(within: string): (path: string) => boolean {
  const globs = (within.match(/(?:\{[^}]*\}|[^,])+/g) ?? []).map((each) => each.trim());
  const matcher = (some: string[]) => {
    const plain = some.map((glob) => glob.replace(/^!?(\.\/)?|\/$/g, '')).filter(Boolean);
    const anchored = plain.map((glob) => (glob.includes('/') ? glob : `**/${glob}`));
    const all = anchored.flatMap((glob) => [glob, `${glob}/**`]);
    return all.length > 0 ? picomatch(all, { dot: true }) : undefined;
  };
  const included = matcher(globs.filter((glob) => !glob.startsWith('!')));
  const excluded = matcher(globs.filter((glob) => glob.startsWith('!')));
  return (path) => (included?.(path) ?? true) && !excluded?.(path);
}
