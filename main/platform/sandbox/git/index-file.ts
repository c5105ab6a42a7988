// A command and someone outside may both have written the index. Mostly the one outside is an
// editor that only looked.
import { createHash } from 'node:crypto';
import { mkdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { areAlike } from '../../../core/json';
import { listOf, onDisk } from '../../git/paths';
import { digestOf, type Content } from './folder';
import { ignoreRefusal, note, type Round } from './round';

export const INDEX = 'index';
/** Only `ls-files --debug` shows all of an entry's flags. */
const ENTRY = /(\d+ \w+ \d\t([^\0]*))\0[^\0]*?\tflags: (\w+)\n/g;
const [ASSUME_UNCHANGED, INTENT_TO_ADD, SKIP_WORKTREE] = [2 ** 15, 2 ** 29, 2 ** 30];
const DAMAGED =
  "The command damaged git's index, so the sandbox put it back. Leave .git out of edits.";

interface Staged {
  /** One for each stage. */
  lines: string;
  flags: number;
}

/** `ours` is the digest of the stand-in's index, and `changed` its content if a command wrote it. */
export async function exchangeIndex(round: Round, ours?: string, changed?: Content): Promise<void> {
  const { own, base, scratch } = round;
  const agree = async (content: Content | undefined) => {
    if (content) await writeFile(join(scratch, 'agreed-index'), content.bytes);
    note(base.files, INDEX, digestOf(content));
  };
  if (!changed && ours === (await own.real.digest(INDEX))) return note(base.files, INDEX, ours);
  let result = await own.real.read(INDEX);
  const isSound = changed && (await isIndex(round, changed));
  if (changed && !isSound) round.tell(DAMAGED);
  if (changed && isSound) {
    const theirs = digestOf(result);
    const needsMerge = theirs !== base.files[INDEX] && theirs !== ours;
    result = result && needsMerge ? await merge(round, changed, result) : changed;
    if (digestOf(result) !== theirs && !(await own.real.replace(INDEX, result, theirs)))
      return round.defer(INDEX);
    // The command's part is out, also if the rest cannot come in yet.
    await agree(changed);
    if (result === changed) return;
  }
  if (digestOf(result) === ours || (await own.inside.replace(INDEX, result, ours)))
    await agree(result);
}

/** A search and replace over the whole folder leaves it with the right start and the wrong end. */
async function isIndex({ git, scratch }: Round, { bytes, isLink }: Content): Promise<boolean> {
  if (isLink || bytes.toString('latin1', 0, 4) !== 'DIRC') return false;
  const endsInDigest = (kind: string, length: number) =>
    createHash(kind).update(bytes.subarray(0, -length)).digest().equals(bytes.subarray(-length));
  if (endsInDigest('sha1', 20) || endsInDigest('sha256', 32)) return true;
  // With `index.skipHash` it ends in zeros, and only git can tell.
  if (bytes.subarray(-20).some(Boolean)) return false;
  const variables = { GIT_INDEX_FILE: join(scratch, 'our-index') };
  await writeFile(variables.GIT_INDEX_FILE, bytes);
  return (
    (await git.run(['ls-files', '--unmerged'], { variables }).catch(ignoreRefusal)) !== undefined
  );
}

/** The real index, with the command's entries for the paths that the command changed. */
async function merge(round: Round, ours: Content, theirs: Content): Promise<Content> {
  const { git, scratch } = round;
  const on = (name: string) => ({ variables: { GIT_INDEX_FILE: join(scratch, name) } });
  const entriesOf = async (name: string, content?: Content) => {
    const file = join(scratch, name);
    if (content) await writeFile(file, content.bytes);
    if (content?.mtimeMs) await utimes(file, content.mtimeMs / 1000, content.mtimeMs / 1000);
    const byPath = new Map<string, Staged>();
    const listing = await git.run(['ls-files', '--stage', '--debug', '-z'], on(name));
    for (const [, line = '', path = '', bits = ''] of listing.matchAll(ENTRY)) {
      const flags = Number.parseInt(bits, 16) & (INTENT_TO_ADD | SKIP_WORKTREE | ASSUME_UNCHANGED);
      byPath.set(path, { lines: `${byPath.get(path)?.lines ?? ''}${line}\0`, flags });
    }
    return byPath;
  };
  const [agreed, inside, outside] = await Promise.all([
    entriesOf('agreed-index').catch(ignoreRefusal),
    entriesOf('our-index', ours).catch(ignoreRefusal),
    entriesOf('their-index', theirs),
  ]);
  if (!agreed || !inside) return theirs;
  const changedIn = (entries: Map<string, Staged>) =>
    [...new Set([...agreed.keys(), ...entries.keys()])].filter(
      (path) => !areAlike(agreed.get(path), entries.get(path)),
    );
  const changed = changedIn(inside);
  if (changedIn(outside).length === 0) return ours;
  if (changed.length === 0) return theirs;

  const having = (flag: number) => changed.filter((path) => (inside.get(path)?.flags ?? 0) & flag);
  const intended = new Set(having(INTENT_TO_ADD));
  // The mode 0 removes a path, with all of its stages.
  const removal = (path: string) =>
    outside.get(path)?.lines.replace(/^\d+ (\w+)[^]*/, (_, id) => `0 ${id}\t${path}\0`) ?? '';
  const addition = (path: string) => (intended.has(path) ? '' : (inside.get(path)?.lines ?? ''));
  // git notes the intent to add only a file that it finds.
  const tree = join(scratch, 'intended');
  await rm(tree, { recursive: true, force: true });
  await mkdir(tree);
  for (const path of intended) {
    await mkdir(onDisk(tree, dirname(path)), { recursive: true });
    const mode = inside.get(path)?.lines.startsWith('100755') ? 0o755 : 0o644;
    await writeFile(onDisk(tree, path), '', { mode });
  }
  const steps: [string, string][] = [
    [
      'update-index -z --index-info',
      changed.map((path) => removal(path) + addition(path)).join(''),
    ],
    ['add -Nf --pathspec-from-file=- --pathspec-file-nul', listOf([...intended])],
    ['update-index -z --skip-worktree --stdin', listOf(having(SKIP_WORKTREE))],
    ['update-index -z --assume-unchanged --stdin', listOf(having(ASSUME_UNCHANGED))],
  ];
  const plainly = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  const inTree = git.at(tree).with({ GIT_WORK_TREE: tree });
  for (const [words, input] of steps)
    if (input) await inTree.run([...plainly, ...words.split(' ')], { ...on('their-index'), input });
  return { bytes: await readFile(join(scratch, 'their-index')), mtimeMs: theirs.mtimeMs };
}
