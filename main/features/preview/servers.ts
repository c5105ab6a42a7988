// Finds the servers that a workspace's commands, jobs and terminals run.
import type { Workspace } from '../../engine/workspace/workspace';
import { heldPorts, type HeldPort } from '../../platform/processes/listeners';
import { COMMAND_MARK, markOf } from '../../platform/processes/marks';
import type { Jobs } from '../jobs';
import type { Terminals } from '../terminals';
import { addressesIn } from '../worktrees';
import type { PreviewServer } from './contract';

/** A port that a process of the workspace holds, and where this machine reaches it. */
interface OwnPort {
  port: number;
  host: string;
  outerPort: number;
}

export interface Starters {
  jobs: Jobs;
  terminals: Terminals;
}

const MOST_SERVERS = 20;
/** A job that is this young may not have opened its port yet. */
const STARTING_MS = 30_000;

/** The first address that was printed for each port, kept while that is held, since output scrolls away. */
class PrintedAddresses {
  #byPort = new Map<number, string>();

  over(outputs: string[], held: { port: number }[]): Map<number, string> {
    const kept = new Map([...this.#byPort].filter(([at]) => held.some(({ port }) => port === at)));
    for (const address of outputs.flatMap((output) => addressesIn(`${output}\n`))) {
      const port = Number(new URL(address).port);
      if (!kept.has(port)) kept.set(port, address);
    }
    return (this.#byPort = kept);
  }
}

export class Servers {
  readonly #printed = new PrintedAddresses();
  readonly #announced = new PrintedAddresses();

  constructor(
    private readonly workspace: () => Workspace,
    private readonly starters: Starters,
  ) {}

  /** Under the port that the server opened, or the one that it is forwarded to. */
  async at(port: number): Promise<OwnPort | undefined> {
    const own = await this.#ownPorts();
    return own.find((each) => each.port === port) ?? own.find((each) => each.outerPort === port);
  }

  /** Whether a server may be about to appear. At a port that is taken, only one in the sandbox can. */
  async areStarting(atTakenPort = false): Promise<boolean> {
    const young = (await this.#jobs()).filter(
      ({ startedAt }) => Date.now() - startedAt < STARTING_MS,
    );
    return young.some(
      ({ sandbox, forwards }) => !atTakenPort || (sandbox === 'inside' && !forwards?.length),
    );
  }

  async list(): Promise<PreviewServer[]> {
    const outputs = [
      ...(await Promise.all((await this.#jobs()).map((job) => job.opening()))),
      ...this.#terminals().map((terminal) => terminal.lastLines()),
    ];

    const [own, held] = await Promise.all([this.#ownPorts(), heldPorts()]);
    const printed = this.#printed.over(outputs, own);

    const servers = own
      .toSorted((one, other) => Number(printed.has(other.port)) - Number(printed.has(one.port)))
      .map(({ port, outerPort }) => ({
        address: new URL(printed.get(port) ?? `http://localhost:${port}`).href,
        outerPort,
        isOwn: true,
      }));
    // Such as a container's, whose port a daemon holds, or one that another vendor's agent has started.
    const inWorktree = `COPPICE_WORKTREE=${this.workspace().worktree?.path}`;
    const nearby = (held ?? [])
      .filter((port) => this.#terminalOf(port) ?? port.line.some((each) => each.has(inWorktree)))
      .map(({ port }) => [port, `http://localhost:${port}`] as const);
    const mentioned = [...new Map([...nearby, ...printed])]
      .filter(([at]) => !own.some(({ port, outerPort }) => at === port || at === outerPort))
      .filter(([at]) => held?.some(({ port }) => port === at) ?? true)
      .map(([outerPort, address]) => ({ address: new URL(address).href, outerPort, isOwn: false }));
    return [...servers, ...mentioned].slice(0, MOST_SERVERS);
  }

  /** What a server prints is never enough: an agent can have it print any address. */
  async #ownPorts(): Promise<OwnPort[]> {
    const forwarded = (await this.#jobs()).flatMap(({ forwards = [] }) => forwards);
    const held = await heldPorts();
    const direct = (
      held
        ? this.#ownAmong(held)
        : this.workspace().sandbox.ownPorts.map((port) => ({ host: 'localhost', port }))
    )
      .map(({ host, port }) => ({ host, port, outerPort: port }))
      .toSorted((one, other) => one.port - other.port);
    const all = [
      ...forwarded.map(({ port, outerPort }) => ({
        // The user's own server in the terminal keeps its number.
        port: direct.some((each) => each.port === port) ? outerPort : port,
        host: '127.0.0.1',
        outerPort,
      })),
      ...direct,
    ];
    return all.filter(({ port }, index) => all.findIndex((each) => each.port === port) === index);
  }

  #ownAmong(held: HeldPort[]): HeldPort[] {
    const { cwd, sandbox } = this.workspace();
    const inTerminals = held.filter((each) => this.#terminalOf(each));
    const outputs = inTerminals.map((each) => this.#terminalOf(each)?.lastLines() ?? '');
    const announced = this.#announced.over(outputs, inTerminals);
    const devServer = held.find(({ port }) => sandbox.ownPorts.includes(port));
    const isOwn = (each: HeldPort) => {
      const terminal = this.#terminalOf(each);
      if (!terminal) return each.line.some((one) => one.has(`${COMMAND_MARK}=${markOf(cwd)}`));
      // The user's shell also holds tunnels and debuggers, which print no web address.
      return announced.has(each.port) || terminal === (devServer && this.#terminalOf(devServer));
    };
    // Where two listeners answer at one address, a connection may go to either.
    const own = held.filter(isOwn);
    return own.filter(({ host, port }) =>
      held.every((each) => each.port !== port || each.host !== host || own.includes(each)),
    );
  }

  #terminalOf({ line }: HeldPort) {
    return this.#terminals().find(({ pid }) => line.some((each) => each.pid === pid));
  }
  #jobs() {
    const { projectId, cwd } = this.workspace();
    return this.starters.jobs.runningIn(projectId, cwd);
  }

  #terminals() {
    return this.starters.terminals.runningIn(this.workspace().cwd);
  }
}
