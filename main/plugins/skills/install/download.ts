// Fetches a skill into memory, where it waits for approval.
import { posix } from 'node:path';
import { msg, PhrasedError, wordsOf, type Words } from '../../../core/text/phrase';
import { decodeSkill, LARGEST_SKILL_BYTES, parseSkill, SKILL_FILE, skillName } from '../skill';
import type { Repository, TreeEntry } from './github';
import type { Link } from './link';

export interface Download {
  name: string;
  source: string;
  /** Of its SKILL.md. */
  text: string;
  files: { path: string; bytes: Buffer; isProgram: boolean }[];
}

const MEGABYTE = 1024 * 1024;
const LIMITS = { files: 300, fileBytes: 5 * MEGABYTE, bytes: 25 * MEGABYTE, depth: 8 };
const MOST_AT_ONCE = 6;
const MOST_CANDIDATES = 40;
/** What would leave the folder, or mean something else, on any system. */
const UNSAFE_NAME =
  /^$|[. ]$|[\\:\p{Cc}\p{Bidi_Control}]|^(\.git|git~1)$|^(con|prn|aux|nul)(\.|$)/iu;

export async function download(link: Link, repository: Repository): Promise<Download> {
  const { commit, path } = await repository.resolve(link.route);
  const tree = await repository.tree(commit);
  const read = async (entry: TreeEntry) => {
    try {
      if (!entry.mode.startsWith('100')) throw new PhrasedError(msg`it is a link`);
      if (entry.size > LARGEST_SKILL_BYTES) throw new PhrasedError(msg`it is over 256 KB`);
      const text = await decodeSkill(await repository.file(commit, entry));
      const fileName = posix.basename(ownPath(entry) || repository.name, '.md');
      const { name, description } = await parseSkill(text, fileName);
      if (!description) throw new PhrasedError(msg`it has no description`);
      return { name, text };
    } catch (error) {
      const words = wordsOf(error);
      const reason = String(words).endsWith('.') ? String(words).slice(0, -1) : words;
      throw new PhrasedError(msg`${entry.path} cannot be installed: ${reason}.`, { cause: error });
    }
  };
  const main = await mainFile(tree, path, link.skill, read);
  const entries = filesOf(main, tree);
  check(entries);
  const { name, text } = await read(main);
  const files: Download['files'] = [];
  for (let start = 0; start < entries.length; start += MOST_AT_ONCE) {
    const batch = entries.slice(start, start + MOST_AT_ONCE).map(async ({ entry, path }) => ({
      path,
      // What was shown is what is written.
      bytes: entry === main ? Buffer.from(text) : await repository.file(commit, entry),
      isProgram: entry.mode === '100755',
    }));
    files.push(...(await Promise.all(batch)));
  }
  const source = `${posix.join(repository.name, ownPath(main))} at ${commit.slice(0, 7)}`;
  return { name, source, text, files };
}

const isMain = ({ path }: TreeEntry) => SKILL_FILE.test(posix.basename(path));

/** The skill's folder, or its single file. Empty for the whole repository. */
function ownPath(main: TreeEntry): string {
  return isMain(main) ? main.path.replace(/\/?[^/]+$/, '') : main.path;
}

async function mainFile(
  tree: TreeEntry[],
  path: string,
  wanted: string | undefined,
  read: (entry: TreeEntry) => Promise<{ name: string }>,
): Promise<TreeEntry> {
  const file = tree.find((entry) => entry.path === path && /\.md$/i.test(path));
  if (file) return file;
  const all = tree
    .filter((entry) => isMain(entry) && (!path || entry.path.startsWith(`${path}/`)))
    .sort((a, b) => a.path.length - b.path.length);
  const candidates = all.slice(0, MOST_CANDIDATES);
  if (wanted) {
    const named = all.find((entry) => posix.basename(ownPath(entry)) === wanted);
    if (named) return named;
    // skills.sh goes by the name in the file, which need not be the folder's.
    for (const entry of candidates)
      if ((await read(entry).catch(() => undefined))?.name === skillName(wanted)) return entry;
  } else if (all[0] && (all.length === 1 || ownPath(all[0]) === path)) return all[0];
  if (all.length === 0) throw new PhrasedError(msg`There is no SKILL.md at that link.`);
  const folders = candidates.map(ownPath).join(', ');
  throw new PhrasedError(
    msg`That link names no single skill. Link to one of these folders: ${folders}`,
  );
}

function filesOf(main: TreeEntry, tree: TreeEntry[]): { entry: TreeEntry; path: string }[] {
  const prefix = ownPath(main) && `${ownPath(main)}/`;
  const others = tree.filter((entry) => entry !== main && entry.path.startsWith(prefix));
  return [
    { entry: main, path: 'SKILL.md' },
    ...others.map((entry) => ({ entry, path: entry.path.slice(prefix.length) })),
  ];
}

function check(files: ReturnType<typeof filesOf>): void {
  const refuse = (reason: Words) => {
    throw new PhrasedError(msg`The skill cannot be installed: ${reason}.`);
  };
  if (files.length > LIMITS.files) refuse(msg`it has more than ${LIMITS.files} files`);
  const seen = new Set<string>();
  let bytes = 0;
  for (const { entry, path } of files) {
    const [shown, names] = [JSON.stringify(path), path.split('/')];
    if (!entry.mode.startsWith('100')) refuse(msg`${shown} is a link or a submodule`);
    if (names.some((name) => UNSAFE_NAME.test(name))) refuse(msg`${shown} is no safe path`);
    if (names.length > LIMITS.depth) refuse(msg`${shown} is more than ${LIMITS.depth} levels deep`);
    if (entry.size > LIMITS.fileBytes)
      refuse(msg`${shown} is over ${LIMITS.fileBytes / MEGABYTE} MB`);
    if ((bytes += entry.size) > LIMITS.bytes) refuse(msg`it is over ${LIMITS.bytes / MEGABYTE} MB`);
    const folded = path.normalize().toLowerCase();
    if (seen.has(folded)) refuse(msg`${shown} differs from another file only in letter case`);
    seen.add(folded);
  }
}
