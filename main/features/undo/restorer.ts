import { createHash } from 'node:crypto';
import { relative, resolve } from 'node:path';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import type { Hunk } from '../../core/views';
import type { ParamsOf } from '../../engine/api/define';
import { recordedPath } from '../../engine/checkpoints/disk';
import { isFolder } from '../../engine/checkpoints/folders';
import { KEPT_DAYS } from '../../engine/checkpoints/prune';
import { keepsContent, type FileVersion } from '../../engine/checkpoints/records';
import { planReversal, type Obstacle } from '../../engine/checkpoints/reversal';
import type { Entry, Rewind } from '../../engine/log/entries';
import { refuseUnless } from '../../engine/session/agent';
import { listed, shortfallsOf } from '../../engine/session/checkpointing/shortfalls';
import {
  catchUp,
  followJobs,
  JOBS,
  unfinishedCheckpoints,
} from '../../engine/session/checkpointing/unfinished';
import { QUEUE_KEY } from '../../engine/session/inbox';
import type { Session } from '../../engine/session/session';
import { encodingsIn } from '../../platform/files/declared-encodings';
import { slashed } from '../../platform/files/real-path';
import { hunksBetween } from '../../platform/git/hunks';
import type { restoreCommands, RestorePreview, RestoreResult } from './contract';
import { cutAt } from './cut';
import { intentOf, type Intent } from './intent';
import { planFor, rowsOf } from './plan';
import { settleRestores, whileRestoring, writeRestore } from './writing';

type RestoreRequest = Omit<ParamsOf<(typeof restoreCommands)['restore/apply']>, 'sessionId'>;

const LONGEST_SUBJECT = 200;
const OBSTACLES: Record<Obstacle, (path: string) => Words> = {
  conflict: (path) => msg`${path} has later edits that overlap`,
  replaced: (path) =>
    msg`${path} has been replaced by a folder, a link or a file that cannot be kept`,
  pruned: (path) =>
    msg`${path} has a checkpoint that is gone (they are kept for ${KEPT_DAYS} days)`,
};

/** Undoes, redoes and rewinds for one session. */
export class Restorer {
  constructor(private readonly host: Session) {}

  async preview(request: RestoreRequest): Promise<RestorePreview> {
    const { host } = this;
    const { engine, projectId } = host.workspace;
    await settleRestores(engine.home, projectId, engine.environment);
    if (unfinishedCheckpoints(host).length > 0) {
      await host.whileIdle(() => catchUp(host));
      host.workspace.changes.poke();
    }
    return (await this.#plan(request)).preview;
  }

  async diff(request: RestoreRequest, path: string): Promise<Hunk[]> {
    const { store, singleFiles } = this.host.checkpoints;
    const { steps } = await this.#intent(request);
    const wanted = steps.filter(
      (step) => step.path === path && (request.withDoubtful || !step.doubtful),
    );
    const [{ change } = { change: undefined }] = await planReversal(singleFiles, wanted);
    if (!change || isFolder(change) || keepsContent(change)) return [];
    if (change.before?.large || change.after?.large) return [];
    const bytes = async (version: FileVersion | null) =>
      version ? store.get(version.blob) : Buffer.alloc(0);
    const declared = await encodingsIn(this.host.workspace)(resolve(store.cwd, path));
    const [before, after] = [await bytes(change.before), await bytes(change.after)];
    return (await hunksBetween(before, after, declared)) ?? [];
  }

  apply(request: RestoreRequest): Promise<RestoreResult> {
    const { host } = this;
    const work = async () => {
      // What another agent has left running could write again.
      await host.hosting?.rest?.();
      await catchUp(host);
      // A rewind leaves the branch on which jobs were covered.
      return this.#apply(request).finally(() => followJobs(host, { since: Date.now() }));
    };
    return host.whileIdle(() => whileRestoring(host, work));
  }

  async #apply(request: RestoreRequest): Promise<RestoreResult> {
    const { intent, steps, inDoubt, left, reversals, preview } = await this.#plan(request);
    if (request.version !== undefined && request.version !== preview.version)
      throw CoppiceError.failed`The agent has done more since that preview. Look at it again.`;
    const blocked = reversals.filter(({ obstacle }) => obstacle);
    if (blocked.length > 0) {
      const reasons = blocked.map(({ path, obstacle = 'conflict' }) => OBSTACLES[obstacle](path));
      throw CoppiceError.failed`Nothing was changed: ${listed(reasons)}.`;
    }

    const { action, redid, to, gaps = [] } = intent;
    const branch = request.only === 'files' ? undefined : intent.branch;
    const queued = branch ? this.host.inbox.waiting : [];
    const moveConversation = async (restoreId?: string) =>
      branch && this.#moveTo(branch, { restoreId, to, returned: action === 'redo' || undefined });
    const passed = [...left, ...(request.keepDoubtful ? inDoubt : [])];
    const keys = (these: { entryId: string; path: string }[]) =>
      these.map(({ entryId, path }) => ({ entryId, path }));
    if (steps.length + gaps.length + passed.length === 0) await moveConversation();
    else {
      const restore = {
        action,
        changes: reversals.flatMap(({ change }) => change ?? []),
        undid: redid ? undefined : keys([...steps, ...gaps]),
        redid,
        passed: passed.length > 0 ? keys(passed) : undefined,
      };
      await writeRestore(this.host, restore, moveConversation);
    }
    return {
      ...preview,
      draft: (branch && intent.draft) ?? null,
      queued,
      regained: (branch && intent.regainedId && (await this.#draftOf(intent.regainedId))) || null,
    };
  }

  #moveTo(branch: readonly Entry[], details: Omit<Rewind, 'type' | 'from'>) {
    const { journal } = this.host;
    const { choices } = journal.projection;
    const from = journal.log.branch.at(-1)?.id ?? '';
    // Going back must not bring back a looser mode, another model, or messages that were queued then.
    return journal.branchOff(branch.at(-1)?.id ?? null, [
      { type: 'rewind', from, ...details },
      { type: 'choice', ...choices },
      { type: 'state', key: QUEUE_KEY, value: [] },
    ]);
  }

  async #draftOf(entryId: string) {
    const { log } = this.host.journal;
    await log.recall(entryId);
    return cutAt(log.branch, entryId).draft;
  }

  async #intent({ target }: RestoreRequest): Promise<Intent> {
    const { log } = this.host.journal;
    if (target.type === 'rewind') await log.recall(target.entryId);
    if (target.type !== 'undo' || target.path === undefined) return intentOf(log.tree, target);
    return intentOf(log.tree, { type: 'undo', path: await this.#recorded(target.path) });
  }

  /** A link stands for itself if the session changed it, and otherwise for what it leads to. */
  async #recorded(given: string): Promise<string> {
    const { journal } = this.host;
    const { cwd } = this.host.workspace;
    const path = slashed(relative(cwd, resolve(cwd, given)));
    const isChanged = (name: string) =>
      [...journal.log.tree.all].some(
        (entry) =>
          (entry.type === 'checkpoint' || entry.type === 'restore') &&
          entry.changes.some((change) => change.path === name),
      );
    const folder = `${path || '.'}/`;
    const names = isFolder({ path: given }) ? [folder] : [path, folder];
    return names.find(isChanged) ?? recordedPath(cwd, resolve(cwd, given));
  }

  async #plan(request: RestoreRequest) {
    const { journal, checkpoints } = this.host;
    const intent = await this.#intent(request);
    if (intent.branch && request.only !== 'files') refuseUnless(this.host.can.branch);
    const all = request.only === 'conversation' ? [] : intent.steps;
    const paths = new Set(intent.steps.map(({ path }) => path).map(rowsOf(intent.steps)));
    const named = async (given: string) => (paths.has(given) ? given : this.#recorded(given));
    const leave = new Set(await Promise.all((request.leave ?? []).map(named)));
    const unknown = [...leave].find((path) => !paths.has(path));
    if (unknown !== undefined)
      throw CoppiceError.usage`${unknown} is not among the files to take back.`;
    const withDoubtful = request.withDoubtful === true;
    const plan = await planFor(checkpoints.singleFiles, all, { withDoubtful, leave });
    const preview: RestorePreview = {
      subject: intent.subject.trim().slice(0, LONGEST_SUBJECT),
      version: versionOf(journal.log.branch, paths),
      files: plan.files,
      caveats: caveatsOf(intent),
      conversation: intent.branch ? difference(journal.log.branch, intent.branch) : null,
    };
    return { ...plan, intent, preview };
  }
}

/** Each look at what a job has done adds to the log. That counts only if it finds further files. */
function versionOf(branch: readonly Entry[], paths: Set<string>): string {
  const last = branch.findLast((entry) => !('callId' in entry && entry.callId === JOBS));
  return createHash('sha1')
    .update(JSON.stringify([last?.id, ...[...paths].sort()]))
    .digest('hex');
}

/** What the user is told of a plan. */
function caveatsOf({ checkpoints }: Intent): Words[] {
  const caveats = shortfallsOf(checkpoints);
  const uncovered = [...new Set(checkpoints.flatMap((checkpoint) => checkpoint.uncovered ?? []))];
  if (uncovered.length > 0)
    caveats.push(msg`Not brought back, since a tool rebuilds it: ${listed(uncovered)}.`);
  const made = [...new Set(checkpoints.flatMap(({ madeRepositories = [] }) => madeRepositories))];
  if (made.length > 0) caveats.push(msg`A repository that the agent made stays: ${listed(made)}.`);
  const commit = checkpoints.findLast(({ movedTo }) => movedTo)?.movedTo?.slice(0, 8);
  const stays = msg`Only files go back: commits and branches stay.`;
  if (commit)
    caveats.push(msg`The agent made commits or changed branch (HEAD went to ${commit}). ${stays}`);
  if (checkpoints.some(({ leftGitBusy }) => leftGitBusy))
    caveats.push(
      msg`The agent began a merge, rebase or the like, so look at "git status" before you commit.`,
    );
  return caveats;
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
