import { join } from 'node:path';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { ProcessOutcome } from '../../core/tools';
import type { Environment } from '../config/home';
import { createProcessAccess } from '../processes/access';
import { shellQuoted } from '../processes/command-line';
import type { ShellCommand } from '../processes/run';
import { listenersSeenBy } from '../processes/sockets';
import { possiblePlaces } from '../secrets/places';
import { Access, type Wish } from './access';
import { Evidence } from './blocked';
import { cachesIn, cacheVariables, prepareCaches } from './caches';
import type { Credentials } from './credentials';
import type { Cover, Enclosure, Forward, MakeEnclosure } from './enclosure';
import { takenAsStaged } from './git/mounted-files';
import { NewRepositories } from './git/new-repositories';
import { SandboxedRepository, type GitAccess } from './git/repository';
import { machineOf, policyFor, type Policy, type PolicyParts, type PolicySource } from './policy';
import { Proxy } from './proxy';
import { ReservedFolders } from './reserved-folders';
import type { SandboxFolder } from './sandbox-folder';
import { SecretsLookup } from './secrets';

/** `outside` was let out of the sandbox. With `none`, that is off or cannot run. */
export type Unconfined = 'outside' | 'none';

/** One command's link to whoever runs it. */
export interface Supervision {
  signal: AbortSignal;
  /** It may change nothing but `$TMPDIR`. */
  isReadOnly?: () => boolean;
  /** What undo could not bring back, which the command may only read. */
  unkept?: () => string[];
  /** What is open to it beyond the settings. */
  granted?: () => Wish[];
  /** Before a command starts that no sandbox will hold. */
  onUnconfined?: (sandbox: Unconfined) => Promise<void>;
  /** Without it, nothing more is opened. */
  ask?: (wish: Wish, signal: AbortSignal) => Promise<boolean>;
  job?: {
    onForwards: (forwards: Forward[]) => void;
    /** It is being ended, since the sandbox no longer keeps it from that path. */
    onUnguarded: (path: Words) => void;
  };
}

interface Terms {
  source: PolicySource;
  evidence: Evidence;
  access: Access;
  credentials: Credentials;
  parts: Omit<PolicyParts, 'git'>;
  variables: Environment;
}

const TRIAL_TIMEOUT_MS = 30_000;

/** Takes each command of a workspace through the sandbox: its policy, its run and the aftermath. */
export class Confiner {
  readonly #reserved = new ReservedFolders();
  readonly #secrets = new SecretsLookup();
  readonly #repository: SandboxedRepository;
  readonly #proxy: Proxy;
  readonly #enclosure: Enclosure;
  readonly #forwards = new Map<Terms, Forward[]>();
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

  async run(command: ShellCommand, supervision: Supervision): Promise<ProcessOutcome> {
    const over = new AbortController();
    try {
      const terms = await this.#termsFor(command, supervision, over.signal);
      return await this.#run(command, supervision, terms);
    } finally {
      over.abort();
    }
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
      throw new PhrasedError(said.trim() || msg`no answer`);
  }

  async close(): Promise<void> {
    await Promise.all([this.#enclosure.close(), this.#proxy.close()]);
    await Promise.all([this.folder.remove(), this.#reserved.clear(), this.#repository.close()]);
  }

  /** What the command may read and reach, once the user has answered what its call asks for. */
  async #termsFor(
    command: ShellCommand,
    supervision: Supervision,
    over: AbortSignal,
  ): Promise<Terms> {
    const source = this.source();
    const machine = machineOf(source);
    const unkept = supervision.unkept?.() ?? [];
    const isReadOnly = supervision.isReadOnly?.() === true;
    const evidence = new Evidence(command.line, supervision.job ? 'job_start' : 'bash', isReadOnly);
    const whileRunning = AbortSignal.any([supervision.signal, over]);
    // Through the user's own servers, or signed in as the user, it could change what is theirs.
    const mayHave = ({ kind }: Wish) => !isReadOnly || kind === 'domain';
    const ask = async (wish: Wish) =>
      mayHave(wish) && (await supervision.ask?.(wish, whileRunning)) === true;
    const [{ credentials, ...secrets }, caches, forCaches] = await Promise.all([
      this.#secrets.now(source, unkept),
      isReadOnly ? [] : (this.#caches ??= prepareCaches(machine)),
      isReadOnly ? cachesIn(this.folder.temporary) : cacheVariables(machine, command, source.root),
    ]);
    const { sandbox } = source.configuration.settings;
    const access = isReadOnly
      ? await Access.of({ allowedDomains: sandbox?.allowedDomains }, [], ask, evidence)
      : await Access.of(sandbox, credentials.all, ask, evidence);
    for (const wish of supervision.granted?.() ?? []) if (mayHave(wish)) access.add(wish);
    if (command.reach) await access.open(command.reach);
    const { folder } = this;
    const disguised = await credentials.disguise(access.isOffered, folder.shown);
    const { standIns, copies } = disguised;
    const { home, environment, projectFolder } = source;
    const places = { ...possiblePlaces(home, environment, projectFolder), copies };
    const parts = { folder, caches, unkept, isReadOnly, secrets: { ...secrets, standIns, places } };
    const variables = { ...disguised.variables, ...forCaches };
    return { source, evidence, access, credentials, parts, variables };
  }

  async #run(
    command: ShellCommand,
    { job, signal }: Supervision,
    terms: Terms,
  ): Promise<ProcessOutcome> {
    const { source, evidence, access, credentials, parts } = terms;
    const needsTrust = credentials.all.some(({ host }) => access.isOffered(host));
    const admission = this.#proxy.admit(access, needsTrust);
    const onOutput: ShellCommand['onOutput'] = (text, stream) => {
      evidence.addOutput(text);
      return command.onOutput(text, stream);
    };
    const onForwards = (forwards: Forward[]) => {
      this.#forwards.set(terms, forwards);
      job?.onForwards(forwards);
    };
    const made = new NewRepositories(source, this.folder.temporary);
    let git: GitAccess | undefined;
    let aboutGit: string[];
    let policy: Policy;
    let outcome: ProcessOutcome;
    try {
      const reserved = parts.isReadOnly ? [] : await this.#reserved.hold(source);
      git = await this.#repository.enter(source, parts.secrets.standIns, parts.isReadOnly);
      policy = await policyFor(source, { ...parts, git });
      const gitSettings = [
        made.setting,
        ...(await git.settings([...reserved, ...policy.hidden, ...credentials.files])),
        ...(await takenAsStaged(credentials.trackedFiles, git.attributes, this.folder.shown)),
      ];
      outcome = await this.#enclosure.run({
        command: { ...command, onOutput },
        policy,
        localPorts: access.localPorts,
        variables: async (port) =>
          this.#completed(
            { ...terms.variables, ...made.variables, ...(await admission.variables(port)) },
            command,
            gitSettings,
          ),
        secretsNow: () => this.#coversNow(access),
        onForwards: job && onForwards,
        onUnguarded(path) {
          evidence.remarks.push(
            `The sandbox ended it, since ${String(path)} could not be guarded.`,
          );
          job?.onUnguarded(path);
        },
      });
    } finally {
      admission.revoke();
      this.#forwards.delete(terms);
      if (!parts.isReadOnly) this.#reserved.letGo();
      aboutGit = [...((await git?.leave()) ?? []), ...(await made.setApart(job !== undefined))];
    }
    const blocked = signal.aborted ? undefined : await this.#explain(outcome, terms, policy);
    const aboutHome = outcome.notice ? [outcome.notice, evidence.remedy] : [];
    return { ...outcome, blocked, notice: [...aboutGit, ...aboutHome].join(' ') || undefined };
  }

  #explain(
    outcome: ProcessOutcome,
    { source, evidence, access, credentials, parts }: Terms,
    { hidden }: Policy,
  ) {
    const forwarded = [...this.#forwards.values()].flat().map(({ outerPort }) => outerPort);
    const isClosed = (port: number) => ![...access.localPorts, ...forwarded].includes(port);
    return evidence.explain(outcome, {
      hidden: hidden.filter((path) => path !== this.folder.parent),
      masked: credentials.files,
      unkept: parts.unkept,
      bases: [source.cwd, source.home.userFolder],
      variables: credentials.variables,
      signInHosts: credentials.all
        .map(({ host }) => host)
        .filter((host) => access.lentFor(host).length === 0),
      closedPorts: async () =>
        (await listenersSeenBy('/proc/self')).map(({ port }) => port).filter(isClosed),
    });
  }

  async #coversNow(access: Access): Promise<Cover[]> {
    const { hidden, credentials } = await this.#secrets.now(this.source(), []);
    const { standIns } = await credentials.disguise(access.isOffered, this.folder.shown);
    return [...hidden.map((path) => ({ path })), ...standIns];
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
      // Chromium keeps even a headless profile among the user's settings.
      CHROME_CONFIG_HOME: temporary,
      TMPPREFIX: join(temporary, 'zsh'),
      ...(environment.XDG_RUNTIME_DIR && { XDG_RUNTIME_DIR: temporary }),
      GIT_CONFIG_PARAMETERS: list(
        ...gitSettings.map(shellQuoted),
        variables.GIT_CONFIG_PARAMETERS,
        environment.GIT_CONFIG_PARAMETERS,
      ),
      JAVA_TOOL_OPTIONS: list(
        variables.JAVA_TOOL_OPTIONS,
        `"-Djava.io.tmpdir=${temporary}"`,
        environment.JAVA_TOOL_OPTIONS,
      ),
    };
  }
}
