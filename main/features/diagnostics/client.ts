// One running server: the files that it has been shown, and what it has found in them.
import picomatch from 'picomatch';
import {
  FileChangeType,
  ResponseError,
  type ConfigurationParams,
  type DidChangeWatchedFilesRegistrationOptions,
  type InitializeResult,
  type PublishDiagnosticsParams,
  type Registration,
  type RegistrationParams,
  type ServerCapabilities,
} from 'vscode-languageserver-protocol/node';
import { Emitter } from '../../core/emitter';
import { isObject, type JsonObject } from '../../core/json';
import { slashed } from '../../platform/files/real-path';
import type { FileEvent } from '../../platform/git/watch';
import { knownKeys } from '../../platform/secrets/known-keys';
import { serves, type ServerSpec } from './catalogue';
import type { Connection } from './connection';
import type { Terms } from './launch';
import { Progress } from './progress';
import {
  findingsIn,
  fromTsserver,
  greeting,
  languageOf,
  pathOf,
  uriOf,
  type Finding,
  type TsserverDiagnostic,
} from './protocol';

export type Findings = ReadonlyMap<string, Finding[]>;

const MOST_REPORTED_FILES = 2000;
const LONGEST_ALARM = 400;
/** Files without findings are closed first. */
const MOST_OPEN = { clean: 60, all: 200 };
/** typescript-language-server pushes in stages and never says which is the last. This asks. */
const TSSERVER = 'typescript.tsserverRequest';
const CHANGES = {
  create: FileChangeType.Created,
  update: FileChangeType.Changed,
  delete: FileChangeType.Deleted,
};

export class Client {
  /** The findings have, or the alarm. */
  readonly changed = new Emitter();
  readonly progress: Progress;
  readonly #spec: ServerSpec;
  /** The one that was used last comes last. */
  readonly #documents = new Map<string, { version: number; text: string }>();
  readonly #pushed = new Map<string, Finding[]>();
  readonly #pulled = new Map<string, Finding[]>();
  readonly #watched: ((path: string) => boolean)[] = [];
  readonly #alarms = new Map<string | number, string>();
  #capabilities: ServerCapabilities = {};
  #version = 0;

  constructor(
    readonly connection: Connection,
    readonly terms: Terms,
  ) {
    this.#spec = terms.spec;
    this.progress = new Progress(terms.spec);
    const { rpc } = connection;
    rpc.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) =>
      this.#onPush(params),
    );
    rpc.onNotification('experimental/serverStatus', ({ quiescent, message }: JsonObject) => {
      this.#setAlarm('status', message);
      this.progress.onLoading(quiescent === false);
    });
    rpc.onUnhandledProgress(({ token, value }) => {
      const { kind, title, message = '' } = (value ?? {}) as Record<string, string | undefined>;
      if (kind !== 'report' && !this.#setAlarm(token, `${title}: ${message}`))
        this.progress.onWork(String(token), kind);
    });
    rpc.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
      items.map(({ section }) => this.#setting(section)),
    );
    rpc.onRequest('client/registerCapability', ({ registrations }: RegistrationParams) => {
      for (const registration of registrations) this.#register(registration);
    });
    for (const method of [
      'client/unregisterCapability',
      'window/showMessageRequest',
      'window/workDoneProgress/create',
      'workspace/diagnostic/refresh',
    ])
      rpc.onRequest(method, () => null);
  }

  async greet(signal: AbortSignal): Promise<void> {
    const { connection, terms } = this;
    const hello = greeting(this.#spec, terms.root);
    const answer = await connection.request<InitializeResult>('initialize', hello, signal);
    this.#capabilities = answer?.capabilities ?? {};
    connection.tell('initialized', {});
    const { settings } = this.#spec;
    if (settings) connection.tell('workspace/didChangeConfiguration', { settings });
    for (const path of terms.blanked) this.#open(path, '');
  }

  /** Why it may miss errors, in its own words. */
  get alarm(): string | undefined {
    return [...this.#alarms.values()][0];
  }

  /** The most recently used first. */
  get openFiles(): string[] {
    return [...this.#documents.keys()].reverse();
  }

  /** A server that does both may push what it also answers, in other words. */
  get findings(): Findings {
    const all = new Map(this.#pushed);
    for (const [path, pulled] of this.#pulled) {
      const pushed = all.get(path) ?? [];
      const isPushed = ({ line, code }: Finding) =>
        pushed.some((each) => each.line === line && each.code === code);
      all.set(path, [...pushed, ...pulled.filter((each) => !isPushed(each))]);
    }
    return all;
  }

  textOf(path: string): string | undefined {
    return this.#documents.get(path)?.text;
  }

  /** Has the server take `text` for the file's, or, without one, what is on the disk. */
  show(path: string, text: string | undefined, isNewOnDisk = false): void {
    if (this.terms.blanked.includes(path)) return;
    if (text === undefined) return this.#close(path);
    const before = this.#documents.get(path);
    this.#documents.delete(path);
    if (before?.text === text) return void this.#documents.set(path, before);

    const version = before ? this.#change(path, text) : this.#open(path, text);
    this.#documents.set(path, { version, text });
    if (!this.#isAsked) this.progress.told(path);
    const sync = this.#capabilities.textDocumentSync;
    if (!isNewOnDisk || typeof sync !== 'object' || !sync.save) return;
    const included = typeof sync.save === 'object' && sync.save.includeText && { text };
    const textDocument = { uri: uriOf(path) };
    this.connection.tell('textDocument/didSave', { textDocument, ...included });
    this.progress.saved();
  }

  tellOf(events: FileEvent[]): void {
    const changes = events
      .filter(({ path }) => serves(this.#spec, path) || this.#watched.some((is) => is(path)))
      .map(({ path, type }) => ({ uri: uriOf(path), type: CHANGES[type] }));
    if (changes.length === 0) return;
    this.connection.tell('workspace/didChangeWatchedFiles', { changes });
    if (!this.#isAsked) this.progress.told();
  }

  /** Resolves once the findings are those of what it has been shown, in `paths` at least. */
  async check(paths: string[], stop: AbortSignal): Promise<void> {
    const signal = AbortSignal.any([stop, this.connection.over]);
    await this.progress.untilLoaded(signal);
    const wasAsked = this.#isAsked;
    await this.#pull(paths, signal);
    // A server may register for being asked at any time, and then pushes no more.
    if ((await this.progress.untilCalm(signal)) || wasAsked !== this.#isAsked)
      await this.#pull(paths, signal);
  }

  /** Bounds the open files. */
  trim(kept: ReadonlySet<string>): void {
    const { findings } = this;
    const closable = this.openFiles.filter((path) => !kept.has(path));
    const clean = closable.filter((path) => !findings.has(path));
    for (const path of [...clean.slice(MOST_OPEN.clean), ...closable.slice(MOST_OPEN.all)])
      this.#close(path);
  }

  get #isTsserver(): boolean {
    return this.#capabilities.executeCommandProvider?.commands.includes(TSSERVER) === true;
  }

  get #isAsked(): boolean {
    return this.#isTsserver || Boolean(this.#capabilities.diagnosticProvider);
  }

  async #pull(paths: string[], signal: AbortSignal): Promise<void> {
    for (const path of this.#isAsked ? paths : []) {
      if (!this.#documents.has(path)) continue;
      // One file that it cannot place in a project must not cost the others their check.
      const items = await this.#diagnosticsOf(uriOf(path), signal).catch((error: unknown) => {
        if (!(error instanceof ResponseError)) throw error;
      });
      this.#keep(this.#pulled, path, items);
    }
  }

  async #diagnosticsOf(uri: string, signal: AbortSignal): Promise<unknown> {
    const { connection } = this;
    if (!this.#isTsserver) {
      const params = { textDocument: { uri } };
      const method = 'textDocument/diagnostic';
      return (await connection.request<{ items?: unknown }>(method, params, signal))?.items;
    }
    const answers = ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((name) =>
      connection.request<{ body?: TsserverDiagnostic[] }>(
        'workspace/executeCommand',
        { command: TSSERVER, arguments: [name, { file: uri }] },
        signal,
      ),
    );
    return (await Promise.all(answers)).flatMap((each) => each?.body ?? []).map(fromTsserver);
  }

  #onPush({ uri, version, diagnostics }: PublishDiagnosticsParams): void {
    const path = pathOf(uri);
    if (path === undefined || this.#isTsserver) return;
    // Some give 0 or null for no version.
    if (version && version < (this.#documents.get(path)?.version ?? 0)) return;
    this.#keep(this.#pushed, path, diagnostics);
    this.progress.reported(path);
  }

  #keep(store: Map<string, Finding[]>, path: string, diagnostics: unknown): void {
    const findings = findingsIn(diagnostics);
    const hadAny = store.delete(path);
    const isKept = store.size < MOST_REPORTED_FILES || this.#documents.has(path);
    if (findings.length > 0 && isKept) store.set(path, findings);
    if (hadAny || findings.length > 0) this.changed.emit();
  }

  #setAlarm(key: string | number, said: unknown): boolean {
    const [alarm] = this.#spec.alarm?.exec(String(said)) ?? [];
    const hadOne = this.#alarms.delete(key);
    const line = alarm && knownKeys.mask(alarm).replace(/\s+/g, ' ').trim();
    if (line) this.#alarms.set(key, line.slice(0, LONGEST_ALARM).toWellFormed());
    if (line || hadOne) this.changed.emit();
    return Boolean(line);
  }

  #open(path: string, text: string): number {
    const version = ++this.#version;
    const languageId = languageOf(this.#spec, path);
    const textDocument = { uri: uriOf(path), languageId, version, text };
    this.connection.tell('textDocument/didOpen', { textDocument });
    return version;
  }

  #change(path: string, text: string): number {
    const version = ++this.#version;
    const textDocument = { uri: uriOf(path), version };
    this.connection.tell('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
    return version;
  }

  #close(path: string): void {
    if (!this.#documents.delete(path)) return;
    this.connection.tell('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
    this.progress.forget(path);
    this.#keep(this.#pulled, path, []);
    if (!this.#spec.checksProject) this.#keep(this.#pushed, path, []);
  }

  #register({ method, registerOptions }: Registration): void {
    if (method === 'textDocument/diagnostic') {
      const diagnosticProvider = { interFileDependencies: true, workspaceDiagnostics: false };
      this.#capabilities = { ...this.#capabilities, diagnosticProvider };
      for (const path of this.#documents.keys()) this.progress.reported(path);
    }
    if (method !== 'workspace/didChangeWatchedFiles') return;
    const { watchers } = registerOptions as DidChangeWatchedFilesRegistrationOptions;
    for (const { globPattern: glob } of watchers) {
      const pattern = typeof glob === 'string' ? slashed(glob) : `**/${glob.pattern}`;
      const matches = picomatch(pattern, { dot: true });
      this.#watched.push((path) => matches(slashed(path)));
    }
  }

  #setting(section = ''): unknown {
    let value: unknown = this.#spec.settings;
    for (const key of section.split('.').filter(Boolean))
      value = isObject(value) ? value[key] : undefined;
    return value ?? null;
  }
}
