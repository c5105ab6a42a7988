import { resolve } from 'node:path';
import { recordedPath, writeChanges } from '../../checkpoints/disk';
import { exclusively } from '../../checkpoints/exclusive';
import { KEPT_DAYS } from '../../checkpoints/prune';
import type { FileChange, Restore } from '../../checkpoints/records';
import { planReversal, type Obstacle, type Reversal } from '../../checkpoints/reversal';
import { CoppiceError, messageOf } from '../../core/errors';
import type { Hunk } from '../../core/views';
import { hunksBetween } from '../../git/hunks';
import type { Entry } from '../../sessions/entries';
import type {
  RestoredFile,
  RestorePreview,
  RestoreResult,
  RestoreTarget,
} from '../contract/restore';
import type { ToolHost } from '../session/tool-host';
import { intentOf, type Intent } from './intent';
import { listed, recoverCheckpoint, shortfallsOf, unfinishedCheckpoint } from './recording';

export interface RestoreRequest {
  target: RestoreTarget;
  withDoubtful?: boolean;
  leave?: string[];
  only?: 'files' | 'conversation';
}

export interface RestorerHost extends ToolHost {
  /** Runs `work` with the log held, and with no run going on or able to start. */
  whileIdle<Result>(work: () => Promise<Result>): Promise<Result>;
}

const LONGEST_SUBJECT = 200;
const OBSTACLES: Record<Obstacle, string> = {
  conflict: 'has later edits that overlap',
  replaced: 'has been replaced by a folder, a link or a very large file',
  pruned: `has a checkpoint that is gone (they are kept for ${KEPT_DAYS} days)`,
};

/** Undoes, redoes and rewinds for one session. */
export class Restorer {
  constructor(private readonly host: RestorerHost) {}

  async preview(request: RestoreRequest): Promise<RestorePreview> {
    if (unfinishedCheckpoint(this.host))
      await this.host.whileIdle(() => recoverCheckpoint(this.host));
    return (await this.#plan(request)).preview;
  }

  async diff(request: RestoreRequest, path: string): Promise<Hunk[]> {
    const { store } = this.host.checkpoints;
    const { steps } = await this.#intent(request);
    const wanted = steps.filter(
      (step) => step.path === path && (request.withDoubtful || !step.doubtful),
    );
    const [{ change } = { change: undefined }] = await planReversal(store, wanted);
    const bytes = async (blob?: string) => (blob ? store.get(blob) : Buffer.alloc(0));
    return (
      (await hunksBetween(await bytes(change?.before?.blob), await bytes(change?.after?.blob))) ??
      []
    );
  }

  apply(request: RestoreRequest): Promise<RestoreResult> {
    return this.host.whileIdle(async () => {
      await recoverCheckpoint(this.host);
      return this.exclusively(() => this.#apply(request));
    });
  }

  /** No other session, in any process, restores files of this project meanwhile. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return exclusively(this.host.checkpoints.store.folder, work);
  }

  /** Logs first: whatever cuts the writing short, a redo can then put things back. */
  async write(restore: Omit<Restore, 'type'>, since: number): Promise<string> {
    const { journal, workspace, checkpoints } = this.host;
    const { id } = journal.append({ type: 'restore', ...restore });
    await journal.log.flush({ durable: true });
    try {
      await writeChanges(checkpoints.store, restore.changes, since);
    } catch (error) {
      const remedy = 'Nothing is lost: correct that, then redo and try again.';
      throw new CoppiceError(
        'failed',
        `Not every file could be written (${messageOf(error)}). ${remedy}`,
      );
    } finally {
      workspace.changes.poke();
    }
    return id;
  }

  async #apply(request: RestoreRequest): Promise<RestoreResult> {
    const { intent, steps, reversals, preview } = await this.#plan(request);
    const blocked = reversals.filter(({ obstacle }) => obstacle);
    if (blocked.length > 0) {
      const reasons = blocked.map(
        ({ path, obstacle = 'conflict' }) => `${path} ${OBSTACLES[obstacle]}`,
      );
      throw new CoppiceError('failed', `Nothing was changed: ${listed(reasons)}.`);
    }
    const { action, redid, branch, gaps = [], draft = null } = intent;
    let restoreId: string | undefined;
    if (steps.length + gaps.length > 0) {
      const changes = reversals.flatMap(({ change }): FileChange[] => (change ? [change] : []));
      const undid = redid
        ? undefined
        : [...steps, ...gaps].map(({ entryId, path }) => ({ entryId, path }));
      restoreId = await this.write(
        { action, changes, undid, redid },
        steps[0]?.startedAt ?? Date.now(),
      );
    }
    if (!branch || request.only === 'files') return { ...preview, draft: null };
    this.#moveConversation(branch, { restoreId, returned: action === 'redo' || undefined });
    return { ...preview, draft };
  }

  #moveConversation(
    branch: readonly Entry[],
    details: { restoreId?: string; returned?: true },
  ): void {
    const { journal } = this.host;
    const { choices } = journal.reading;
    const from = journal.log.branch.at(-1)?.id ?? '';
    // Going back must not bring back a looser mode, or another model.
    journal.branchOff(branch.at(-1)?.id ?? null, [
      { type: 'rewind', from, ...details },
      { type: 'choice', ...choices },
    ]);
  }

  async #intent({ target, withDoubtful = false }: RestoreRequest): Promise<Intent> {
    const { journal, workspace } = this.host;
    if (target.type !== 'undo' || target.path === undefined)
      return intentOf(journal.log.tree, target, withDoubtful);
    const path = await recordedPath(workspace.cwd, resolve(workspace.cwd, target.path));
    return intentOf(journal.log.tree, { type: 'undo', path }, withDoubtful);
  }

  async #plan(request: RestoreRequest) {
    const { journal, checkpoints } = this.host;
    const intent = await this.#intent(request);
    const leave = new Set(request.leave);
    const offered =
      request.only === 'conversation' ? [] : intent.steps.filter(({ path }) => !leave.has(path));
    const steps = offered.filter(({ doubtful }) => request.withDoubtful || !doubtful);
    const reversals = await planReversal(checkpoints.store, steps);
    const preview: RestorePreview = {
      subject: intent.subject.trim().slice(0, LONGEST_SUBJECT),
      files: filesOf(reversals, offered),
      caveats: [...shortfallsOf(intent.checkpoints), ...commitsOf(intent)],
      conversation: intent.branch ? difference(journal.log.branch, intent.branch) : null,
    };
    return { intent, steps, reversals, preview };
  }
}

function filesOf(reversals: Reversal[], offered: FileChange[]): RestoredFile[] {
  const doubtful = new Set(offered.filter((step) => step.doubtful).map(({ path }) => path));
  const outcomes = new Map<string, RestoredFile['outcome']>(
    [...doubtful].map((path) => [path, 'left']),
  );
  for (const { path, change, merged, obstacle } of reversals) {
    const written =
      change &&
      (!change.after ? 'removed' : !change.before ? 'recreated' : merged ? 'merged' : 'restored');
    const outcome = obstacle ?? written;
    if (outcome) outcomes.set(path, outcome);
  }
  const files = [...outcomes].map(([path, outcome]) => ({
    path,
    outcome,
    doubtful: doubtful.has(path),
  }));
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

function commitsOf({ checkpoints }: Intent): string[] {
  const commit = checkpoints.findLast(({ movedTo }) => movedTo)?.movedTo?.slice(0, 8);
  if (!commit) return [];
  return [
    `The agent made commits or changed branch (HEAD went to ${commit}). Only files go back: commits and branches stay.`,
  ];
}

function difference(from: readonly Entry[], to: readonly Entry[]) {
  const missing = (these: readonly Entry[], those: readonly Entry[]) => {
    const ids = new Set(those.map(({ id }) => id));
    const counts = (entry: Entry) =>
      entry.type === 'message' &&
      (entry.author !== undefined || entry.message.role === 'assistant');
    return these.filter((entry) => counts(entry) && !ids.has(entry.id)).length;
  };
  return { dropped: missing(from, to), regained: missing(to, from) };
}
