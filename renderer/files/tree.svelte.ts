import type { Backend } from '../backend/backend.svelte';
import type { FileMark, TopicEvent } from '../backend/contract';
import { language, t } from '../locale';
import { live } from '../ui/live.svelte';
import { Stored } from '../ui/stored.svelte';
import { folderOf } from './tabs.svelte';

export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  /** A note stands for entries that cannot be shown. */
  kind: 'file' | 'folder' | 'note';
  isLink?: boolean;
}

type Entries = TopicEvent<'files/folder'>;

/** Each is a subscription, of which a guest has 200. The one that was opened first gives way. */
const MOST_UNFOLDED = 150;

const { compare } = new Intl.Collator(language, { numeric: true });
const sorted = new WeakMap<Entries, TreeRow[]>();

/** Only the folders that are unfolded are read. */
export class Tree {
  /** The path of the row that keys act on. */
  selected = $state('');
  readonly rows: TreeRow[];
  readonly #unfolded: Stored<string[]>;
  readonly #marks: Map<string, FileMark>;
  /** The folders that hold a change. */
  readonly #holders: Set<string>;

  constructor(
    private readonly backend: Backend,
    private readonly sessionId: string,
    key: string,
  ) {
    this.#unfolded = new Stored<string[]>(`files.unfolded:${key}`, []);
    this.rows = $derived(this.#rowsIn('', []));
    this.#marks = $derived(new Map(live(backend, 'files/marks', { sessionId })?.marks));
    this.#holders = $derived(
      new Set(
        [...this.#marks].flatMap(([path, mark]) => (mark === 'ignored' ? [] : foldersAbove(path))),
      ),
    );
  }

  get isLoaded(): boolean {
    return this.#entriesOf('') !== undefined;
  }

  isUnfolded(path: string): boolean {
    return this.#unfolded.value.includes(path);
  }

  toggle(path: string): void {
    if (!this.isUnfolded(path)) this.#unfold([path]);
    else this.#unfolded.value = this.#unfolded.value.filter((each) => each !== path);
  }

  foldAll(): void {
    this.#unfolded.value = [];
  }

  reveal(path: string): void {
    this.#unfold(foldersAbove(path));
    this.selected = path;
  }

  markOf({ path, kind }: TreeRow): FileMark | undefined {
    const whole = ['', ...[...foldersAbove(path), path].map((each) => `${each}/`)];
    const own = [path, ...whole].map((each) => this.#marks.get(each)).find(Boolean);
    return own ?? (kind === 'folder' && this.#holders.has(path) ? 'modified' : undefined);
  }

  /** Where a new file goes: into the selected folder, or beside the selected file. */
  get selectedFolder(): string {
    const row = this.rows.find(({ path }) => path === this.selected);
    return row?.kind === 'folder' ? `${row.path}/` : folderOf(row?.path ?? '');
  }

  #unfold(paths: string[]): void {
    const others = this.#unfolded.value.filter((each) => !paths.includes(each));
    this.#unfolded.value = [...others, ...paths].slice(-MOST_UNFOLDED);
  }

  #entriesOf(folder: string): Entries | undefined {
    return live(this.backend, 'files/folder', { sessionId: this.sessionId, path: folder || '.' });
  }

  #rowsIn(folder: string, rows: TreeRow[]): TreeRow[] {
    const entries = this.#entriesOf(folder);
    for (const row of entries ? rowsOf(folder, entries) : []) {
      rows.push(row);
      if (row.kind === 'folder' && this.isUnfolded(row.path)) this.#rowsIn(row.path, rows);
    }
    return rows;
  }
}

function rowsOf(folder: string, entries: Entries): TreeRow[] {
  const known = sorted.get(entries);
  if (known) return known;
  const [prefix, links] = [folder && `${folder}/`, new Set(entries.links)];
  const depth = prefix.split('/').length - 1;
  const of = (kind: 'file' | 'folder', names: string[]) =>
    names
      .toSorted(compare)
      .map((name) => ({ path: prefix + name, name, depth, kind, isLink: links.has(name) }));
  const rows: TreeRow[] = [...of('folder', entries.folders), ...of('file', entries.files)];
  const note = entries.problem ?? (entries.omitted > 0 && t.files.omitted(entries.omitted));
  if (note) rows.push({ path: `${prefix}/`, name: note, depth, kind: 'note' });
  sorted.set(entries, rows);
  return rows;
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
