import { Emitter } from '../../core/emitter';
import { CoppiceError } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import { listSessions } from '../../engine/log/listing';
import type { Session, Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { belongsTo } from '../../engine/workspace/worktree-belonging';
import {
  identityOf,
  workingFolder,
  type Checkout,
  type Worktree,
} from '../../engine/workspace/worktree-records';
import type { WorktreeSettings } from '../../platform/config/schema';
import { readSettingsFile } from '../../platform/config/settings-file';
import { isThere } from '../../platform/files/entries';
import { isLocked } from '../../platform/files/lock';
import { isInside } from '../../platform/files/real-path';
import type { Jobs } from '../jobs';
import type { Terminals } from '../terminals';
import type { WorktreeListing } from './contract';
import { stillLacking } from './installer';
import { OwnScripts } from './own-scripts';
import { archive, refuseToLoseWork, remove, type Removal } from './removal';
import { bringBack, completeCheckout, restoreRemoved } from './restoring';
import { keptOutput } from './scripts';
import type { Creation, Scratch, Worktrees } from './worktrees';

export interface Neighbours {
  sessions: Sessions;
  terminals: Terminals;
  jobs: Jobs;
}

/** One project's worktrees in this engine: setting them up, and the agents and terminals in them. */
export class ProjectWorktrees {
  /** A record has changed. */
  readonly changed = new Emitter();
  readonly printed = new Emitter<{ name: string; text: string }>();
  readonly scripts: OwnScripts = new OwnScripts(this);
  readonly #outputs = new Map<string, string>();
  readonly #closing = new AbortController();
  /** Aborts when the engine closes. */
  readonly signal = this.#closing.signal;
  readonly #preparing = new Map<string, { done: Promise<Worktree>; stopper: AbortController }>();
  /** The set-ups that the next agent waits for, even if they have failed by the time it comes. */
  readonly #awaited = new Map<string, Promise<Worktree>>();

  constructor(
    readonly projectId: string,
    readonly store: Worktrees,
    readonly neighbours: Neighbours,
  ) {}

  /** From the project's own checkout, so that an agent cannot change its check by editing a file. */
  async settings(subfolder: string): Promise<WorktreeSettings> {
    const workspace = await this.mainWorkspace(subfolder);
    return (await workspace.reloadConfiguration()).settings.worktree ?? {};
  }

  /** The patterns in the user's own settings for the project. */
  async ownCopyPatterns(): Promise<string[]> {
    const file = this.store.home.projectSettingsFile(this.projectId);
    return (await readSettingsFile(file)).settings.worktree?.copy ?? [];
  }

  /** The end of what its latest set-up in this process printed. */
  outputOf(name: string): string {
    return this.#outputs.get(name) ?? '';
  }

  mainWorkspace(subfolder: string): Promise<Workspace> {
    const folder = workingFolder({ path: this.store.git.cwd, subfolder });
    return this.neighbours.sessions.workspace(this.projectId, folder);
  }

  async workspaceOf(checkout: Checkout): Promise<Workspace> {
    const { sessions } = this.neighbours;
    const workspace = await sessions.workspace(this.projectId, workingFolder(checkout));
    workspace.checkout = checkout;
    return workspace;
  }

  /** The sessions in memory that work there, latest first. */
  sessionsIn(worktree: Worktree): Session[] {
    const inside = [...this.neighbours.sessions.loaded.values()].filter(({ summary }) =>
      belongsTo(summary, worktree),
    );
    return inside.sort((a, b) => b.summary.updatedAt - a.summary.updatedAt);
  }

  /** The session that speaks for a worktree: the latest with a message. */
  async agentOf(checkout: Worktree): Promise<Session | undefined> {
    const [latest] = await this.#savedSessionsIn(checkout);
    return latest ? this.neighbours.sessions.get(latest.id) : this.sessionsIn(checkout)[0];
  }

  /** Whether an agent is working there, in any process. */
  async isBusy(checkout: Worktree): Promise<boolean> {
    const { withSubagents } = this.neighbours.sessions;
    if (withSubagents.some((each) => each.isAtWork && isInside(checkout.path, each.workspace.cwd)))
      return true;
    const saved = await this.#savedSessionsIn(checkout);
    const unfinished = saved.filter(({ ending }) => !ending.lastEnd);
    return (await Promise.all(unfinished.map(({ path }) => isLocked(path)))).includes(true);
  }

  async refuseIfBusy(worktree: Worktree): Promise<void> {
    if (await this.isBusy(worktree))
      throw CoppiceError.failed`An agent is working in ${worktree.name}. Stop it first.`;
  }

  /** Returns once the worktree is checked out. Its set-up goes on. */
  async create(creation: Creation): Promise<Worktree> {
    const worktree = await this.store.create(creation);
    // A failure is in its record.
    this.readyForAgent(worktree.name).catch(() => undefined);
    this.changed.emit();
    return worktree;
  }

  /** The same as `ready`, with an agent's message on its way, which a failure must hold back. */
  async readyForAgent(name: string): Promise<Worktree> {
    const done = this.ready(name);
    this.#awaited.set(name, done);
    const worktree = await done;
    this.#awaited.delete(name);
    return worktree;
  }

  /** Sets a worktree up, again if that failed. If it is archived or deleted, it is brought back. */
  ready(name: string): Promise<Worktree> {
    // Whoever asks is told of a failure.
    this.#awaited.delete(name);
    const known = this.#preparing.get(name);
    if (known) return known.done;
    const stopper = new AbortController();
    const signal = AbortSignal.any([stopper.signal, this.signal]);
    const prepare = async () => {
      const { state, path } = await this.store.get(name);
      if (state === 'ready' && (await isThere(path))) return this.store.get(name);
      return this.scripts.alone(name, signal, () => this.#makeReady(name, signal));
    };
    const done = prepare().finally(() => {
      this.#preparing.delete(name);
      this.changed.emit();
    });
    this.#preparing.set(name, { done, stopper });
    return done;
  }

  /** For a worktree that is ready, but lacks packages. */
  async setUpAgain(worktree: Worktree): Promise<Worktree> {
    if (worktree.state === 'ready') await this.store.update(worktree, { state: 'preparing' });
    return this.ready(worktree.name);
  }

  /** Whether some process is setting it up. */
  async isSettingUp(name: string): Promise<boolean> {
    return this.#preparing.has(name) || isLocked(this.store.records.fileOf(name));
  }

  /** Takes up a set-up that a crash has cut short. `undefined` if there is none. */
  async resume(name: string): Promise<Worktree | undefined> {
    const { records } = this.store;
    if ((await records.find(name))?.state !== 'preparing') return undefined;
    if (await this.isSettingUp(name)) return undefined;
    // A failure is in its record.
    return this.ready(name).catch(() => records.find(name));
  }

  /** An agent waits for a set-up that is under way. After one that failed it may try its luck. */
  async beforeRun(
    name: string,
    signal: AbortSignal,
    beforeWaiting?: () => Promise<void>,
  ): Promise<void> {
    // Before the reading, during which it may fail.
    const underWay = this.#preparing.get(name)?.done ?? (beforeWaiting && this.#awaited.get(name));
    if (beforeWaiting) this.#awaited.delete(name);
    const worktree = await this.store.records.find(name);
    const ready =
      underWay ??
      this.#preparing.get(name)?.done ??
      (worktree?.state === 'preparing' && this.ready(name));
    if (ready) {
      ready.catch(() => undefined);
      await beforeWaiting?.();
      await untilAborted(ready, signal);
    } else if (worktree && !(await isThere(worktree.path))) {
      throw worktree.state === 'archived'
        ? CoppiceError.failed`The worktree ${name} is archived. Restore it, or pass --worktree ${name}.`
        : CoppiceError.failed`The worktree ${name} has been deleted. Restore it, or pass --worktree ${name}.`;
    }
  }

  async remove(name: string, removal: Removal = {}): Promise<void> {
    const worktree = await this.#stopPreparing(name);
    await refuseToLoseWork(this.store, worktree, removal);
    await this.#vacating(worktree, () => remove(this.store, worktree, removal));
  }

  async archive(name: string): Promise<void> {
    const worktree = await this.#stopPreparing(name);
    await this.#vacating(worktree, () => archive(this.store, worktree));
  }

  /** Returns once its files are back. Its set-up, if it needs one, goes on. */
  async restore(kept: Worktree): Promise<Worktree> {
    const restoring =
      kept.removedAt === undefined
        ? bringBack(this.store, kept)
        : restoreRemoved(this.store, identityOf(kept));
    const worktree = await restoring.finally(() => this.changed.emit());
    // A failure is in its record.
    if (worktree.state === 'preparing') this.ready(worktree.name).catch(() => undefined);
    return worktree;
  }

  withScratch<Result>(scratch: Scratch, work: (checkout: Checkout) => Promise<Result>) {
    return this.store.withScratch(scratch, (checkout) =>
      work(checkout).finally(() => this.#release(checkout)),
    );
  }

  /** Closes all that this engine has open in a checkout that is about to go. */
  async #release({ path }: Checkout): Promise<void> {
    await this.neighbours.terminals.closeInside(this.projectId, path);
    await this.neighbours.jobs.endInside(this.projectId, path);
    await this.neighbours.sessions.releaseInside(path);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([...this.#preparing.values()].map(({ done }) => done));
  }

  async #makeReady(name: string, signal: AbortSignal): Promise<Worktree> {
    const { store } = this;
    let worktree = await store.get(name);
    if (worktree.state === 'archived' || !(await isThere(worktree.path)))
      worktree = await bringBack(store, worktree);
    if (worktree.state === 'ready') return worktree;
    await completeCheckout(store, worktree);
    this.#outputs.delete(name);
    const onOutput = (text: string) => {
      this.#outputs.set(name, keptOutput(this.outputOf(name) + text));
      this.printed.emit({ name, text });
    };
    // What is checked out may hold an agent's code, which runs freely only if a person asked.
    const sandboxed =
      worktree.byAgent === true && (await this.settings(worktree.subfolder)).sandbox !== false;
    worktree = await this.scripts.setUp(worktree, { sandboxed, signal, onOutput });
    if (worktree.problem)
      throw CoppiceError.failed`The worktree ${name} could not be set up. ${worktree.problem}`;
    return worktree;
  }

  async #stopPreparing(name: string): Promise<Worktree> {
    const preparing = this.#preparing.get(name);
    preparing?.stopper.abort();
    await preparing?.done.catch(() => undefined);
    return this.store.get(name);
  }

  async #vacating(worktree: Worktree, work: () => Promise<void>): Promise<void> {
    await this.refuseIfBusy(worktree);
    this.scripts.wanted.emit(worktree.name);
    await this.#release(worktree);
    await work().finally(() => this.changed.emit());
  }

  async #savedSessionsIn(worktree: Worktree) {
    const { sessionsFolder } = await this.mainWorkspace('');
    const saved = await listSessions(sessionsFolder);
    return saved.filter((each) => each.title && belongsTo(each, worktree));
  }
}

export async function listingOf(worktree: Worktree): Promise<WorktreeListing> {
  const { name, path, branch, base, port, createdAt, problem = null, warnings } = worktree;
  const state = worktree.state === 'archived' || (await isThere(path)) ? worktree.state : 'missing';
  const lacking = state === 'ready' ? await stillLacking(worktree) : [];
  return {
    name,
    path,
    branch,
    base,
    folder: workingFolder(worktree),
    port,
    createdAt,
    state,
    problem,
    warnings,
    lacks: lacking.flatMap(({ lack }) => (lack ? { problem: lack.problem } : [])),
  };
}
