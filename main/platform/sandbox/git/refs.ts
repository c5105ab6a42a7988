// Brings the refs that a command may change out of its stand-in, and all others in.
import { messageOf } from '../../../core/text/phrase';
import { inBatches } from '../../files/entries';
import { isAncestor } from '../../git/history';
import { digestOf } from './folder';
import { changeRealRefs, checkedOutElsewhere, isComplete, realRefs } from './real-refs';
import type { RefFiles } from './ref-files';
import {
  isSymbolic,
  OF_ONE_CHECKOUT,
  planRefs,
  withChanges,
  type RefChange,
  type Refs,
  type Rights,
} from './ref-rules';
import { isWorktree, listed, note, type Round } from './round';
import { remotesApart } from './settings';

/** Past this many, refs move together and without their logs. */
const MOST_ONE_BY_ONE = 8;
const MOST_LOGS = 200;
const UNFIT = /objects are missing|exists; cannot create|non-commit object|bad name|invalid ref/;
const MESSAGE = 'sandbox';
const LOCKED = /\.lock': File exists|cannot lock references|but expected|reference already exists/;

export function sharedRefs(refs: Refs): Map<string, string> {
  const isShared = (ref: string) =>
    ref.startsWith('refs/') && ref !== 'refs/stash' && !OF_ONE_CHECKOUT.test(ref);
  return new Map([...refs].filter(([ref]) => isShared(ref)));
}

export async function rightsOf(round: Round, own: string | undefined): Promise<Rights> {
  const layout = { gitFolder: round.own.real.root, commonFolder: round.common.real.root };
  return { ...lastingRights(round, own), taken: await checkedOutElsewhere(round.git, layout) };
}

/** Without regard to what other checkouts are on at the moment. */
export function lastingRights(round: Round, own: string | undefined): Rights {
  const made = new Map(Object.entries(round.notes.made));
  return { isMain: !isWorktree(round), own, made, taken: new Set() };
}

/** `current` is the branch that the real checkout is on. Returns whether a branch has moved out. */
export async function exchangeRefs(
  round: Round,
  files: RefFiles,
  { own, current }: { own?: string; current?: string },
): Promise<boolean> {
  const [inside, real] = [sharedRefs(files.values), sharedRefs(await realRefs(round))];
  const base = new Map(Object.entries(round.base.refs));
  const isChanged =
    inside.size !== base.size || [...inside].some(([ref, id]) => base.get(ref) !== id);
  const rights = isChanged ? await rightsOf(round, own) : lastingRights(round, own);
  const plan = planRefs(base, inside, real, rights);
  const stay = await ofRemotesApart(round, plan.outward);
  plan.outward = plan.outward.filter((change) => !stay.has(change));
  const due = plan.outward.filter(({ to }) => round.isFinal || to !== undefined);
  const { done, failed } = await withLogsOfRenamed(round, plan.outward, () => bringOut(round, due));
  const inward = [...plan.inward, ...[...stay].map(({ ref, from }) => ({ ref, to: from }))];
  if (round.isFinal) {
    const saved = await rescue(round, plan.overtaken);
    inward.push(...plan.refused, ...saved, ...failed);
    if (plan.refused.length > 0) round.tell(refusal(plan.refused));
  }
  const brought = await files.change(inward);
  await copyLogs(round, brought, current);
  // Whoever commits in this checkout adds to its work, and does not take the branch from it.
  const tip = brought.find(({ ref }) => ref === current)?.to;
  if (current && tip && current in round.notes.made)
    await round.changeNotes(({ made }) => void (made[current] = tip));

  const agreed = new Map(base);
  for (const ref of base.keys()) if (!inside.has(ref) && !real.has(ref)) agreed.delete(ref);
  for (const [ref, value] of real) if (inside.get(ref) === value) agreed.set(ref, value);
  round.base.refs = Object.fromEntries(withChanges(agreed, [...done, ...brought]));
  const isUnsettled =
    plan.refused.length + plan.overtaken.length > 0 || done.length < plan.outward.length;
  if (isUnsettled) round.sightings.doubt();
  return done.some(({ ref, from, to }) => ref.startsWith('refs/heads/') && from && to);
}

/** The deletions that come of removing a remote, which the user's repository still has. */
async function ofRemotesApart(round: Round, changes: RefChange[]): Promise<Set<RefChange>> {
  const deletions = changes.filter(({ ref, to }) => !to && ref.startsWith('refs/remotes/'));
  const remotes = deletions.length > 0 && round.isFinal ? await remotesApart(round) : [];
  return new Set(
    deletions.filter(({ ref }) => remotes.some((name) => ref.startsWith(`refs/remotes/${name}/`))),
  );
}

/** A rename arrives as a deletion, with which git drops the branch's log, maybe a round later. */
async function withLogsOfRenamed<Result>(
  { common: { real } }: Round,
  changes: RefChange[],
  move: () => Promise<Result>,
): Promise<Result> {
  const branches = changes.filter(({ ref }) => ref.startsWith('refs/heads/'));
  const deleted = branches.filter(({ to }) => !to);
  const logs = await inBatches(
    branches.filter(({ from }) => !from),
    async ({ ref, to }) => {
      const former = deleted.find(({ from }) => from === to);
      return { path: `logs/${ref}`, earlier: former && (await real.read(`logs/${former.ref}`)) };
    },
  );
  const result = await move();
  for (const { path, earlier } of logs) {
    const now = earlier && (await real.read(path));
    if (earlier && now)
      await real.replace(path, { bytes: Buffer.concat([earlier.bytes, now.bytes]) }, digestOf(now));
  }
  return result;
}

/** `failed` are the changes that put back what git would not take. */
async function bringOut(round: Round, changes: RefChange[]) {
  const [done, failed]: [RefChange[], RefChange[]] = [[], []];
  const problems: string[] = [];
  const attempt = async (some: RefChange[], message = MESSAGE): Promise<void> => {
    const [first] = some;
    if (!first) return;
    try {
      const ids = some.flatMap(({ to }) => (isSymbolic(to) ? [] : (to ?? [])));
      if (!(await isComplete(round, ids))) throw new Error('objects are missing');
      await changeRealRefs(round.git, some, message);
      done.push(...some);
    } catch (error) {
      if (some.length > 1) {
        await attempt(some.slice(0, some.length >> 1), message);
        return attempt(some.slice(some.length >> 1), message);
      }
      if (LOCKED.test(messageOf(error))) return round.defer(first.ref);
      // Anything else that keeps a commit from a branch, such as a full disk, must not cost it.
      if (!UNFIT.test(messageOf(error))) throw error;
      failed.push({ ref: first.ref, from: first.to, to: first.from });
      problems.push(`${first.ref} (${messageOf(error).split('\n')[0]})`);
    }
  };
  // Noted first, so that no crash leaves a branch that is nobody's.
  const owned = changes.filter(({ ref, from }) => isToNote(round, ref, from));
  const claim = (some: RefChange[]) =>
    round.changeNotes(({ made }) => {
      for (const { ref, to } of some) note(made, ref, to);
    });
  const created = owned.filter(({ from }) => from === undefined);
  if (created.length > 0) await claim(created);

  const deleted = changes.filter(({ to }) => to === undefined);
  const written = changes.filter(({ to }) => to !== undefined);
  const isApart = ({ to }: RefChange) => isSymbolic(to) || written.length <= MOST_ONE_BY_ONE;
  const together = written.filter((change) => !isApart(change));
  // `a` must go before `a/b` can come.
  await attempt(deleted);
  await attempt(together);
  for (const change of written.filter(isApart))
    await attempt([change], await lastMessage(round, change.ref));

  const moved = owned.filter((change) => change.from !== undefined && done.includes(change));
  if (moved.length > 0) await claim(moved);
  if (round.isFinal && problems.length > 0)
    round.tell(`The repository did not take ${listed(problems)}, so the sandbox put that back.`);
  return { done, failed };
}

function isToNote(round: Round, ref: string, from: string | undefined): boolean {
  if (from !== undefined) return ref in round.notes.made;
  return isWorktree(round)
    ? !ref.startsWith('refs/remotes/')
    : ref.startsWith('refs/heads/coppice/');
}

async function lastMessage({ common }: Round, ref: string): Promise<string> {
  const log = (await common.inside.read(`logs/${ref}`))?.bytes.subarray(-1000).toString();
  return /\t([^\n\0]+)\n$/.exec(log ?? '')?.[1] ?? MESSAGE;
}

/** Keeps the command's commits on a branch of their own. Returns the changes for the stand-in. */
async function rescue(round: Round, overtaken: RefChange[]): Promise<RefChange[]> {
  const changes: RefChange[] = [];
  for (const change of overtaken) {
    const { ref, from: ours, to: theirs } = change;
    const isAtRisk =
      ours &&
      /^refs\/(heads|tags)\//.test(ref) &&
      !(theirs && (await isAncestor(round.git, ours, theirs)));
    if (isAtRisk) {
      const copy = { ref: `${ref}-rescued-${ours.slice(0, 8)}`, to: ours };
      const isThere = (await realRefs(round)).get(copy.ref) === ours;
      const { done, failed } = isThere
        ? { done: [copy], failed: [] }
        : await bringOut(round, [copy]);
      if (done.length + failed.length === 0) continue;
      changes.push(...done);
      round.tell(
        `${shortName(ref)} was also changed outside the sandbox, and that change stands. What ` +
          `your command made of it is kept as ${shortName(copy.ref)}. Look at \`git status\`.`,
      );
    }
    changes.push(change);
  }
  return changes;
}

function refusal(refused: RefChange[]): string {
  const names = refused.map(({ ref, from }) =>
    from && !isSymbolic(from) ? `${shortName(ref)} (set to ${from.slice(0, 12)})` : shortName(ref),
  );
  return (
    `The sandbox put back ${listed(names)}. A command may change its workspace's own branch and ` +
    "the branches and tags that it makes, but not the base or anyone else's. No commit is lost: " +
    'look at `git status`, and go on with your own branch.'
  );
}

/** For `BRANCH@{1}` and `git pull --rebase`. */
async function copyLogs({ common }: Round, changes: RefChange[], current: string | undefined) {
  const isFew = changes.length <= MOST_ONE_BY_ONE;
  const branches = new Set(
    changes.filter(({ ref }) => ref.startsWith('refs/heads/')).slice(0, MOST_LOGS),
  );
  const wanted = changes.filter(
    (each) => isFew || each.ref === current || !each.to || branches.has(each),
  );
  await inBatches(wanted, async ({ ref }) => {
    const path = `logs/${ref}`;
    const [log, known] = await Promise.all([common.real.read(path), common.inside.digest(path)]);
    if (log || known) await common.inside.replace(path, log, known);
  });
}

function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|tags)\//, '');
}
