import { join } from 'node:path';
import type { Environment } from '../config/home';
import { untilAborted } from '../core/timing';
import type { ProcessOutcome } from '../core/tools';
import { createProcessAccess } from '../processes/access';
import type { ShellCommand } from '../processes/sandbox';
import { Access, type Wish } from './access';
import { Evidence } from './blocked';
import { cacheVariables, prepareCaches } from './caches';
import { quoted, type Enclosure, type Forward, type MakeEnclosure } from './enclosure';
import { SandboxedRepository, type GitAccess } from './git/repository';
import { machineOf, policyFor, type Policy, type PolicySource } from './policy';
import { Proxy } from './proxy';
import { ReservedFolders } from './reserved-folders';
import type { SandboxFolder } from './sandbox-folder';
import { SecretsLookup } from './secrets';

/** One command's link to whoever runs it. */
export interface Supervision {
  signal: AbortSignal;
  /** What undo could not bring back, which the command may only read. */
  unkept?: () => string[];
  /** Without it, nothing more is opened. */
  ask?: (wish: Wish, signal: AbortSignal) => Promise<boolean>;
  job?: {
    onForwards: (forwards: Forward[]) => void;
    /** It is being ended, since the sandbox no longer keeps it from that path. */
    onUnguarded: (path: string) => void;
  };
}

const TRIAL_TIMEOUT_MS = 30_000;

/** Takes each command of a workspace through the sandbox: its policy, its run and the aftermath. */
export class Confiner {
  readonly #reserved = new ReservedFolders();
  readonly #secrets = new SecretsLookup();
  readonly #repository: SandboxedRepository;
  readonly #proxy: Proxy;
  readonly #enclosure: Enclosure;
  #caches: Promise<string[]> | undefined;

  constructor(
    private readonly source: () => PolicySource,
    readonly folder: SandboxFolder,
    makeEnclosure: MakeEnclosure,
  ) {
    const { home, environment } = source();
    this.#repository = new SandboxedRepository(join(home.root, 'sandbox'));
    this.#proxy = new Proxy(folder, () => ({
      environment,
      variables: source().configuration.variables,
    }));
    this.#enclosure = makeEnclosure(folder, this.#proxy);
  }

  async run(
    command: ShellCommand,
    supervision: Supervision,
    ownPorts: number[],
  ): Promise<ProcessOutcome> {
    const over = new AbortController();
    const whileRunning = AbortSignal.any([supervision.signal, over.signal]);
    const ask = async (wish: Wish) => (await supervision.ask?.(wish, whileRunning)) === true;
    const source = this.source();
    const machine = machineOf(source);
    const { folder } = this;
    const { job } = supervision;
    const unkept = supervision.unkept?.() ?? [];
    const evidence = new Evidence(command.line, job ? 'job_start' : 'bash');

    const [{ credentials, ...secrets }, caches, forCaches] = await Promise.all([
      this.#secrets.now(source, unkept),
      (this.#caches ??= prepareCaches(machine)),
      cacheVariables(machine, command, source.root),
    ]);
    const access = await Access.of(
      source.configuration.settings.sandbox,
      credentials.all,
      ask,
      evidence,
    );
    access.localPorts.push(...ownPorts.filter((port) => port >= 1024));
    if (command.reach) await access.open(command.reach);
    const isOffered = (host: string) => access.isOffered(host);
    const { standIns, variables } = await credentials.disguise(isOffered, folder.shown);

    const admission = this.#proxy.admit(
      access,
      credentials.all.some(({ host }) => isOffered(host)),
    );
    let git: GitAccess | undefined;
    let policy: Policy;
    let outcome: ProcessOutcome;
    try {
      const reserved = await this.#reserved.hold(source);
      git = await this.#repository.enter(source);
      policy = await policyFor(source, {
        git,
        folder,
        caches,
        unkept,
        secrets: { ...secrets, standIns },
      });
      const gitSettings = await git.settings([...reserved, ...policy.hidden, ...credentials.files]);
      outcome = await this.#enclosure.run({
        command: {
          ...command,
          onOutput: (text, stream) => (evidence.addOutput(text), command.onOutput(text, stream)),
        },
        policy,
        localPorts: access.localPorts,
        variables: async (proxyPort) =>
          this.#completed(
            { ...variables, ...forCaches, ...(await admission.variables(proxyPort)) },
            command,
            gitSettings,
          ),
        secretsNow: () => this.#secretPlaces(),
        onForwards: job?.onForwards,
        onUnguarded(path) {
          evidence.remarks.push(`The sandbox ended it, since ${path} could not be guarded.`);
          job?.onUnguarded(path);
        },
      });
    } finally {
      over.abort();
      admission.revoke();
      this.#reserved.letGo();
      evidence.remarks.push(...((await git?.leave()) ?? []));
    }
    if (supervision.signal.aborted) return outcome;
    const blocked = await evidence.explain(outcome, {
      hidden: policy.hidden.filter((path) => path !== folder.parent),
      unkept,
      bases: [source.cwd, source.home.userFolder],
      variables: credentials.variables,
      signInHosts: credentials.all
        .map(({ host }) => host)
        .filter((host) => access.lentFor(host).length === 0),
    });
    return { ...outcome, blocked };
  }

  /** Runs `true`, and throws what it said if that fails. */
  async try(): Promise<void> {
    const { environment, configuration } = this.source();
    const root = this.folder.temporary;
    const policy = {
      root,
      writable: [root],
      readOnly: [],
      hidden: [],
      hiddenGlobs: [],
      shown: [this.folder.shown],
      standIns: [],
    };
    const nothingMore = {
      localPorts: [],
      variables: () => Promise.resolve({}),
      secretsNow: () => Promise.resolve([]),
      onUnguarded: () => undefined,
    };
    const signal = AbortSignal.timeout(TRIAL_TIMEOUT_MS);
    const processes = createProcessAccess({
      cwd: root,
      environment,
      signal,
      // A wrong `shell.path` is reported by each command, and is no fault of the sandbox.
      shellPath: process.platform === 'win32' ? configuration.settings.shell?.path : undefined,
      confine: (command) => this.#enclosure.run({ command, policy, ...nothingMore }),
    });
    let said = '';
    const running = processes.shell('true', { onOutput: (text) => void (said += text) });
    if ((await untilAborted(running, signal)).exitCode !== 0)
      throw new Error(said.trim() || 'no answer');
  }

  async close(): Promise<void> {
    await Promise.all([this.#enclosure.close(), this.#proxy.close()]);
    await Promise.all([this.folder.remove(), this.#reserved.clear(), this.#repository.close()]);
  }

  async #secretPlaces(): Promise<string[]> {
    const { hidden, credentials } = await this.#secrets.now(this.source(), []);
    return [...hidden, ...credentials.files];
  }

  /** Adds the temporary folder and git's settings, and keeps the user's part of what is a list. */
  #completed(
    variables: Environment,
    { environment }: ShellCommand,
    gitSettings: string[],
  ): Environment {
    const { temporary } = this.folder;
    const list = (...items: (string | undefined)[]) => items.filter(Boolean).join(' ');
    return {
      ...variables,
      TMPDIR: temporary,
      TMPPREFIX: join(temporary, 'zsh'),
      ...(environment.XDG_RUNTIME_DIR && { XDG_RUNTIME_DIR: temporary }),
      GIT_CONFIG_PARAMETERS: list(...gitSettings.map(quoted), variables.GIT_CONFIG_PARAMETERS),
      JAVA_TOOL_OPTIONS: list(
        variables.JAVA_TOOL_OPTIONS,
        `"-Djava.io.tmpdir=${temporary}"`,
        environment.JAVA_TOOL_OPTIONS,
      ),
    };
  }
}
