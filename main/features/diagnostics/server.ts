// One server for one folder, over the lives of its processes. All that uses it takes turns.
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { Coalescer, untilAborted } from '../../core/timing';
import type { Workspace } from '../../engine/workspace/workspace';

import { withLimit } from '../../platform/limit';
import { serves, type ServerSpec } from './catalogue';
import { Client, type Findings } from './client';
import { Connection } from './connection';
import type { LanguageServerStatus } from './contract';
import { launch, protectionOf, termsFor, Unavailable, type Terms } from './launch';
import type { Pool, Slot } from './pool';
import { pathsToCheck, readSource, shownPath, type Change } from './sources';

const LONGEST_USE_SECONDS = 120;
const MOST_FAILURES = 3;
/** Past this, a new process learns of the changes faster. */
const MOST_EVENTS = 5000;
const MOST_OPENED_FOR_EVENTS = 30;
const MOST_DUE = 200;

export class Server {
  /** The files that an editor shows. */
  held: string[] = [];
  /** The files whose findings a new process, or nobody yet, has to bring up to date. */
  readonly due = new Set<string>();
  /** The edits that it has yet to check, oldest first. Their files count as they were before. */
  readonly unchecked = new Set<{ path: string; before: string | undefined; isLate: boolean }>();
  /** Brings all findings up to date. What goes wrong shows in the status. */
  readonly refresher = new Coalescer(0, () => this.#refresh().catch(() => undefined));
  readonly #inTurn = pLimit(1);
  readonly #events = new Map<string, Change>();
  readonly #closed = new AbortController();
  #running: { client: Client; slot: Slot } | undefined;
  #stopped: Promise<unknown> = Promise.resolve();
  #lastFindings: Findings = new Map();
  #trouble: Unavailable | undefined;
  #failures = 0;
  #uses = 0;
  #notice: Words | undefined;
  #hasNoticed = false;

  constructor(
    private readonly workspace: Workspace,
    readonly spec: ServerSpec,
    readonly root: string,
    private readonly pool: Pool,
    private readonly onChange: () => void,
  ) {}

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  get findings(): Findings {
    return this.#running?.client.findings ?? this.#lastFindings;
  }

  get status(): LanguageServerStatus {
    const { name } = this.spec;
    const folder = shownPath(this.workspace, this.root);
    const trouble = this.#trouble;
    if (trouble) return { name, folder, state: trouble.state, problem: wordsOf(trouble) };
    const state = this.#uses > 0 ? 'works' : this.isRunning ? 'ready' : 'rests';
    return { name, folder, state, problem: this.#alarm };
  }

  /** Of all that goes wrong with it, a conversation is told the first. */
  complain(notice: Words): void {
    this.#notice ??= notice;
  }

  takeNotice(): Words | undefined {
    this.#notice ??= this.#alarm;
    if (this.#hasNoticed || !this.#notice) return undefined;
    this.#hasNoticed = true;
    return this.#notice;
  }

  forgive(): void {
    this.#failures = 0;
  }

  /** It is told before it is next asked anything. */
  noteChange(change: Change): void {
    if (!this.#running || this.#events.size > MOST_EVENTS) return;
    const earlier = this.#events.get(change.path);
    const type = change.type === 'update' && earlier?.type === 'create' ? 'create' : change.type;
    this.#events.set(change.path, { ...earlier, ...change, type });
  }

  /** Starts it if need be, and brings it up to date with the disk. */
  async use<Result>(
    work: (client: Client, signal: AbortSignal) => Promise<Result>,
    stop: AbortSignal = this.#closed.signal,
  ): Promise<Result> {
    const either = AbortSignal.any([stop, this.#closed.signal]);
    this.#uses++;
    this.onChange();
    try {
      // A start that has begun goes on for the next user, also if this one stops waiting.
      const turn = withLimit(this.#inTurn, () => this.#use(work, either), either);
      return await untilAborted(turn, either);
    } finally {
      this.#uses--;
      this.onChange();
    }
  }

  /** Shows it these files as they are on the disk. */
  async open(client: Client, paths: string[], areNew = false): Promise<void> {
    const texts = await Promise.all(paths.map((path) => readSource(this.workspace, path)));
    const edits = [...this.unchecked];
    // The first is to count as the most recently used.
    for (const [index, path] of [...paths.entries()].reverse()) {
      const edit = edits.find((each) => each.path === path);
      const isNew = areNew || client.textOf(path) !== undefined;
      client.show(path, edit ? edit.before : texts[index], isNew && !edit);
    }
  }

  /** Trust that is taken away, or a sandbox that is turned on, must not wait for the next use. */
  endIfForbidden(): void {
    const terms = this.#running?.client.terms;
    if (terms && !isDeepStrictEqual(terms.protection, protectionOf(this.workspace))) this.#end();
  }

  async close(): Promise<void> {
    this.refresher.cancel();
    this.#closed.abort(new PhrasedError(msg`It was stopped.`));
    this.#end();
    await this.#inTurn(() => this.#end());
    await this.#stopped;
  }

  get #alarm(): Words | undefined {
    const alarm = this.#running?.client.alarm;
    return alarm && msg`The language server ${this.spec.name} may miss errors: ${alarm}`;
  }

  #refresh(): Promise<void> {
    return this.use(async (client, signal) => {
      const due = [...this.due].slice(-MOST_DUE);
      this.due.clear();
      await this.open(client, [...this.held, ...due]);
      await client.check(client.openFiles, signal);
    });
  }

  async #use<Result>(
    work: (client: Client, signal: AbortSignal) => Promise<Result>,
    stop: AbortSignal,
  ): Promise<Result> {
    const limit = new AbortController();
    const tooLong = new PhrasedError(msg`It did not answer within ${LONGEST_USE_SECONDS} s.`);
    const timer = setTimeout(() => limit.abort(tooLong), LONGEST_USE_SECONDS * 1000);
    let client: Client | undefined;
    try {
      this.#running?.slot.use();
      client = await this.#ready(AbortSignal.any([limit.signal, this.#closed.signal]));
      await this.#catchUp(client);
      return await work(client, AbortSignal.any([limit.signal, stop, client.connection.over]));
    } catch (error) {
      if (!client || this.#closed.signal.aborted) throw error;
      if (limit.signal.aborted && client.progress.isWorking) client.progress.abandonWork();
      else if (limit.signal.aborted) throw this.#fail(error);
      throw this.#trouble ?? error;
    } finally {
      clearTimeout(timer);
      this.#running?.client.trim(new Set(this.held));
      this.#running?.slot.release();
    }
  }

  async #ready(signal: AbortSignal): Promise<Client> {
    if (this.#trouble && this.#failures >= MOST_FAILURES) throw this.#trouble;
    let terms: Terms;
    try {
      terms = await termsFor(this.workspace, this.spec, this.root);
    } catch (error) {
      throw this.#fail(error);
    }
    const running = this.#running?.client;
    const isCurrent = isDeepStrictEqual(running?.terms, terms) && this.#events.size <= MOST_EVENTS;
    if (running && isCurrent) return running;
    this.#end();
    this.#lastFindings = new Map();
    await this.#stopped;
    this.#trouble = undefined;
    const slot = await this.pool.admit(() => this.#end(), signal);
    try {
      return await this.#start(terms, slot, signal);
    } catch (error) {
      // The end of its process has been counted already.
      throw this.#closed.signal.aborted ? error : (this.#trouble ?? this.#fail(error));
    }
  }

  async #start(terms: Terms, slot: Slot, signal: AbortSignal): Promise<Client> {
    const connection = await Connection.open((onStderr) => {
      signal.throwIfAborted();
      return launch(this.workspace, terms, onStderr);
    }).catch((error: unknown) => {
      slot.leave();
      throw error;
    });
    const client = new Client(connection, terms);
    this.#running = { client, slot };
    client.changed.on(this.onChange);
    connection.over.addEventListener('abort', () => {
      if (this.#running?.client === client) this.#fail(connection.over.reason);
    });
    this.onChange();
    await client.greet(signal);
    return client;
  }

  async #catchUp(client: Client): Promise<void> {
    const events = [...this.#events.values()];
    this.#events.clear();
    await this.open(client, client.openFiles);
    client.tellOf(events);
    // Its own watcher, if it has one, may take a while.
    const changed = pathsToCheck(events).filter((path) => serves(this.spec, path));
    await this.open(client, changed.slice(0, MOST_OPENED_FOR_EVENTS), true);
  }

  #fail(cause: unknown): Unavailable {
    const { name, install } = this.spec;
    if (cause instanceof Unavailable) this.#trouble = cause;
    else {
      this.#failures++;
      const words = msg`The language server ${name} failed: ${wordsOf(cause)}`;
      this.#trouble = new Unavailable('failed', words);
    }
    // Few people have all of those that need no entry.
    const isExpected = this.#trouble.state === 'missing' && install !== undefined;
    if (!isExpected || this.workspace.configuration.settings.languageServers?.[name])
      this.complain(wordsOf(this.#trouble));
    this.#end();
    this.#lastFindings = new Map();
    this.onChange();
    return this.#trouble;
  }

  #end(): void {
    if (!this.#running) return;
    const { client, slot } = this.#running;
    this.#running = undefined;
    this.#events.clear();
    this.#lastFindings = client.findings;
    for (const path of client.findings.keys()) this.due.add(path);
    const stopping = client.connection.stop().finally(() => slot.leave());
    this.#stopped = Promise.all([this.#stopped, stopping]);
    this.onChange();
  }
}
