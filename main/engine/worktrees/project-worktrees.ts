import { join, posix } from 'node:path';
import { exclusively } from '../../checkpoints/exclusive';
import { Emitter } from '../../core/emitter';
import { CoppiceError, messageOf } from '../../core/errors';
import { untilAborted } from '../../core/timing';
import { isLocked } from '../../files/lock';
import { isInside } from '../../files/real-path';
import { listSessions } from '../../sessions/listing';
import { prepareFiles } from '../../worktrees/prepare';
import { workingFolder, type Checkout, type Worktree } from '../../worktrees/records';
import { archive, refuseToLoseWork, remove, restore } from '../../worktrees/removal';
import type { WorktreeSettings } from '../../worktrees/settings';
import { statusOf } from '../../worktrees/work';
import { isThere, type Creation, type Worktrees } from '../../worktrees/worktrees';
import type { WorktreeListing } from '../contract/worktrees';
import type { Jobs } from '../jobs/jobs';
import type { AgentSession } from '../session/agent-session';
import type { Sessions } from '../sessions';
import type { Terminals } from '../terminals';
import type { Workspace } from '../workspace';
import { KEPT_OUTPUT_CHARACTERS, runScript, type ScriptOptions } from './scripts';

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
  readonly #outputs = new Map<string, string>();
  readonly #closing = new AbortController();
  readonly #preparing = new Map<string, { done: Promise<Worktree>; stopper: AbortController }>();

  constructor(
    readonly projectId: string,
    readonly store: Worktrees,
    readonly neighbours: Neighbours,
  ) {}

  /** Aborts when the engine closes. */
  get signal(): AbortSignal {
    return this.#closing.signal;
  }

  /** From the project's own checkout, so that an agent cannot change its check by editing a file. */
  async settings(subfolder: string): Promise<WorktreeSettings> {
    const workspace = await this.mainWorkspace(subfolder);
    return (await workspace.reloadConfiguration()).settings.worktree ?? {};
  }

  /** The end of what its latest set-up in this process printed. */
  outputOf(name: string): string {
    return this.#outputs.get(name) ?? '';
  }

  mainWorkspace(subfolder: string): Promise<Workspace> {
    return this.neighbours.sessions.workspace(
      this.projectId,
      workingFolder({ path: this.store.git.cwd, subfolder }),
    );
  }

  async workspaceOf(checkout: Checkout): Promise<Workspace> {
    const workspace = await this.neighbours.sessions.workspace(
      this.projectId,
      workingFolder(checkout),
    );
    workspace.checkout ??= checkout;
    return workspace;
  }

  /** The sessions in memory that work there, latest first. */
  sessionsIn({ path }: Checkout): AgentSession[] {
    const inside = [...this.neighbours.sessions.loaded.values()].filter(({ workspace }) =>
      isInside(path, workspace.cwd),
    );
    return inside.sort((a, b) => b.summary.updatedAt - a.summary.updatedAt);
  }

  /** The session that speaks for a worktree: the latest with a message. */
  async agentOf(checkout: Worktree): Promise<AgentSession | undefined> {
    const [latest] = await this.#savedSessionsIn(checkout);
    return latest ? this.neighbours.sessions.get(latest.id) : this.sessionsIn(checkout)[0];
  }

  /** Whether an agent is working there, in any process. */
  async isBusy(checkout: Worktree): Promise<boolean> {
    const { withSubagents } = this.neighbours.sessions;
    if (withSubagents.some((each) => each.isAtWork && isInside(checkout.path, each.workspace.cwd)))
      return true;
    const unfinished = (await this.#savedSessionsIn(checkout)).filter(({ lastEnd }) => !lastEnd);
    return (await Promise.all(unfinished.map(({ path }) => isLocked(path)))).includes(true);
  }

  /** Returns once it is checked out. Its set-up goes on. */
  async create(creation: Creation): Promise<Worktree> {
    const worktree = await this.store.create(creation);
    // A failure is in its record.
    this.ready(worktree.name).catch(() => undefined);
    this.changed.emit();
    return worktree;
  }

  /** Sets it up, again if that failed. One that is archived, or was deleted by hand, is brought back. */
  ready(name: string): Promise<Worktree> {
    const known = this.#preparing.get(name);
    if (known) return known.done;
    const stopper = new AbortController();
    const signal = AbortSignal.any([stopper.signal, this.signal]);
    const done = this.store
      .get(name)
      .then(() =>
        exclusively(this.store.records.fileOf(name), () => this.#makeReady(name, signal), signal),
      )
      .finally(() => {
        this.#preparing.delete(name);
        this.changed.emit();
      });
    this.#preparing.set(name, { done, stopper });
    return done;
  }

  /** An agent waits for a set-up that is under way. After one that failed it may try its luck. */
  async beforeRun(name: string, signal: AbortSignal): Promise<void> {
    const worktree = await this.store.records.find(name);
    if (worktree?.state === 'preparing' || this.#preparing.has(name))
      await untilAborted(this.ready(name), signal);
    else if (worktree && !(await isThere(worktree.path))) {
      const what = worktree.state === 'archived' ? 'is archived' : 'has been deleted';
      throw new CoppiceError(
        'failed',
        `The worktree ${name} ${what}. Restore it, or pass --worktree ${name}.`,
      );
    }
  }

  /** Copies, links and runs `worktree.setup`. Never rejects but for a stop. */
  async prepare(
    checkout: Checkout,
    options: ScriptOptions,
  ): Promise<Pick<Worktree, 'warnings' | 'prepared' | 'problem'>> {
    const { path, subfolder } = checkout;
    const git = this.store.git.at(path);
    let warnings: string[] = [];
    let problem: string | undefined;
    const before = new Set((await statusOf(git, { ignored: true })).map((entry) => entry.path));
    try {
      const { setup, link = [] } = await this.settings(subfolder);
      const links = link.map((folder) => posix.join(subfolder, folder));
      warnings = await prepareFiles({ main: this.store.git, path, links, signal: options.signal });
      if (!(await isThere(join(path, subfolder))))
        throw new Error(`Its branch has no folder ${subfolder}.`);
      const result = setup
        ? await runScript(await this.workspaceOf(checkout), setup, options)
        : undefined;
      if (result && !result.passed)
        problem = `worktree.setup (${setup}) failed:\n${result.output.slice(-2000)}`;
    } catch (error) {
      options.signal.throwIfAborted();
      problem = messageOf(error);
    }
    const at = Date.now() + 1;
    const paths = (await statusOf(git, { ignored: true }))
      .map((entry) => entry.path)
      .filter((each) => !before.has(each));
    return { warnings, problem, prepared: Object.fromEntries(paths.map((each) => [each, at])) };
  }

  async remove(name: string, discard: boolean): Promise<void> {
    const worktree = await this.#stopPreparing(name);
    if (!discard) await refuseToLoseWork(this.store, worktree);
    await this.#vacate(worktree);
    await remove(this.store, worktree, discard).finally(() => this.changed.emit());
  }

  async archive(name: string): Promise<void> {
    const worktree = await this.#stopPreparing(name);
    if (worktree.state === 'archived') return;
    await this.#vacate(worktree);
    await archive(this.store, worktree).finally(() => this.changed.emit());
  }

  /** Closes all that this engine has open in a checkout that is about to go. */
  async release({ path }: Checkout): Promise<void> {
    this.neighbours.terminals.closeInside(path);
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
    const exists = await isThere(worktree.path);
    if (worktree.state === 'ready' && exists) return worktree;
    const prepare = async (): Promise<Worktree> => {
      this.#outputs.delete(name);
      const onOutput = (text: string) => {
        this.#outputs.set(name, (this.outputOf(name) + text).slice(-KEPT_OUTPUT_CHARACTERS));
        this.printed.emit({ name, text });
      };
      // What is checked out may hold an agent's code, which runs freely only if a person asked.
      const sandboxed =
        worktree.byAgent === true && (await this.settings(worktree.subfolder)).sandbox !== false;
      const outcome = await this.prepare(worktree, { sandboxed, signal, onOutput });
      const prepared = { ...(exists && worktree.prepared), ...outcome.prepared };
      return { ...worktree, ...outcome, prepared, state: outcome.problem ? 'failed' : 'ready' };
    };
    if (worktree.state === 'archived') worktree = await restore(store, worktree, prepare);
    else {
      if (!exists) await store.reattach(worktree);
      await store.records.save({ ...worktree, state: 'preparing', problem: undefined });
      this.changed.emit();
      worktree = await store.records.save(await prepare());
    }
    if (worktree.problem)
      throw new CoppiceError(
        'failed',
        `The worktree ${name} could not be set up. ${worktree.problem}`,
      );
    return worktree;
  }

  async #stopPreparing(name: string): Promise<Worktree> {
    const preparing = this.#preparing.get(name);
    preparing?.stopper.abort();
    await preparing?.done.catch(() => undefined);
    return this.store.get(name);
  }

  async #vacate(worktree: Worktree): Promise<void> {
    if (await this.isBusy(worktree))
      throw new CoppiceError('failed', `An agent is working in ${worktree.name}. Stop it first.`);
    await this.release(worktree);
  }

  /** Not those of an earlier worktree that had the same name. */
  async #savedSessionsIn({ path, createdAt }: Worktree) {
    const { sessionsFolder } = await this.mainWorkspace('');
    return (await listSessions(sessionsFolder)).filter(
      (each) => each.title && each.createdAt >= createdAt && isInside(path, each.cwd),
    );
  }
}

export async function listingOf(worktree: Worktree): Promise<WorktreeListing> {
  const { name, path, branch, base, port, createdAt, problem = null, warnings } = worktree;
  const state = worktree.state === 'archived' || (await isThere(path)) ? worktree.state : 'missing';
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
  };
}
