import { join } from 'node:path';
import type { LimitFunction } from 'p-limit';
import { Emitter } from '../../core/emitter';
import { CoppiceError, msg } from '../../core/text/phrase';
import { workingFolder, type Worktree } from '../../engine/workspace/worktree-records';
import { idOf } from '../../platform/git/history';
import { withLimit } from '../../platform/limit';
import {
  causeOfFailedCheck,
  currentCommit,
  keptOutput,
  scratchOf,
  stillLacking,
  type Measured,
  type Repository,
  type ScriptOptions,
  type ScriptResult,
} from '../worktrees';
import type { CheckResult, CheckView } from './contract';
import { CheckRecords } from './records';

const HANDED_BACK_CHARACTERS = 6000;

export type ChecksOf = (repository: Repository) => Checks;

export class CheckStopped extends CoppiceError {}

interface Job {
  stopper: AbortController;
  /** The files that it is checking. Absent while it waits. */
  tree?: string;
  output: string;
}

/** Runs `worktree.check` in a project's worktrees, and keeps the latest result of each. */
export class Checks {
  /** A check has been asked for, has started or has ended, in the worktree of that name. */
  readonly changed = new Emitter<string>();
  /** A `snapshot` is empty, and begins the output of a new run. */
  readonly printed = new Emitter<{ name: string; type: 'snapshot' | 'more'; text: string }>();
  /** By worktree: the one that runs, then at most one that waits for it. */
  readonly #jobs = new Map<string, { job: Job; done: Promise<CheckResult> }[]>();
  readonly #trees = new Map<string, { commit: string; tree: string }>();
  readonly #records: CheckRecords;

  constructor(
    private readonly repository: Repository,
    private readonly slots: LimitFunction,
  ) {
    const { engine, worktrees } = repository;
    const folder = engine.home.projectFolder(worktrees.projectId);
    this.#records = new CheckRecords(join(folder, 'checks'));
    worktrees.scripts.wanted.on((name) => void this.cancel(name));
  }

  /**
   * `null` where no check is set. Joins a run on the same files, and rejects if it is cancelled.
   * With `reuse`, a result that still holds is returned as it is.
   */
  async run(name: string, { reuse = false } = {}): Promise<CheckResult | null> {
    const { worktrees } = this.repository;
    const worktree = await worktrees.store.get(name);
    const { check: command, sandbox = true } = await worktrees.settings(worktree.subfolder);
    if (!command) return null;
    await worktrees.beforeRun(name, worktrees.signal);
    const { tree } = await this.#filesOf(worktree);
    const known = reuse ? await this.#records.find(worktree) : undefined;
    // What set-up lacked may be there by now.
    if (known?.command === command && known.trees.includes(tree) && !known.problem) return known;

    const jobs = this.#jobs.get(name) ?? [];
    const last = jobs.at(-1);
    const isAlive = last && !last.job.stopper.signal.aborted;
    if (isAlive && (last.job.tree ?? tree) === tree) return last.done;

    const job: Job = { stopper: new AbortController(), output: '' };
    const signal = AbortSignal.any([job.stopper.signal, worktrees.signal]);
    const check = () => this.#check(worktree, job, { command, sandboxed: sandbox, signal });
    const done = Promise.allSettled([last?.done])
      .then(() => withLimit(this.slots, check, signal))
      .finally(() => {
        const others = this.#jobs.get(name)?.filter((each) => each.job !== job) ?? [];
        if (others.length > 0) this.#jobs.set(name, others);
        else this.#jobs.delete(name);
        this.changed.emit(name);
      });
    this.#jobs.set(name, [...jobs, { job, done }]);
    this.changed.emit(name);
    return done;
  }

  /** Resolves when its processes have ended. The earlier result stays. */
  async cancel(name: string): Promise<void> {
    const jobs = this.#jobs.get(name) ?? [];
    const reason = new CheckStopped('failed', msg`The check of ${name} was stopped.`);
    for (const { job } of jobs) job.stopper.abort(reason);
    await Promise.allSettled(jobs.map(({ done }) => done));
  }

  /** The end of what the running check has printed, else the latest. */
  async outputOf(worktree: Worktree): Promise<string> {
    const saved = await this.#records.find(worktree);
    return this.#jobs.get(worktree.name)?.[0]?.job.output ?? saved?.output ?? '';
  }

  async viewsOf(shown: Measured[]): Promise<CheckView[]> {
    const commands = new Map<string, string | undefined>();
    for (const subfolder of new Set(shown.map(({ worktree }) => worktree.subfolder)))
      commands.set(subfolder, (await this.repository.worktrees.settings(subfolder)).check);
    return Promise.all(
      shown.map((each) => this.viewOf(each, commands.get(each.worktree.subfolder))),
    );
  }

  /** Has the worktree's agent mend what the latest check has found. */
  async handBack(name: string): Promise<void> {
    const { worktrees, engine } = this.repository;
    const worktree = await worktrees.store.get(name);
    const result = await this.#records.find(worktree);
    if (!result || result.passed || result.problem)
      throw CoppiceError.usage`${name} has no failed check that its agent could mend.`;
    const project = { id: worktrees.projectId, name, folder: workingFolder(worktree) };
    const agent = (await worktrees.agentOf(worktree)) ?? (await engine.sessions.create(project));
    const output = result.output.slice(-HANDED_BACK_CHARACTERS).toWellFormed();
    const text = `The project's check, \`${result.command}\`, fails on your work. Fix the cause.\n\n<output>\n${output}\n</output>`;
    await agent.send({ text, images: [] }, 'coppice');
  }

  async viewOf({ worktree, progress }: Measured, command: string | undefined): Promise<CheckView> {
    const { name } = worktree;
    const result = await this.#records.find(worktree);
    const tree = result && progress && (await this.#treeOf(name, progress.commit));
    const job = this.#jobs.get(name)?.[0]?.job;
    return {
      name,
      command: command ?? null,
      state: !job ? 'idle' : job.tree ? 'running' : 'waiting',
      latest: result
        ? {
            passed: result.passed,
            problem: result.problem,
            finishedAt: result.finishedAt,
            durationMs: result.durationMs,
            stale: result.command !== command || (!!tree && !result.trees.includes(tree)),
          }
        : null,
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#jobs.keys()].map((name) => this.cancel(name)));
  }

  async #check(
    worktree: Worktree,
    job: Job,
    { command, ...options }: { command: string; sandboxed: boolean; signal: AbortSignal },
  ): Promise<CheckResult> {
    const { name } = worktree;
    const { worktrees } = this.repository;
    const { commit, tree } = await this.#filesOf(worktree);
    job.tree = tree;
    this.printed.emit({ name, type: 'snapshot', text: '' });
    this.changed.emit(name);
    const onOutput = (text: string) => {
      job.output = keptOutput(job.output + text);
      this.printed.emit({ name, type: 'more', text });
    };
    const outcome = await worktrees.scripts.check(worktree, command, { ...options, onOutput });
    const cause = outcome.passed
      ? undefined
      : await this.#causeOf(worktree, command, outcome, options);
    const result = {
      command,
      passed: outcome.passed,
      output: [cause?.output, outcome.output].filter(Boolean).join('\n\n'),
      problem: cause?.problem,
      commit,
      trees: [tree],
      finishedAt: Date.now(),
      durationMs: outcome.durationMs,
    };
    await this.#records.save(worktree, result);
    return result;
  }

  async #causeOf(target: Worktree, check: string, result: ScriptResult, options: ScriptOptions) {
    const { worktrees } = this.repository;
    const worktree = await worktrees.store.current(target);
    const { state, problem = '' } = worktree;
    if (state === 'failed')
      return { problem: msg`The set-up of its worktree has failed.`, output: problem };
    const failed = { check, result, installs: await stillLacking(worktree) };
    return causeOfFailedCheck(worktrees, scratchOf(worktree, 'trial'), failed, options);
  }

  async #filesOf(worktree: Worktree) {
    const { store } = this.repository.worktrees;
    const { name, path, prepared } = await store.current(worktree);
    const commit = await currentCommit(store.git.at(path), prepared);
    return { commit, tree: await this.#treeOf(name, commit) };
  }

  /** Committing the files changes the commit, but not the tree. */
  async #treeOf(name: string, commit: string): Promise<string> {
    const known = this.#trees.get(name);
    if (known?.commit === commit) return known.tree;
    const tree = await idOf(this.repository.worktrees.store.git, `${commit}^{tree}`);
    this.#trees.set(name, { commit, tree });
    return tree;
  }
}
