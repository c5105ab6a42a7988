import type { Backend } from '../backend/backend.svelte';
import type { Conflict, ConflictSide, WorktreeView } from '../backend/contract';
import { landingOf } from '../landing/landings';
import { t } from '../locale';
import { live } from '../ui/live.svelte';

/** A conflict as one of its worktrees sees it. */
export interface OwnConflict extends Conflict {
  /** Which of the sides is that worktree. */
  own: 0 | 1;
  /** What to call the other side. */
  other: string;
}

/** A conflict with the base comes first, since it stands in the way of landing. */
export function conflictsOf(backend: Backend, folder: string, name: string): OwnConflict[] {
  const isOwn = (side: ConflictSide) => side.type === 'worktree' && side.name === name;
  return (live(backend, 'conflicts', { folder })?.conflicts ?? [])
    .filter(({ sides }) => sides.some(isOwn))
    .sort((a, b) => Number(b.sides[1].type === 'base') - Number(a.sides[1].type === 'base'))
    .map((conflict) => {
      const own = isOwn(conflict.sides[0]) ? 0 : 1;
      const { type, title } = conflict.sides[own === 0 ? 1 : 0];
      return { ...conflict, own, other: type === 'base' ? title : t.conflicts.quoted(title) };
    });
}

/** Whether a landing has run into the conflict with the base that the forecast shows. */
export function hasMetConflict(backend: Backend, folder: string, worktree: WorktreeView): boolean {
  const { state, action, files = [] } = landingOf(backend, folder, worktree) ?? {};
  const [first] = conflictsOf(backend, folder, worktree.name);
  if (state !== 'conflict' || action === 'revert' || first?.sides[1].type !== 'base') return false;
  return files.every((file) => first.files.includes(file));
}
