import { lstat, mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { Dispose } from '../core/emitter';
import { messageOf } from '../core/errors';
import { untilAborted } from '../core/timing';
import type { ProcessOutcome } from '../core/tools';
import type { Invocation } from '../processes/platform';
import { runProcess } from '../processes/run';
import type { Availability } from './availability';
import type { Evidence } from './blocked';
import { judgeByAsking } from './domain-questions';
import { SandboxedRepository, type GitAccess } from './git/repository';
import { watchGuards } from './guard-watch';
import type { ConnectionJudge } from './helper';
import { HelperPool } from './helper-pool';
import { prepareCaches } from './packages';
import { policyFor, vitalGuards, type Policy, type PolicySource } from './policy';
import { ReservedFolders } from './reserved-folders';
import { findParts, launchOf, runtimeConfig, type Parts } from './runtime';

export type SandboxStatus =
  { state: 'checking' | 'on' | 'off' } | { state: 'unavailable'; problem: string };

/** One command's link to the session that runs it. */
export interface Supervision {
  evidence: Evidence;
  signal: AbortSignal;
  /** What undo could not bring back, which the command may only read. */
  unkept?: string[];
  askAboutDomain(domain: string, signal: AbortSignal): Promise<boolean>;
  /** Must end the command: the sandbox no longer keeps it from that path. */
  onUnguarded?: (path: string) => void;
}

type Run = (invocation: Invocation) => Promise<ProcessOutcome>;

const TRIAL_TIMEOUT_MS = 30_000;
const NOTHING: Policy = {
  writable: [],
  readOnly: [],
  hidden: [],
  hiddenGlobs: [],
  domains: [],
};

/** Confines the commands of one workspace. It costs nothing until the first one. */
export class Sandbox {
  readonly #helpers: HelperPool;
  readonly #repository: SandboxedRepository;
  readonly #reserved = new ReservedFolders();
  #caches: Promise<string[]> | undefined;
  #temporaryFolder: string | undefined;

  constructor(
    private readonly source: () => PolicySource,
    private readonly availability: Availability,
    private readonly projectId: string,
  ) {
    this.#repository = new SandboxedRepository(this.#helpersFolder);
    this.#helpers = new HelperPool(this.#helpersFolder, availability.spareHelpers);
  }

  get status(): SandboxStatus {
    const { parts, problem } = this.availability;
    if (this.source().configuration.settings.sandbox?.enabled === false) return { state: 'off' };
    if (parts) return { state: 'on' };
    return problem ? { state: 'unavailable', problem } : { state: 'checking' };
  }

  /** Whether it confines anything. If it does not, the edits mode asks about commands. */
  get active(): boolean {
    return this.status.state === 'on';
  }

  /** Finds out whether it works on this machine. Until then it is not `active`. */
  async settle(): Promise<void> {
    if (this.status.state !== 'off') await this.availability.settle(() => this.#try());
  }

  /** Where the sandbox is active, a command that cannot be confined does not run. */
  async confine(invocation: Invocation, run: Run, supervision: Supervision) {
    const { evidence, signal, unkept = [], onUnguarded } = supervision;
    await untilAborted(this.settle(), signal);
    const { parts } = this.availability;
    if (!this.active || !parts) return run(invocation);

    const source = this.source();
    const over = new AbortController();
    const judge = judgeByAsking(
      (domain) => supervision.askAboutDomain(domain, AbortSignal.any([signal, over.signal])),
      evidence,
    );
    let policy = NOTHING;
    let outcome: ProcessOutcome;
    let git: GitAccess | undefined;
    let unwatch: Dispose | undefined;
    try {
      const reserved = await this.#reserved.hold(source);
      const temporaryFolder = await this.#ownTemporaryFolder();
      const caches = await (this.#caches ??= prepareCaches(
        source.home.userFolder,
        source.environment,
      ));
      git = await this.#repository.enter(source);
      policy = await policyFor(source, git, [temporaryFolder, ...caches], unkept);
      if (onUnguarded && process.platform === 'linux')
        unwatch = await watchGuards(await vitalGuards(policy, source), onUnguarded);
      const gitSettings = await git.settings([...reserved, ...policy.hidden]);
      const launch = launchOf({ invocation, temporaryFolder, gitSettings });
      const config = runtimeConfig(parts, policy, source.configuration.variables);
      outcome = await this.#wrapped({ script: launch.script, config, judge, signal }, (line) =>
        run(launch.start(line)),
      );
    } finally {
      over.abort();
      unwatch?.();
      await this.#reserved.letGo();
      evidence.remarks.push(...((await git?.leave()) ?? []));
    }
    if (signal.aborted) return outcome;
    const bases = [source.cwd, source.home.userFolder];
    const blocked = await evidence.explain(outcome, policy.hidden, bases, unkept);
    return { ...outcome, blocked };
  }

  async close(): Promise<void> {
    await Promise.all([this.#helpers.close(), this.#repository.close()]);
    if (!this.#temporaryFolder) return;
    await rm(this.#temporaryFolder, { recursive: true, force: true }).catch(() => undefined);
  }

  /**
   * sandbox-runtime guards a list of names in its own working folder by putting files there.
   * So it works in this one, and the policy guards the workspace.
   */
  get #helpersFolder(): string {
    return join(this.source().home.root, 'sandbox');
  }

  /** Only running something shows whether the kernel and its security modules allow it. */
  async #try(): Promise<Parts> {
    const { environment, configuration } = this.source();
    const parts = await findParts(environment, process.platform);
    const config = runtimeConfig(parts, NOTHING, configuration.variables);
    const signal = AbortSignal.timeout(TRIAL_TIMEOUT_MS);
    const judge = () => Promise.resolve(false);
    let said = '';
    const onOutput = (text: string) => void (said += text);
    const options = { cwd: this.#helpersFolder, environment, signal, onOutput };
    const { exitCode } = await this.#wrapped({ script: 'true', config, judge, signal }, (line) =>
      runProcess({ program: '/bin/sh', args: ['-c', line] }, options),
    );
    if (exitCode === 0) return parts;
    const remedy = process.platform === 'linux' ? ' It needs unprivileged user namespaces.' : '';
    throw new Error(`It could not start (${said.trim().slice(0, 300) || 'no answer'}).${remedy}`);
  }

  async #wrapped(
    job: {
      script: string;
      config: SandboxRuntimeConfig;
      judge: ConnectionJudge;
      signal: AbortSignal;
    },
    run: (line: string) => Promise<ProcessOutcome>,
  ): Promise<ProcessOutcome> {
    const { PATH, HOME, TMPDIR, JAVA_TOOL_OPTIONS } = this.source().environment;
    await mkdir(this.#helpersFolder, { recursive: true });
    // A relative entry would find a program that came with the project.
    const path = PATH?.split(':')
      .filter((folder) => folder.startsWith('/'))
      .join(':');
    // What a command has left running may still know the way to its proxy.
    const terms = [this.projectId, job.config.network.parentProxy];
    const { helper, isFresh } = this.#helpers.take(
      { PATH: path, HOME, TMPDIR, JAVA_TOOL_OPTIONS },
      terms,
    );
    let line: string;
    try {
      line = await untilAborted(helper.wrap(job.script, job.config, job.judge), job.signal);
    } catch (error) {
      await this.#helpers.discard(helper);
      // A cleaner of temporary folders may have taken the socket of one that had been waiting.
      if (!isFresh && !job.signal.aborted) return this.#wrapped(job, run);
      throw new Error(`The sandbox could not be set up. ${messageOf(error)}`, { cause: error });
    }
    return run(line).finally(() => this.#helpers.giveBack(helper));
  }

  /** A command may have removed it, or have put a link in its place. */
  async #ownTemporaryFolder(): Promise<string> {
    const known = this.#temporaryFolder;
    if (known && (await lstat(known).catch(() => undefined))?.isDirectory()) return known;
    const made = await mkdtemp(join(await realpath(tmpdir()), 'coppice-'));
    if (this.#temporaryFolder === known) this.#temporaryFolder = made;
    else await rm(made, { recursive: true });
    return this.#temporaryFolder ?? made;
  }
}
