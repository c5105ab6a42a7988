// Finds the servers that a workspace's commands, jobs and terminals run.
import type { Workspace } from '../../engine/workspace/workspace';
import { heldPorts, type HeldPort } from '../../platform/processes/listeners';
import { COMMAND_MARK } from '../../platform/processes/marks';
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

export class Servers {
  /** What was printed for each port that is held, since output scrolls away. */
  #printed = new Map<number, string>();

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
    const printed = new Map(
      [...this.#printed].filter(([at]) => own.some(({ port }) => port === at)),
    );
    for (const address of outputs.flatMap((output) => addressesIn(`${output}\n`))) {
      const port = Number(new URL(address).port);
      if (!printed.has(port)) printed.set(port, address);
    }
    this.#printed = printed;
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
      .filter(({ line }) => line.some((each) => each.has(inWorktree)))
      .map(({ port }) => [port, `http://localhost:${port}`] as const);
    const mentioned = [...new Map([...nearby, ...printed])]
      .filter(([at]) => !own.some(({ port, outerPort }) => at === port || at === outerPort))
      .filter(([at]) => held?.some(({ port }) => port === at) ?? true)
      .map(([outerPort, address]) => ({ address: new URL(address).href, outerPort, isOwn: false }));
    return [...servers, ...mentioned].slice(0, MOST_SERVERS);
  }

  /** What a server prints counts for nothing here: an agent can have it print any address. */
  async #ownPorts(): Promise<OwnPort[]> {
    const { cwd, sandbox } = this.workspace();
    const [jobs, shells] = [await this.#jobs(), this.#terminals().map(({ pid }) => pid)];

    const forwarded = jobs.flatMap(({ forwards = [] }) => forwards);
    const held = await heldPorts();
    const isOurs = ({ line }: HeldPort) =>
      line.some((each) => shells.includes(each.pid) || each.has(`${COMMAND_MARK}=${cwd}`));
    const direct = (
      held?.filter(isOurs) ?? sandbox.ownPorts.map((port) => ({ host: 'localhost', port }))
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

  #jobs() {
    const { projectId, cwd } = this.workspace();
    return this.starters.jobs.runningIn(projectId, cwd);
  }

  #terminals() {
    return this.starters.terminals.runningIn(this.workspace().cwd);
  }
}
