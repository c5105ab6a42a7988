// The calls of the `browser` tool: under which rules each falls, and what its approval opens.
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { SessionHandle } from '../../core/session-handle';
import { pause } from '../../core/timing';
import type { ToolContext, ToolResult } from '../../core/tools';
import type { Judgement } from '../../engine/permissions/call-facts';
import type { Session } from '../../engine/session/session';
import { perform } from './actions';
import { endpointOf, hostOf, isLocal, parseAddress, type Endpoint } from './addresses';
import { RULING_TOOL } from './reach';
import { isDeserted, nothingAt, type Site } from './site';
import type { Tab } from './tab';
import { summaryOf, type BrowserArgs } from './tool';

/** Where a call leads. It runs on what was judged, whatever has changed since. */
interface Destination {
  url?: URL;
  judgement: Judgement;
  /** A host that the call has to be allowed for. */
  foreign?: { host: string; isPrivate: boolean };
}

/** These can change what the app holds, which plan mode does not allow. */
const OPERATING = ['click', 'type', 'press', 'select'];
const PORT_WAIT_MS = { longest: 10_000, every: 100 };

export class BrowserCalls {
  readonly #judged = new Map<string, Destination>();
  /** How far each session has been told of each page's log. */
  readonly #told = new WeakMap<Session, { tab: Tab; upTo: number }>();

  constructor(private readonly pageOf: (session: Session) => { site: Site; tab: Tab }) {}

  async judge(args: BrowserArgs, session: Session, context: ToolContext): Promise<Judgement> {
    return (await this.#destinationOf(args, session, context)).judgement;
  }

  /** Which no mode and no wide rule allows. */
  privateHostOf({ id }: SessionHandle, callId: string): string | undefined {
    const { foreign } = this.#judged.get(id + callId) ?? {};
    return foreign?.isPrivate ? foreign.host : undefined;
  }

  forget({ id }: SessionHandle, callId: string): void {
    this.#judged.delete(id + callId);
  }

  async run(args: BrowserArgs, session: Session, context: ToolContext): Promise<ToolResult> {
    const { url, foreign } = await this.#destinationOf(args, session, context);
    const { site, tab } = this.pageOf(session);
    if (foreign) site.reach.grant(foreign.host, foreign.isPrivate);
    if (url?.protocol === 'file:') await site.files.grant(url);
    const known = this.#told.get(session);
    const told = known?.tab === tab ? known : { tab, upTo: 0 };
    this.#told.set(session, told);
    return tab.act(summaryOf(args), () => {
      // Another agent may have had its turn meanwhile.
      site.driver = session;
      return perform({ ...args, url: url?.href }, { site, tab, told, ...context });
    });
  }

  async #destinationOf(args: BrowserArgs, session: Session, context: ToolContext) {
    const key = session.id + context.callId;
    const destination = this.#judged.get(key) ?? (await this.#find(args, session, context));
    this.#judged.set(key, destination);
    return destination;
  }

  async #find(
    args: BrowserArgs,
    session: Session,
    { files, signal }: ToolContext,
  ): Promise<Destination> {
    const { action } = args;
    if (action !== 'open' && action !== 'reach') {
      const isRefused = OPERATING.includes(action) && session.handle.info().mode === 'plan';
      return { judgement: { kind: isRefused ? 'other' : 'read' } };
    }
    const { site, tab } = this.pageOf(session);
    if (action === 'reach' && !args.url) throw new Error('reach needs the host, as "url".');
    const given = args.url || (await firstServer(site, signal));
    const isFile = (await files.stat(given).catch(() => undefined))?.kind === 'file';
    const url = isFile ? pathToFileURL(files.resolve(given)) : parseAddress(given, tab.state.url);
    if (url.protocol === 'file:')
      return { url, judgement: { kind: 'read', paths: [fileURLToPath(url)] } };

    const to = endpointOf(url);
    const host = hostOf(to);
    if (await becomesOwn(site, to, signal))
      return { url, judgement: { kind: 'read', subject: host } };
    if (await isDeserted(to))
      throw new Error(`${String(nothingAt(host))} ${await serversOf(site)}`);
    const ruled = { permissionsAs: RULING_TOOL, subject: host };
    if ((await site.reach.judge(to)).decision === 'allow')
      return { url, judgement: { ...ruled, kind: 'read' } };
    return { url, judgement: ruled, foreign: { host, isPrivate: site.reach.isPrivate(to) } };
  }
}

/** A job says that it listens a moment before it does, or before its port is forwarded. */
async function becomesOwn(site: Site, to: Endpoint, signal: AbortSignal): Promise<boolean> {
  if (!isLocal(to)) return false;
  const isTaken = process.platform === 'linux' && !(await isDeserted(to));
  return awaited(
    () => site.isOwn(to),
    () => site.servers.areStarting(isTaken),
    signal,
  );
}

async function firstServer(site: Site, signal: AbortSignal): Promise<string> {
  const first = async () => (await site.servers.list()).find(({ isOwn }) => isOwn)?.address;
  const address = await awaited(first, () => site.servers.areStarting(), signal);
  if (!address) throw new Error(`open needs a "url". ${await serversOf(site)}`);
  return address;
}

async function awaited<Found>(
  look: () => Promise<Found>,
  mayCome: () => Promise<boolean>,
  signal: AbortSignal,
): Promise<Found> {
  const deadline = performance.now() + PORT_WAIT_MS.longest;
  for (; ; await pause(PORT_WAIT_MS.every, signal)) {
    signal.throwIfAborted();
    // In this order, so that what comes between the two is not missed.
    const isLast = performance.now() > deadline || !(await mayCome());
    const found = await look();
    if (found || isLast) return found;
  }
}

async function serversOf({ servers }: Site): Promise<string> {
  const own = (await servers.list()).filter(({ isOwn }) => isOwn);
  return own.length > 0
    ? `This workspace's servers: ${own.map(({ address }) => address).join(', ')}.`
    : 'This workspace runs no server. Start one with job_start.';
}
