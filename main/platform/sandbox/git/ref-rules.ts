// Which of a command's changes to refs reach the real repository.

/** An object's id, or `ref: NAME`, by full name. */
export type Refs = ReadonlyMap<string, string>;

export interface RefChange {
  ref: string;
  /** Absent if there is no such ref. */
  from?: string;
  to?: string;
}

export interface Rights {
  /** The main checkout is the user's own, so there all is allowed that is no other's. */
  isMain: boolean;
  /** The checkout's own branch, which can be moved but not deleted. */
  own?: string;
  /** What its commands made, and where they left it. A ref that has moved since is not theirs. */
  made: Refs;
  /** Checked out elsewhere. */
  taken: ReadonlySet<string>;
}

export interface RefPlan {
  outward: RefChange[];
  /** The rest set the stand-in to what the real repository has. */
  inward: RefChange[];
  refused: RefChange[];
  /** Allowed, but changed outside as well. */
  overtaken: RefChange[];
}

/** Each checkout has its own of these. */
export const OF_ONE_CHECKOUT = /^refs\/(?:bisect|worktree|rewritten)\//;

const AGENTS = 'refs/heads/coppice/';
// A replacement changes what any commit seems to hold, and a short name hides the branch of that name.
const CLOSED = /^refs\/(?:coppice\/|replace\/|[^/]*$)/;
const REMOTE = /^(?:ref: )?refs\/remotes\//;

export function isSymbolic(value: string | undefined): boolean {
  return value?.startsWith('ref: ') === true;
}

export function withChanges(refs: Refs, changes: RefChange[]): Refs {
  const result = new Map(refs);
  for (const { ref, to } of changes) {
    if (to === undefined) result.delete(ref);
    else result.set(ref, to);
  }
  return result;
}

/** As `git check-ref-format` has it. */
export function isRefName(name: string): boolean {
  return (
    /^refs\//.test(name) &&
    !/[^!-~\x80-\uffff]|[~^:?*[\\]|\.\.|@\{|\/[./]|\.lock(\/|$)|[./]$/.test(name)
  );
}

/** `real` are the refs of the real repository, and `change.from` is what it has of this one. */
function isAllowed({ ref, from, to }: RefChange, rights: Rights, real: Refs): boolean {
  if (!isRefName(ref) || CLOSED.test(ref) || rights.taken.has(ref)) return false;
  if (REMOTE.test(ref)) return !isSymbolic(to) || REMOTE.test(to ?? '');
  if (isSymbolic(from) || isSymbolic(to)) return false;
  if (ref === rights.own) return to !== undefined;
  if (from === undefined) return rights.isMain || !hidesBranch(ref, real);
  return rights.made.get(ref) === from || (rights.isMain && !ref.startsWith(AGENTS));
}

/** Whether a command may point the ref elsewhere, or make it if there is none. */
export function mayMove(ref: string, rights: Rights, real: Refs): boolean {
  return isAllowed({ ref, from: real.get(ref), to: real.get(ref) ?? ref }, rights, real);
}

/** Given a short name, git takes the tag before the branch. */
function hidesBranch(ref: string, real: Refs): boolean {
  return ref.startsWith('refs/tags/') && real.has(ref.replace('tags', 'heads'));
}

/** `base` is what the stand-in and the real repository last agreed on. */
export function planRefs(base: Refs, inside: Refs, real: Refs, rights: Rights): RefPlan {
  const plan: RefPlan = { outward: [], inward: [], refused: [], overtaken: [] };
  for (const ref of new Set([...inside.keys(), ...real.keys()])) {
    const [before, ours, theirs] = [base.get(ref), inside.get(ref), real.get(ref)];
    if (ours === theirs) continue;
    const [change, back] = [
      { ref, from: theirs, to: ours },
      { ref, from: ours, to: theirs },
    ];
    if (ours === before) plan.inward.push(back);
    else if (theirs !== before && isAllowed({ ...change, from: before }, rights, real))
      plan.overtaken.push(back);
    else if (theirs === before && isAllowed(change, rights, real)) plan.outward.push(change);
    else plan.refused.push(back);
  }
  return plan;
}
