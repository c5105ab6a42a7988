import { textOf } from '../../core/messages';
import { holdersOf, isFolderMadeOrRemoved } from '../checkpoints/folders';
import type { Checkpoint, FileChange, Restore } from '../checkpoints/records';
import type { Entry } from './entries';

type Logged<Body> = Body & { id: string; at: number };

export interface Step extends FileChange {
  entryId: string;
}

export interface FileTurn {
  /** The user's message. */
  text: string;
  checkpoints: Logged<Checkpoint>[];
}

/**
 * What a session did to files, and what has been taken back. It reads the entries in the order in
 * which they were written, across all branches: rewinding the conversation moves no file.
 */
export class FileHistory {
  readonly turns: FileTurn[] = [];
  /** The restores that can be redone, oldest first. */
  readonly restores: Logged<Restore>[];
  readonly #undone: Set<string>;
  readonly #passed: Set<string>;

  constructor(entries: Iterable<Entry>) {
    const restores = new Map<string, Logged<Restore>>();
    for (const entry of entries) {
      if (entry.type === 'checkpoint') {
        if (this.turns.length === 0) this.turns.push({ text: '', checkpoints: [] });
        this.turns.at(-1)?.checkpoints.push(entry);
      } else if (entry.type === 'restore') {
        if (entry.redid) restores.delete(entry.redid);
        else restores.set(entry.id, entry);
      } else if (entry.type === 'message' && entry.author !== undefined) {
        this.turns.push({ text: textOf(entry.message.content.slice(0, 1)), checkpoints: [] });
      }
    }
    const inForce = [...restores.values()];
    this.restores = inForce.filter(({ changes }) => changes.length > 0);
    this.#passed = new Set(inForce.flatMap(({ passed = [] }) => passed.map(keyOf)));
    this.#undone = new Set(inForce.flatMap(({ undid = [] }) => undid.map(keyOf)));
  }

  /** The checkpoints that did something which cannot be undone, and that no undo has passed yet. */
  gaps(checkpoints: Logged<Checkpoint>[]): { entryId: string; path: '' }[] {
    return checkpoints
      .filter(
        ({ problem, skipped, uncovered, movedTo, leftGitBusy, madeRepositories }) =>
          problem ?? skipped ?? uncovered ?? movedTo ?? leftGitBusy ?? madeRepositories,
      )
      .map(({ id }) => ({ entryId: id, path: '' as const }))
      .filter((gap) => !this.#undone.has(keyOf(gap)));
  }

  /** The changes of these checkpoints that have not been taken back, oldest first. */
  standing(checkpoints: Logged<Checkpoint>[]): Step[] {
    return stepsOf(checkpoints).filter((step) => !this.#undone.has(keyOf(step)));
  }

  /** The same, without those that the user has chosen to leave. */
  undecided(checkpoints: Logged<Checkpoint>[]): Step[] {
    return this.standing(checkpoints).filter((step) => !this.#passed.has(keyOf(step)));
  }

  /**
   * The latest turn that has something to take back. One whose checkpoint failed counts, so that
   * undo says so instead of taking back an older turn in its place. So does one with changes in
   * doubt, until the user has decided.
   */
  undoable(path?: string): FileTurn | undefined {
    return this.turns.findLast(({ checkpoints }) => {
      if (path !== undefined) return this.standing(checkpoints).some((step) => step.path === path);
      return this.gaps(checkpoints).length + this.undecided(checkpoints).length > 0;
    });
  }
}

/**
 * The steps, with the making and removal of the folders that they lie in. An earlier undo may have
 * had to leave such a folder, for these very files.
 */
export function withTheirFolders(steps: Step[], checkpoints: Logged<Checkpoint>[]): Step[] {
  const [given, holders] = [new Set(steps.map(keyOf)), holdersOf(steps)];
  return stepsOf(checkpoints).filter(
    (step) => given.has(keyOf(step)) || (isFolderMadeOrRemoved(step) && holders.has(step.path)),
  );
}

function stepsOf(checkpoints: Logged<Checkpoint>[]): Step[] {
  return checkpoints.flatMap(({ id: entryId, changes }) =>
    changes.map((change) => ({ ...change, entryId })),
  );
}

function keyOf({ entryId, path }: { entryId: string; path: string }): string {
  return `${entryId} ${path}`;
}
