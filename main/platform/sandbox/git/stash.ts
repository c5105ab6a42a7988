// git has one stash for all checkouts, so one agent's `pop` would take another's work. The main
// checkout's commands have that one. A worktree's commands have their own.
import { areAlike } from '../../../core/json';
import type { Git } from '../../git/git';
import { contentOf, digestOf, type Content } from './folder';
import { readNotes, worktreeNotesFile, type StashEntry } from './notes';
import { isComplete, realRefs } from './real-refs';
import type { RefFiles } from './ref-files';
import { isWorktree, type Round } from './round';

const [REF, LOG] = ['refs/stash', 'logs/refs/stash'];
const LOG_LINE = /^\w+ ([\da-f]{64}|[\da-f]{40}) [^\t\n]*?(\d+) [+-]\d+(?:\t([^\n\0]*))?$/gm;

/** Keeps an entry of a worktree's stash from `git gc`. */
export function stashPin(id: string): string {
  return `refs/coppice/stash/${id}`;
}

/** What the sandboxed commands of the worktree with that git folder have stashed, oldest first. */
export async function stashOfWorktree(gitFolder: string): Promise<StashEntry[]> {
  return (await readNotes(worktreeNotesFile(gitFolder))).stash;
}

/** Oldest first. */
export async function sharedStash(git: Git): Promise<StashEntry[]> {
  const format = ['--format=%H %ct %gs', '--ignore-missing'];
  const log = await git.run(['log', '--walk-reflogs', ...format, REF, '--']);
  return [...log.matchAll(/^(\w+) (\d+) (.*)$/gm)].map(entryOf).reverse();
}

export async function addToSharedStash(git: Git, { id, message }: StashEntry): Promise<void> {
  await git.run(['update-ref', '--create-reflog', '-m', message || 'sandbox', REF, id]);
}

export function without(entries: StashEntry[], others: StashEntry[]): StashEntry[] {
  const keys = others.map(keyOf);
  return entries.filter((entry) => {
    const index = keys.indexOf(keyOf(entry));
    if (index >= 0) keys.splice(index, 1);
    return index < 0;
  });
}

export async function readStash({ common, isIdle }: Round, refs: RefFiles) {
  const hasFile = await common.inside.hasFile(LOG);
  const log = hasFile ? await common.inside.parsed(LOG, parseLog) : parseLog(undefined);
  const top = refs.values.get(REF);
  // git writes the log and the ref one after the other, and `rm` takes only one.
  return { ...log, top, isWhole: log.entries.at(-1)?.id === top, isAbandoned: isIdle };
}

export async function exchangeStash(
  round: Round,
  inside: Awaited<ReturnType<typeof readStash>>,
  refs: RefFiles,
): Promise<void> {
  const { base, common, isFinal } = round;
  if (!inside.isWhole && !inside.isAbandoned) return round.sightings.doubt();
  const store = isWorktree(round) ? ownStash(round) : usersStash(round);
  let real = await store.list();
  const dropped = inside.isWhole ? without(base.stash, inside.entries) : [];
  const added = without(without(inside.entries, base.stash), without(real, base.stash));
  for (const entry of added) {
    if (await isComplete(round, [`${entry.id}^{commit}`])) await store.add(entry);
  }
  if (!isFinal) {
    base.stash = [...base.stash, ...without(inside.entries, base.stash)];
    return void (dropped.length > 0 && round.sightings.doubt());
  }
  for (const entry of dropped) await store.drop(entry);
  if (added.length + dropped.length > 0) real = await store.list();
  base.stash = inside.entries;
  if (inside.isWhole && areAlike(real.map(keyOf), inside.entries.map(keyOf))) return;

  const lines = real.map(({ id, message, seconds }, index) => {
    const before = real[index - 1]?.id ?? '0'.repeat(id.length);
    return `${before} ${id} git stash <git@stash> ${seconds} +0000\t${message}\n`;
  });
  const log = real.length > 0 ? contentOf(lines.join('')) : undefined;
  if (!(await common.inside.replace(LOG, log, inside.digest))) return;
  base.stash = real;
  const top = { ref: REF, from: inside.top, to: real.at(-1)?.id };
  if (top.from !== top.to) await refs.change([top]);
}

function ownStash(round: Round) {
  return {
    list: () => Promise.resolve(round.notes.stash),
    async add(entry: StashEntry) {
      await round.git.run(['update-ref', stashPin(entry.id), entry.id]);
      await round.changeNotes(({ stash }) => void stash.push(entry));
    },
    async drop(entry: StashEntry) {
      await round.changeNotes((notes) => void (notes.stash = without(notes.stash, [entry])));
      if (round.notes.stash.every(({ id }) => id !== entry.id))
        await round.git.run(['update-ref', '-d', stashPin(entry.id)]);
    },
  };
}

function usersStash(round: Round) {
  const { git, common, sightings } = round;
  const sources = [LOG, 'reftable'].map((path) => `${common.real.root}/${path}`);
  return {
    list: async () =>
      (await realRefs(round)).has(REF)
        ? sightings.of('stash', sources, () => sharedStash(git))
        : [],
    add: (entry: StashEntry) => addToSharedStash(git, entry),
    async drop(entry: StashEntry) {
      const latestFirst = (await sharedStash(git)).map(keyOf).reverse();
      const index = latestFirst.indexOf(keyOf(entry));
      if (index >= 0) await git.run(['stash', 'drop', '--quiet', `${REF}@{${index}}`]);
    },
  };
}

function keyOf({ id, message }: StashEntry): string {
  return `${id} ${message}`;
}

function parseLog(content: Content | undefined) {
  const lines = [...(content?.bytes.toString().matchAll(LOG_LINE) ?? [])];
  return { entries: lines.map(entryOf), digest: digestOf(content) };
}

function entryOf([, id = '', seconds, message = '']: RegExpExecArray): StashEntry {
  return { id, message, seconds: Number(seconds) };
}
