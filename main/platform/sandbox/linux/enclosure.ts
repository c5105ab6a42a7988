import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { msg, PhrasedError, wordsOf, type Words } from '../../../core/text/phrase';
import { pause } from '../../../core/timing';
import type { ProcessOutcome } from '../../../core/tools';
import type { Environment } from '../../config/home';
import { isInside } from '../../files/real-path';
import { LINGER_MS, type Confinement, type Enclosure, type MakeEnclosure } from '../enclosure';
import type { Policy } from '../policy';
import type { Proxy } from '../proxy';
import type { SandboxFolder } from '../sandbox-folder';
import { assemble } from './assembly';
import { handOver, takeDrafts, type Drafts } from './drafts';
import { ForeignSockets } from './foreign-sockets';
import { Forwarding } from './forwarding';
import { keepGuards } from './guards';
import { mountArguments, neededInRun, planMounts, RUN, type InRun, type Plan } from './mounts';
import { Namespaces } from './namespaces';
import { PROXY_PORT, WaysOut } from './passages';
import { findPrograms, type Programs } from './programs';
import { Skeletons } from './skeletons';
import { View } from './view';

interface Opened {
  namespaces: Namespaces;
  waysOut: WaysOut;
  sockets: ForeignSockets;
  inRun: InRun;
}

interface Furnished {
  view: View;
  plan: Plan;
}

const LOOK_EVERY_MS = 200;

export async function linuxEnclosures(environment: Environment): Promise<MakeEnclosure> {
  const programs = await findPrograms(environment);
  return (folder, proxy) => new LinuxEnclosure(programs, environment, folder, proxy);
}

/** Commands share the workspace's network and processes, and each has a view of the files. */
class LinuxEnclosure implements Enclosure {
  readonly #running = new Set<Confinement>();
  readonly #skeletons = new Skeletons();
  #opened: Promise<Opened> | undefined;
  #spare: Furnished | undefined;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly programs: Programs,
    private readonly environment: Environment,
    private readonly folder: SandboxFolder,
    private readonly proxy: Proxy,
  ) {}

  async run(confinement: Confinement): Promise<ProcessOutcome> {
    clearTimeout(this.#idle);
    this.#running.add(confinement);
    const { shelter } = confinement.policy;
    let drafts: Drafts | undefined;
    try {
      if (shelter?.isHomeWritable) drafts = await takeDrafts(shelter);
      return await this.#run(confinement, drafts?.folder);
    } finally {
      await drafts?.release();
      this.#running.delete(confinement);
      const opened = await this.#opened?.catch(() => undefined);
      if (opened?.namespaces.isOpen)
        await opened.waysOut.set(this.#localPorts).catch(() => undefined);
      clearTimeout(this.#idle);
      if (this.#running.size === 0)
        this.#idle = setTimeout(() => void this.close(), LINGER_MS).unref();
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle);
    const opened = this.#opened;
    this.#opened = undefined;
    await (await opened?.catch(() => undefined))?.namespaces.close();
    await this.#keep(undefined);
  }

  get #localPorts(): number[] {
    return [...this.#running].flatMap(({ localPorts }) => localPorts);
  }

  async #run(confinement: Confinement, drafts?: string): Promise<ProcessOutcome> {
    const { command } = confinement;
    const [{ opened, furnished }, variables] = await Promise.all([
      this.#viewFor(confinement.policy, drafts),
      confinement.variables(PROXY_PORT),
    ]);
    const over = new AbortController();
    const attending = this.#attend(opened, confinement, furnished, over.signal);
    try {
      const environment = { ...command.environment, ...variables };
      const outcome = await furnished.view.run({ ...command, environment });
      const notice = drafts
        ? await handOver(furnished.plan.skeletons)
        : await this.#skeletons.notice().catch(() => undefined);
      return { ...outcome, notice };
    } finally {
      over.abort();
      await attending;
      await this.#keep(furnished);
    }
  }

  /** The last command's view serves again if it has the same mounts, on the same files. */
  async #viewFor(
    policy: Policy,
    drafts?: string,
    isLastTry = false,
  ): Promise<{ opened: Opened; furnished: Furnished }> {
    const [opened, mounts] = await Promise.all([this.#ready(), planMounts(policy)]);
    let view: View | undefined;
    try {
      const plan = await this.#skeletons.plan(policy, mounts, drafts);
      const spare = this.#spare;
      if (spare?.view.isUsable && isDeepStrictEqual(spare.plan, plan)) {
        this.#spare = undefined;
        return { opened, furnished: spare };
      }
      const args = mountArguments(plan, opened.inRun, this.#blanks(policy));
      await writeFile(this.#empty, '');
      view = await View.open(opened.namespaces, args, this.folder);
      await assemble(plan.skeletons, opened.namespaces, view, this.folder);
      return { opened, furnished: { view, plan } };
    } catch (error) {
      await view?.close();
      // A file may have gone between the plan and the mount.
      if (!isLastTry) return this.#viewFor(policy, drafts, true);
      throw notSetUp(error);
    }
  }

  /** Tools stumble over settings that they cannot read, but git would commit an empty file. */
  #blanks({ root }: Policy): (path: string) => string {
    return (path) => (isInside(root, path) ? '/dev/null' : this.#empty);
  }

  get #empty(): string {
    return join(this.folder.shown, 'empty');
  }

  async #keep(furnished: Furnished | undefined): Promise<void> {
    if (furnished && !furnished.view.isUsable) return furnished.view.close();
    const former = this.#spare;
    this.#spare = furnished;
    await former?.view.close();
  }

  /** Keeps the sandbox true to a command that runs for more than a moment. */
  async #attend(
    { namespaces, sockets }: Opened,
    confinement: Confinement,
    { view, plan }: Furnished,
    over: AbortSignal,
  ): Promise<void> {
    await pause(LOOK_EVERY_MS, over);
    if (over.aborted) return;
    const onLost = (path: Words) => {
      confinement.onUnguarded(path);
      void view.close();
    };
    const { onForwards, secretsNow } = confinement;
    const blankFor = this.#blanks(confinement.policy);
    const unguard = keepGuards({ namespaces, view, plan, secretsNow, blankFor, onLost });
    const forwarding = onForwards && new Forwarding(namespaces, this.folder, view, onForwards);
    for (; !over.aborted; await pause(LOOK_EVERY_MS, over)) {
      await sockets
        .cover()
        .catch(() => sockets.cover())
        .catch(() => view.isUsable && onLost(msg`a Unix socket`));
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
      throw notSetUp(error);
    }
  }

  async #open(): Promise<Opened> {
    const { folder, environment } = this;
    const inRun = await neededInRun(environment);
    const namespaces = await Namespaces.open(this.programs);
    const named = [environment.SSH_AUTH_SOCK, environment.DOCKER_HOST?.replace('unix://', '')];
    return {
      namespaces,
      inRun,
      waysOut: new WaysOut(namespaces, folder, (socket) => void this.proxy.accept(socket)),
      sockets: new ForeignSockets(
        namespaces,
        { hidden: [RUN, folder.parent], shown: inRun.folders },
        named.flatMap((each) => each ?? []),
      ),
    };
  }
}

function notSetUp(cause: unknown): Error {
  return new PhrasedError(msg`The sandbox could not be set up. ${wordsOf(cause)}`, { cause });
}
