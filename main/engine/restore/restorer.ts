import { relative, resolve } from 'node:path';
import { slashed } from '../../checkpoints/coverage';
import { recordedPath, writeChanges } from '../../checkpoints/disk';
import { exclusively } from '../../checkpoints/exclusive';
import { KEPT_DAYS } from '../../checkpoints/prune';
import type { FileChange, Restore } from '../../checkpoints/records';
import { planReversal, type Obstacle } from '../../checkpoints/reversal';
import { CoppiceError, messageOf } from '../../core/errors';
import type { Hunk } from '../../core/views';
import { hunksBetween } from '../../git/hunks';
import type { Entry } from '../../sessions/entries';
import type { RestorePreview, RestoreResult, RestoreTarget } from '../contract/restore';
import { QUEUE_KEY } from '../session/inbox';
import type { ToolHost } from '../session/tool-host';
import { intentOf, type Intent } from './intent';
import { caveatsOf, difference, filesOf } from './preview';
import { listed, recoverCheckpoint, unfinishedCheckpoints } from './recording';

export interface RestoreRequest {
  target: RestoreTarget;
  withDoubtful?: boolean;
  version?: string;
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
    if (unfinishedCheckpoints(this.host).length > 0)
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
      const outcome = await this.#rollBack(id, restore.changes).then(
        () => 'Nothing was changed.',
        () => 'Nothing is lost: correct that, then redo and try again.',
      );
      throw new CoppiceError(
        'failed',
        `Not every file could be written (${messageOf(error)}). ${outcome}`,
      );
    } finally {
      workspace.changes.poke();
    }
    return id;
  }

  async #rollBack(restoreId: string, changes: FileChange[]): Promise<void> {
    const { journal, checkpoints } = this.host;
    const reversals = await planReversal(checkpoints.store, changes);
    await writeChanges(
      checkpoints.store,
      reversals.flatMap(({ change }) => change ?? []),
      Date.now(),
    );
    journal.append({ type: 'restore', action: 'redo', changes: [], redid: restoreId });
  }

  async #apply(request: RestoreRequest): Promise<RestoreResult> {
    const { intent, steps, left, reversals, preview } = await this.#plan(request);
    if (request.version !== undefined && request.version !== preview.version) {
      throw new CoppiceError(
        'failed',
        'The agent has done more since that preview. Look at it again.',
      );
    }
    const blocked = reversals.filter(({ obstacle }) => obstacle);
    if (blocked.length > 0) {
      const reasons = blocked.map(
        ({ path, obstacle = 'conflict' }) => `${path} ${OBSTACLES[obstacle]}`,
      );
      throw new CoppiceError('failed', `Nothing was changed: ${listed(reasons)}.`);
    }
    const { action, redid, branch, gaps = [], draft = null } = intent;
    let restoreId: string | undefined;
    if (steps.length + gaps.length + left.length > 0) {
      const changes = reversals.flatMap(({ change }): FileChange[] => (change ? [change] : []));
      const undid = redid
        ? undefined
        : [...steps, ...gaps].map(({ entryId, path }) => ({ entryId, path }));
      restoreId = await this.write(
        {
          action,
          changes,
          undid,
          redid,
          passed:
            left.length > 0 ? left.map(({ entryId, path }) => ({ entryId, path })) : undefined,
        },
        steps[0]?.startedAt ?? Date.now(),
      );
    }
    if (!branch || request.only === 'files') return { ...preview, draft: null };
    await this.#moveConversation(branch, { restoreId, returned: action === 'redo' || undefined });
    return { ...preview, draft };
  }

  #moveConversation(
    branch: readonly Entry[],
    details: { restoreId?: string; returned?: true },
  ): Promise<void> {
    const { journal } = this.host;
    const { choices } = journal.reading;
    const from = journal.log.branch.at(-1)?.id ?? '';
    // Going back must not bring back a looser mode, or another model.
    return journal.branchOff(branch.at(-1)?.id ?? null, [
      { type: 'rewind', from, ...details },
      { type: 'choice', ...choices },
      { type: 'state', key: QUEUE_KEY, value: [] },
    ]);
  }

  async #intent({ target, withDoubtful = false }: RestoreRequest): Promise<Intent> {
    const { log } = this.host.journal;
    const { tree } = log;
    if (target.type === 'rewind') await log.recall(target.entryId);
    if (target.type !== 'undo' || target.path === undefined)
      return intentOf(tree, target, withDoubtful);
    return intentOf(tree, { type: 'undo', path: await this.#recorded(target.path) }, withDoubtful);
  }

  /** A link stands for itself if the session changed it, and otherwise for what it leads to. */
  async #recorded(given: string): Promise<string> {
    const {
      journal,
      workspace: { cwd },
    } = this.host;
    const path = slashed(relative(cwd, resolve(cwd, given)));
    const changesIt = (entry: Entry) =>
      (entry.type === 'checkpoint' || entry.type === 'restore') &&
      entry.changes.some((change) => change.path === path);
    return [...journal.log.tree.all].some(changesIt)
      ? path
      : recordedPath(cwd, resolve(cwd, given));
  }

  async #plan(request: RestoreRequest) {
    const { journal, checkpoints } = this.host;
    const intent = await this.#intent(request);
    const leave = new Set(
      await Promise.all((request.leave ?? []).map((path) => this.#recorded(path))),
    );
    const unknown = [...leave].find((path) => !intent.steps.some((step) => step.path === path));
    if (unknown !== undefined)
      throw new CoppiceError('usage', `${unknown} is not among the files to take back.`);
    const offered =
      request.only === 'conversation' ? [] : intent.steps.filter(({ path }) => !leave.has(path));
    const steps = offered.filter(({ doubtful }) => request.withDoubtful || !doubtful);
    const reversals = await planReversal(checkpoints.store, steps);
    const preview: RestorePreview = {
      subject: intent.subject.trim().slice(0, LONGEST_SUBJECT),
      version: journal.log.branch.at(-1)?.id ?? '',
      files: filesOf(reversals, offered),
      caveats: caveatsOf(intent),
      conversation: intent.branch ? difference(journal.log.branch, intent.branch) : null,
    };
    return {
      intent,
      steps,
      left: intent.steps.filter(({ path }) => leave.has(path)),
      reversals,
      preview,
    };
  }
}
