// A server across its connections: its state, what it offers, its log, and when to try again.
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { JsonObject, SessionHandle } from '../../core/plugin';
import { isPhrase, msg, PhrasedError, type Words } from '../../core/text/phrase';
import { NOTHING, type Catalogue } from './catalogue';
import type { Caller, Connection } from './connection';
import { SessionExpired, SignInNeeded } from './errors';
import type { Authorizer } from './oauth';
import type { EngineAccess, Launch } from './settings';
import { clip, messageOf, problemOf } from './text';

export type ServerState = 'connecting' | 'connected' | 'retrying' | 'failed' | 'needs_sign_in';

const RETRY_SECONDS = [1, 2, 4, 8, 16, 32, 60, 60];
/** A connection lost sooner than this is a failure, or a crashing server would restart for ever. */
const STEADY_MS = 60_000;
const BETWEEN_LISTINGS_MS = 250;
const MOST_LOG_LINES = 300;
const LONGEST_LOG_LINE = 1000;

export class Server {
  state: ServerState = 'connecting';
  /** Why the server is not connected. */
  problem: Words | undefined;
  /** Outlasts a connection, so that a restart changes nothing of a request. */
  catalogue: Catalogue = NOTHING;
  readonly logLines: { at: number; text: Words }[] = [];
  readonly listeners = new Set<() => void>();
  readonly #lifetime = new AbortController();
  #connection: Connection | undefined;
  #attempt: { done: Promise<Connection>; abandon: AbortController } | undefined;
  #authorizer: Authorizer | undefined;
  #closing: Promise<unknown> = Promise.resolve();
  #listing: Promise<void> | undefined;
  #isListStale = false;
  #listedAt = 0;
  #connectedAt = 0;
  #failures = 0;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    readonly launch: Launch,
    private readonly engine: EngineAccess,
  ) {}

  /** Once it is connected, or this attempt has failed. */
  async settle(): Promise<void> {
    await this.#connected().catch(() => undefined);
  }

  /** Once the list that it is being asked for has come. */
  get listed(): Promise<void> | undefined {
    return this.#listing;
  }

  async restart(): Promise<void> {
    await this.#disconnect();
    this.#failures = 0;
    await this.settle();
  }

  /** Connects first if need be. Repeats `work` only where the server has refused it unseen. */
  async use<Result>(caller: Caller, work: (connection: Connection) => Promise<Result>) {
    const { name } = this.launch;
    const mended = new Set<unknown>();
    for (;;) {
      try {
        return await work(await this.#connected());
      } catch (error) {
        const kind = [SessionExpired, SignInNeeded].find((each) => error instanceof each);
        const goesOn =
          kind &&
          !mended.has(kind) &&
          (kind === SessionExpired || (await this.#offerSignIn(caller)));
        if (!goesOn)
          throw new PhrasedError(msg`MCP server "${name}": ${messageOf(error)}`, { cause: error });
        mended.add(kind);
      }
    }
  }

  request(method: string, params: JsonObject, caller: Caller): Promise<JsonObject> {
    return this.use(caller, (connection) => connection.request(method, params, caller));
  }

  /** Whether the user went through with it. */
  async signIn(session: SessionHandle, signal = this.#lifetime.signal): Promise<boolean> {
    const authorizer = await this.#authorizerOrThrow();
    const isDone = await authorizer.signIn(
      session,
      AbortSignal.any([signal, this.#lifetime.signal]),
    );
    if (isDone && !this.#connection) await this.restart();
    return isDone;
  }

  async signOut(): Promise<void> {
    await (await this.#authorizerOrThrow()).signOut();
    this.catalogue = NOTHING;
    await this.restart();
  }

  async close(): Promise<void> {
    this.#lifetime.abort(new PhrasedError(msg`It has been shut down.`));
    await this.#disconnect();
  }

  readonly #log = (line: Words): void => {
    const isOwn = isPhrase(line) && String(line).length <= LONGEST_LOG_LINE;
    const text = isOwn
      ? line
      : stripVTControlCharacters(clip(String(line), LONGEST_LOG_LINE)).trimEnd();
    if (this.logLines.push({ at: Date.now(), text }) > MOST_LOG_LINES) this.logLines.shift();
  };

  async #offerSignIn({ session, signal }: Caller): Promise<boolean> {
    const title = msg`Sign in to ${this.launch.name}?`;
    const text = msg`The MCP server wants a sign-in for this call. It opens in your browser.`;
    return (await session.ui.confirm({ title, text, signal })) && this.signIn(session, signal);
  }

  async #authorizerOrThrow(): Promise<Authorizer> {
    const { name, target } = this.launch;
    if (target.type === 'stdio')
      throw new PhrasedError(msg`"${name}" is a program, and has no sign-in.`);
    const { Authorizer } = await import('./oauth');
    return (this.#authorizer ??= new Authorizer(name, target, this.engine, this.#log));
  }

  async #connected(): Promise<Connection> {
    this.#lifetime.signal.throwIfAborted();
    if (!this.#attempt) {
      if (this.#connection) return this.#connection;
      const abandon = new AbortController();
      const done = this.#connect(abandon.signal).finally(() => (this.#attempt = undefined));
      this.#attempt = { done, abandon };
    }
    return this.#attempt.done;
  }

  async #connect(abandoned: AbortSignal): Promise<Connection> {
    const { launch } = this;
    clearTimeout(this.#retry);
    this.#become('connecting', this.problem);
    let connection: Connection | undefined;
    try {
      // The connection before may still hold a port or a lock.
      const [{ Connection }] = await Promise.all([import('./connection'), this.#closing]);
      const authorizer =
        launch.target.type === 'stdio' ? undefined : await this.#authorizerOrThrow();
      if (authorizer) authorizer.isSignInNeeded = false;
      abandoned.throwIfAborted();
      const opened = (connection = new Connection(launch, {
        processes: this.engine.experimental,
        fetch: authorizer?.fetch ?? ((url, init) => this.engine.host.fetch(url, init)),
        log: this.#log,
        onListChanged: () => this.#onListChanged(),
        onLost: (reason) => this.#connection === opened && this.#onLost(opened, reason),
      }));
      const listing = opened.open().then(() => opened.catalogue());
      this.catalogue = await within(listing, launch.connectMs, abandoned);
      opened.throwIfLost();
      [this.#connection, this.#connectedAt] = [opened, Date.now()];
      this.#log(msg`Connected.`);
      this.#become('connected', undefined);
      if (this.#isListStale) this.#onListChanged();
      return opened;
    } catch (error) {
      this.#discard(connection);
      if (abandoned.aborted) throw error;
      if (!this.#authorizer?.isSignInNeeded) {
        this.#fail(problemOf(error));
        throw error;
      }
      const needed = new SignInNeeded(launch.name);
      this.#become('needs_sign_in', needed.message);
      throw needed;
    }
  }

  #onLost(connection: Connection, reason: Words): void {
    this.#connection = undefined;
    this.#discard(connection);
    if (Date.now() - this.#connectedAt > STEADY_MS) this.#failures = 0;
    this.#fail(reason);
  }

  #fail(problem: Words): void {
    const seconds = RETRY_SECONDS[this.#failures++];
    this.#log(seconds ? msg`${problem} Trying again in ${seconds} s.` : problem);
    if (seconds) this.#retry = setTimeout(() => void this.settle(), seconds * 1000).unref();
    this.#become(seconds ? 'retrying' : 'failed', problem);
  }

  /** Notices that come while a list is fetched are answered with one more. */
  #onListChanged(): void {
    this.#isListStale = true;
    const connection = this.#connection;
    if (!connection || this.#listing) return;
    const pause = Math.max(0, this.#listedAt + BETWEEN_LISTINGS_MS - Date.now());
    this.#listing = delay(pause)
      .then(async () => {
        this.#isListStale = false;
        const catalogue = await connection.catalogue();
        if (this.#connection !== connection) return;
        this.catalogue = catalogue;
        this.#become(this.state, this.problem);
      })
      .catch((error: unknown) => this.#log(msg`Its new list was not read: ${problemOf(error)}`))
      .finally(() => {
        [this.#listing, this.#listedAt] = [undefined, Date.now()];
        if (this.#isListStale) this.#onListChanged();
      });
  }

  async #disconnect(): Promise<void> {
    this.#attempt?.abandon.abort();
    await this.#attempt?.done.catch(() => undefined);
    clearTimeout(this.#retry);
    this.#discard(this.#connection);
    this.#connection = undefined;
    await this.#closing;
  }

  #discard(connection: Connection | undefined): void {
    this.#closing = Promise.allSettled([this.#closing, connection?.close()]).then(() => undefined);
  }

  #become(state: ServerState, problem: Words | undefined): void {
    [this.state, this.problem] = [state, problem];
    for (const listener of this.listeners) listener();
  }
}

async function within<Result>(work: Promise<Result>, limitMs: number, abandoned: AbortSignal) {
  const done = new AbortController();
  const { signal } = done;
  const fail = (problem: Words) => () => Promise.reject(new PhrasedError(problem));
  try {
    return await Promise.race([
      work,
      delay(limitMs, undefined, { signal }).then(
        fail(msg`It did not answer within ${limitMs / 1000} s.`),
      ),
      once(abandoned, 'abort', { signal }).then(fail(msg`It was stopped while it started.`)),
    ]);
  } finally {
    done.abort();
  }
}
