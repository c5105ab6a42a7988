import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import type { Environment } from '../../config/home';
import { messageOf } from '../../core/errors';
import { pause } from '../../core/timing';
import type { ProcessOutcome } from '../../core/tools';
import type { Start } from '../../processes/sandbox';
import type { Confinement, Enclosure, MakeEnclosure } from '../enclosure';
import type { Proxy } from '../proxy';
import type { SandboxFolder } from '../sandbox-folder';
import { ForeignSockets } from './foreign-sockets';
import { Forwarding } from './forwarding';
import { keepGuards } from './guards';
import { mountArguments, neededInRun, planMounts, RUN, type Mount } from './mounts';
import { Namespaces } from './namespaces';
import { endLeftovers, endProcesses, labelArguments, processesOf } from './processes';
import { findPrograms, type Programs } from './programs';
import { systemCallFilter } from './system-calls';
import { PROXY_PORT, WaysOut } from './ways-out';

interface Opened {
  namespaces: Namespaces;
  waysOut: WaysOut;
  sockets: ForeignSockets;
  inRun: string[];
}

const IDLE_MS = 2 * 60_000;
const LOOK_EVERY_MS = 200;

export async function linuxEnclosures(environment: Environment): Promise<MakeEnclosure> {
  const programs = await findPrograms(environment);
  return (folder, proxy) => new LinuxEnclosure(programs, environment, folder, proxy);
}

/** Commands share the workspace's network and processes, and each has a view of the files. */
class LinuxEnclosure implements Enclosure {
  readonly #running = new Set<Confinement>();
  #opened: Promise<Opened> | undefined;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly programs: Programs,
    private readonly environment: Environment,
    private readonly folder: SandboxFolder,
    private readonly proxy: Proxy,
  ) {}

  async run(confinement: Confinement, start: Start): Promise<ProcessOutcome> {
    clearTimeout(this.#idle);
    this.#running.add(confinement);
    try {
      return await this.#run(confinement, start);
    } finally {
      this.#running.delete(confinement);
      const opened = await this.#opened?.catch(() => undefined);
      if (opened?.namespaces.isOpen)
        await opened.waysOut.set(this.#localPorts).catch(() => undefined);
      clearTimeout(this.#idle);
      if (this.#running.size === 0)
        this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle);
    const opened = this.#opened;
    this.#opened = undefined;
    await (await opened?.catch(() => undefined))?.namespaces.close();
  }

  get #localPorts(): number[] {
    return [...this.#running].flatMap(({ localPorts }) => localPorts);
  }

  async #run(confinement: Confinement, start: Start): Promise<ProcessOutcome> {
    const { command, policy } = confinement;
    const [opened, mounts, variables] = await Promise.all([
      this.#ready(),
      planMounts(policy),
      confinement.variables(PROXY_PORT),
    ]);
    const label = randomBytes(6).toString('hex');
    const { namespaces, inRun } = opened;
    const entering = namespaces.entering(this.programs.bwrap, [
      ...labelArguments(label),
      ...['--unshare-user', '--uid', `${process.getuid?.()}`, '--gid', `${process.getgid?.()}`],
      ...['--cap-drop', 'ALL', '--seccomp', '3', '--chdir', command.cwd],
      ...mountArguments(mounts, policy.root, inRun, this.folder.privateFile('empty')),
      ...['--', command.program, ...command.args],
    ]);
    const withFilter = ['-c', 'exec "$@" 3<"$0"', this.folder.privateFile('filter')];

    const over = new AbortController();
    const attending = this.#attend(opened, confinement, { label, mounts }, over.signal);
    try {
      const args = [...withFilter, entering.program, ...entering.args];
      const onExit = () => endLeftovers(namespaces);
      return await start({ program: '/bin/sh', args, variables, onExit });
    } finally {
      over.abort();
      await attending;
    }
  }

  /** Keeps the sandbox true to a command that runs for more than a moment. */
  async #attend(
    { namespaces, sockets }: Opened,
    confinement: Confinement,
    { label, mounts }: { label: string; mounts: Mount[] },
    over: AbortSignal,
  ): Promise<void> {
    await pause(LOOK_EVERY_MS, over);
    if (over.aborted) return;
    const onLost = (path: string) => {
      confinement.onUnguarded(path);
      void processesOf(namespaces, label).then((pids) => endProcesses(namespaces, pids));
    };
    const { onForwards, secretsNow } = confinement;
    const unguard = keepGuards({ namespaces, label, mounts, secretsNow, onLost });
    const forwarding = onForwards && new Forwarding(namespaces, this.folder, label, onForwards);
    for (; !over.aborted; await pause(LOOK_EVERY_MS, over)) {
      await sockets.cover().catch(() => namespaces.isOpen && onLost('A Unix socket'));
      // What fails now is tried again at the next look.
      await forwarding?.update().catch(() => undefined);
    }
    unguard();
    await forwarding?.close();
  }

  async #ready(): Promise<Opened> {
    const known = (this.#opened ??= this.#open());
    try {
      const opened = await known;
      if (!opened.namespaces.isOpen) {
        if (this.#opened === known) this.#opened = undefined;
        return await this.#ready();
      }
      await Promise.all([opened.waysOut.set(this.#localPorts), opened.sockets.cover()]);
      return opened;
    } catch (error) {
      if (this.#opened === known && this.#running.size === 1) await this.close();
      throw new Error(`The sandbox could not be set up. ${messageOf(error)}`, { cause: error });
    }
  }

  async #open(): Promise<Opened> {
    const { folder, environment } = this;
    const [inRun] = await Promise.all([
      neededInRun(environment),
      writeFile(folder.privateFile('filter'), systemCallFilter(process.arch)),
      writeFile(folder.privateFile('empty'), ''),
    ]);
    const namespaces = await Namespaces.open(this.programs);
    const named = [environment.SSH_AUTH_SOCK, environment.DOCKER_HOST?.replace('unix://', '')];
    return {
      namespaces,
      inRun,
      waysOut: new WaysOut(namespaces, folder, (socket) => void this.proxy.accept(socket)),
      sockets: new ForeignSockets(
        namespaces,
        [RUN, folder.parent],
        named.flatMap((each) => each ?? []),
      ),
    };
  }
}
