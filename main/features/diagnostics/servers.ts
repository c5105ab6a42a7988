// The servers of one workspace, and what they have found.
import { isDeepStrictEqual } from 'node:util';
import { Emitter, type Dispose } from '../../core/emitter';
import { distinct } from '../../core/text/phrase';
import { Coalescer } from '../../core/timing';
import type { Workspace } from '../../engine/workspace/workspace';
import { isInside } from '../../platform/files/real-path';

import { serversOf, specFor } from './catalogue';

import type { Problem, ProblemsState } from './contract';
import { rootFor } from './launch';
import type { Pool } from './pool';
import { Server } from './server';
import { findSources, onlyOpen, pathsToCheck, shownPath, type Change } from './sources';

const SETTLE_MS = 200;
const MOST_SHOWN = 2000;
const MOST_CHECKED = 500;
const MOST_FOLLOWED = 100;
const CHECKED_AT_ONCE = 25;

export class Servers {
  readonly changed = new Emitter();
  readonly #all = new Set<Server>();
  /** Those that are looked at, each for as long as somebody does. `path` is a file in an editor. */
  readonly #watchers = new Set<{ path: string | undefined }>();
  readonly #changedFiles = new Set<string>();
  readonly #refresher = new Coalescer(SETTLE_MS, () => this.#refresh().catch(() => undefined));
  readonly #stopReloads: Dispose;
  #closing: Promise<unknown> = Promise.resolve();
  #unwatch: Dispose | undefined;
  #isClosed = false;

  constructor(
    readonly workspace: Workspace,
    private readonly pool: Pool,
  ) {
    this.#stopReloads = workspace.reloaded.on(() => {
      const { specs } = serversOf(workspace);
      const outdated = this.all.filter(
        (server) => !specs.some((spec) => isDeepStrictEqual(spec, server.spec)),
      );
      for (const server of outdated) this.#drop(server);
      for (const server of this.#all) server.endIfForbidden();
      if (outdated.length > 0) this.#follow(outdated.flatMap(({ held, due }) => [...held, ...due]));
    });
  }

  get all(): Server[] {
    return [...this.#all];
  }

  /** For a real, absolute path. It starts when it is used. */
  async serverFor(path: string): Promise<Server | undefined> {
    const { workspace } = this;
    const spec = isInside(workspace.cwd, path) ? specFor(workspace, path) : undefined;
    const root = spec && (await rootFor(workspace, spec, path));
    if (!spec || !root || this.#isClosed) return undefined;
    const known = this.all.find((each) => each.spec.name === spec.name && each.root === root);
    const server = known ?? new Server(workspace, spec, root, this.pool, () => this.#onChange());
    this.#all.add(server);
    return server;
  }

  /** Of those that may be shown to a server. */
  async byServer(paths: string[]): Promise<Map<Server, string[]>> {
    const grouped = new Map<Server, string[]>();
    const served = paths.filter((path) => specFor(this.workspace, path));
    for (const path of await onlyOpen(this.workspace, served)) {
      const server = await this.serverFor(path);
      if (server) grouped.set(server, [...(grouped.get(server) ?? []), path]);
    }
    return grouped;
  }

  noteChanges(events: Change[]): void {
    for (const event of events) {
      for (const server of this.#all)
        if (isInside(server.root, event.path)) server.noteChange(event);
    }
    if (this.#watchers.size > 0) this.#follow(pathsToCheck(events));
  }

  /** Keeps the findings up to date. They are otherwise brought up to date when they are needed. */
  watch(path: string | undefined, earlier: Change[]): Dispose {
    const watcher = { path };
    this.#watchers.add(watcher);
    // Nobody has watched the files of a server that rests.
    const unwatched = this.#watchers.size > 1 ? [] : this.all.flatMap(({ due }) => [...due]);
    this.#follow([...(path ? [path] : []), ...pathsToCheck(earlier), ...unwatched]);
    this.#onChange();
    return () => {
      this.#watchers.delete(watcher);
      this.#onChange();
    };
  }

  sourcesIn(folder: string, filter: string[], signal: AbortSignal): Promise<string[]> {
    const extensions = serversOf(this.workspace).specs.flatMap((spec) => spec.extensions);
    if (extensions.length === 0) return Promise.resolve([]);
    return findSources(folder, extensions, filter, signal);
  }

  /** Checks as many as it can until the signal aborts. A server that cannot run checks none. */
  async check(paths: string[], signal: AbortSignal) {
    const checked: string[] = [];
    const grouped = await this.byServer(paths.slice(0, MOST_CHECKED));
    const checkAll = async ([server, files]: [Server, string[]]) => {
      // In turns, so that an edit need not wait for all of them.
      for (let at = 0; at < files.length; at += CHECKED_AT_ONCE) {
        const some = files.slice(at, at + CHECKED_AT_ONCE);
        await server.use(async (client, stop) => {
          await server.open(client, some);
          await client.check(some, stop);
          checked.push(...some.filter((path) => client.textOf(path) !== undefined));
        }, signal);
      }
    };
    await Promise.allSettled([...grouped].map(checkAll));
    const troubles = distinct([...grouped.keys()].flatMap(({ status }) => status.problem ?? []));
    const left = [...grouped.values()].flat().length - checked.length;
    return { checked, left: left + Math.max(0, paths.length - MOST_CHECKED), troubles };
  }

  /** By file, those with errors first, without what the read rules hide. */
  async problems(isWanted: (path: string) => boolean): Promise<Problem[]> {
    const { workspace } = this;
    const files = this.all
      .flatMap((server) => [...server.findings])
      .filter(([path]) => isInside(workspace.cwd, path) && isWanted(path));
    const open = new Set(
      await onlyOpen(
        workspace,
        files.map(([path]) => path),
      ),
    );
    const rank = ([path, findings]: (typeof files)[number]) =>
      `${findings.some(({ severity }) => severity === 'error') ? 0 : 1}${path}`;
    return files
      .filter(([path]) => open.has(path))
      .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
      .flatMap(([path, findings]) =>
        findings
          .map((finding) => ({ ...finding, path: shownPath(workspace, path) }))
          .sort((a, b) => a.line - b.line || a.column - b.column),
      );
  }

  async state(only: string | undefined): Promise<ProblemsState> {
    const problems = await this.problems((path) => path === (only ?? path));
    const omitted = problems.splice(MOST_SHOWN).length;
    return { problems, omitted, servers: this.all.map(({ status }) => status) };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#stopReloads();
    this.#refresher.cancel();
    this.#watchers.clear();
    for (const server of this.#all) this.#drop(server);
    this.#onChange();
    await this.#closing;
  }

  #drop(server: Server): void {
    this.#all.delete(server);
    this.#closing = Promise.all([this.#closing, server.close()]);
    this.#onChange();
  }

  #follow(paths: string[]): void {
    for (const path of paths) {
      if (this.#changedFiles.size < MOST_FOLLOWED && specFor(this.workspace, path))
        this.#changedFiles.add(path);
    }
    this.#refresher.request();
  }

  /** The files are watched for as long as a server runs, or somebody looks. */
  #onChange(): void {
    const { changes } = this.workspace;
    const isNeeded = this.#watchers.size > 0 || this.all.some(({ isRunning }) => isRunning);
    if (isNeeded && !this.#unwatch) {
      const stops = [
        changes.on(() => this.noteChanges([])),
        changes.files.on((events) => this.noteChanges(events)),
      ];
      this.#unwatch = () => stops.forEach((stop) => stop());
      void changes.watch();
    } else if (!isNeeded) {
      this.#unwatch?.();
      this.#unwatch = undefined;
    }
    this.changed.emit();
  }

  async #refresh(): Promise<void> {
    const changed = [...this.#changedFiles];
    this.#changedFiles.clear();
    const held = [...this.#watchers].flatMap(({ path }) => path ?? []);
    const [heldBy, changedBy] = await Promise.all([this.byServer(held), this.byServer(changed)]);
    for (const server of this.#watchers.size > 0 ? this.#all : []) {
      server.held = heldBy.get(server) ?? [];
      for (const path of changedBy.get(server) ?? []) server.due.add(path);
      // One that rests has said all that there is to say, until one of its files changes.
      if (server.isRunning || changedBy.has(server)) server.refresher.request();
    }
  }
}
