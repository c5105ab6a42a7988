import { untrack } from 'svelte';
import type { DeletedFile } from '../backend/contract';
import { t } from '../locale';
import type { Services } from '../ui/services';
import { OpenFile } from './open-file.svelte';
import { pathIn, tabsOf, type FileTabs, type Site } from './tabs.svelte';
import { Tree } from './tree.svelte';
import { unsavedPathsIn } from './unsaved';

export type Question =
  { about: 'file' | 'folder' | 'rename' | 'close'; path: string } | { about: 'deleted' | 'find' };

const shelves = new WeakMap<FileTabs, Map<string, OpenFile>>();

/** What the Files pane shows of one agent's folder, and what it does there. */
export class Files {
  readonly tabs: FileTabs;
  readonly tree: Tree;
  /** The dialog that is open. */
  question = $state.raw<Question>();
  /** What this pane has last deleted. */
  deleted = $state.raw<DeletedFile>();
  readonly #open: Map<string, OpenFile>;

  constructor(
    private readonly services: Pick<Services, 'backend' | 'machine'>,
    readonly site: Site,
  ) {
    this.tabs = tabsOf(services, site);
    this.tree = new Tree(services.backend, site.id, this.tabs.key);
    this.#open = shelves.get(this.tabs) ?? new Map<string, OpenFile>();
    if (shelves.has(this.tabs)) return;
    shelves.set(this.tabs, this.#open);
    // The stored tabs are those of the page that last changed them, and another may have left text.
    unsavedPathsIn(this.tabs.key).then(
      (paths) => this.tabs.include(paths),
      () => undefined,
    );
  }

  get current(): OpenFile | undefined {
    return this.tabs.current === undefined ? undefined : this.at(this.tabs.current);
  }

  at(path: string): OpenFile {
    const file =
      this.#open.get(path) ?? untrack(() => new OpenFile(this.services.backend, this.tabs, path));
    this.#open.set(path, file);
    return file;
  }

  /** Asks first if it has unsaved text. */
  async close(path: string): Promise<void> {
    const file = this.at(path);
    await file.settled();
    if (file.isUnsaved) this.question = { about: 'close', path };
    else this.drop(path);
  }

  drop(path: string): void {
    this.tabs.close(path);
    this.#open.get(path)?.forget();
    this.#open.delete(path);
  }

  async closeSaved(paths = this.tabs.paths): Promise<void> {
    await Promise.all(paths.map((path) => this.at(path).settled()));
    for (const path of paths) if (!this.at(path).isUnsaved) this.drop(path);
  }

  /** Stops at a file that cannot be saved, and shows it. */
  async saveAll(): Promise<void> {
    for (const path of this.tabs.paths)
      if (!(await this.at(path).save())) return this.tabs.open({ path });
  }

  async create(given: string, kind: 'file' | 'folder'): Promise<void> {
    const path = pathIn(this.site.cwd, given);
    await this.services.backend.call('files/create', { sessionId: this.site.id, path, kind });
    this.tree.reveal(path);
    if (kind === 'file') this.tabs.open({ path });
  }

  /** Tabs and unsaved text go along. */
  async rename(from: string, given: string): Promise<void> {
    const to = pathIn(this.site.cwd, given);
    if (to === from) return;
    const moves = this.#tabsAt(from).map(
      (path) => [this.at(path), to + path.slice(from.length)] as const,
    );
    const taken = moves.find(([, path]) => this.#open.get(path)?.isUnsaved);
    if (taken) throw new Error(t.files.unsavedThere(taken[1]));
    await Promise.all(moves.map(([file]) => file.settled()));
    await this.services.backend.call('files/rename', { sessionId: this.site.id, path: from, to });
    for (const [file, path] of moves) {
      this.#open.delete(file.path);
      this.#open.set(path, file);
      this.tabs.rename(file.path, path);
      file.moveTo(path);
    }
    this.tree.reveal(to);
  }

  /** A tab with unsaved text stays. */
  async delete(path: string): Promise<void> {
    this.deleted = await this.services.backend.call('files/delete', {
      sessionId: this.site.id,
      path,
    });
    await this.closeSaved(this.#tabsAt(path));
  }

  async restore({ id, path }: DeletedFile): Promise<void> {
    await this.services.backend.call('files/restore', { sessionId: this.site.id, id });
    if (this.deleted?.id === id) this.deleted = undefined;
    this.tree.reveal(path);
  }

  #tabsAt(path: string): string[] {
    return this.tabs.paths.filter((each) => each === path || each.startsWith(`${path}/`));
  }
}
