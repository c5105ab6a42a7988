// Which files are open in a folder. The rest of the pane is loaded when it is first shown.
import type { Backend } from '../backend/backend.svelte';
import type { FileLinks, Place } from '../ui/file-links';
import type { Services } from '../ui/services';
import { Stored } from '../ui/stored.svelte';

/** An agent, and the folder that it works in. */
export interface Site {
  id: string;
  cwd: string;
}

export class FileTabs {
  /** Where the caret is to go, until an editor has put it there. */
  wanted = $state.raw<Place>();
  /** What a key or the palette has asked of the pane, until it has done that. */
  asked = $state<'find' | 'search'>();
  readonly #stored: Stored<{ paths: string[]; current?: string }>;

  /** Any session of the folder will do for asking the engine. */
  constructor(
    readonly key: string,
    public site: Site,
  ) {
    this.#stored = new Stored(`files:${key}`, { paths: [] });
  }

  get paths(): string[] {
    return this.#stored.value.paths;
  }

  get current(): string | undefined {
    return this.#stored.value.current;
  }

  open(place: Place): void {
    const path = pathIn(this.site.cwd, place.path);
    const paths = this.paths.includes(path) ? this.paths : [...this.paths, path];
    this.#stored.value = { paths, current: path };
    this.wanted = { ...place, path };
  }

  /** Gives each a tab, behind the current one. */
  include(wanted: string[]): void {
    const paths = [...new Set([...this.paths, ...wanted])];
    if (paths.length > this.paths.length)
      this.#stored.value = { paths, current: this.current ?? paths[0] };
  }

  close(path: string): void {
    const paths = this.paths.filter((each) => each !== path);
    const next = paths[this.paths.indexOf(path)] ?? paths.at(-1);
    this.#stored.value = { paths, current: this.current === path ? next : this.current };
  }

  rename(from: string, to: string): void {
    const paths = this.paths
      .filter((each) => each !== to)
      .map((each) => (each === from ? to : each));
    this.#stored.value = { paths, current: this.current === from ? to : this.current };
  }
}

const known = new WeakMap<Backend, Map<string, FileTabs>>();

/** The agents of one folder share their tabs. A guest's are apart from the owner's in one browser. */
export function tabsOf({ backend, machine }: Pick<Services, 'backend' | 'machine'>, site: Site) {
  const key = [backend.author, machine?.id, site.cwd].join(':');
  const all = known.get(backend) ?? new Map<string, FileTabs>();
  const tabs = all.get(key) ?? new FileTabs(key, site);
  known.set(backend, all.set(key, tabs));
  tabs.site = { id: site.id, cwd: site.cwd };
  return tabs;
}

interface Agent {
  id: string;
  state: { cwd: string } | undefined;
}

/** Has paths open in the Files pane. */
export function fileLinksOf(services: Services, agent: Agent): FileLinks {
  const { backend } = services;
  return {
    // Without an answer, a path is only text.
    existing: (paths) =>
      backend.call('files/existing', { sessionId: agent.id, paths }).catch(() => []),
    open: (place) => shownTabs(services, agent)?.open(place),
  };
}

export function askOfFiles(services: Services, agent: Agent | undefined, what: FileTabs['asked']) {
  const tabs = agent && shownTabs(services, agent);
  if (!tabs) return;
  tabs.asked = what;
  // What is typed while the pane loads must not be sent as a message, or run in a terminal.
  (document.activeElement as HTMLElement | null)?.blur();
}

function shownTabs(services: Services, { id, state }: Agent): FileTabs | undefined {
  services.showPane('files');
  return state && tabsOf(services, { id, cwd: state.cwd });
}

/** One spelling for each file of the folder. A path that leads out of it stays as it is. */
export function pathIn(cwd: string, given: string): string {
  const isWindows = !cwd.startsWith('/');
  const slashed = (path: string) => (isWindows ? path.replaceAll('\\', '/') : path);
  const folded = (path: string) => (isWindows ? path.toLowerCase() : path);
  const [root, path] = [slashed(cwd).replace(/\/?$/, '/'), slashed(given)];
  const isAbsolute = path.startsWith('/') || (isWindows && /^[a-z]:/i.test(path));
  const parts: string[] = [];
  for (const part of (isAbsolute ? path : root + path).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.' && (part !== '' || parts.every((each) => each === ''))) parts.push(part);
  }
  const full = parts.join('/');
  return folded(full).startsWith(folded(root)) ? full.slice(root.length) : given;
}

export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
/** With its slash, and empty at the top. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
