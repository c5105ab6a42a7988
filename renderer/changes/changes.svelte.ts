import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { ChangedFile, ChangesState, Hunk } from '../backend/contract';
import { t } from '../locale';
import { messageOf } from '../ui/format';
import { Stored } from '../ui/stored.svelte';
import { diffRows, type DiffLayout, type DiffRow } from './diff-rows';

export interface ChangeItem {
  key: string;
  path: string;
  /** Absent for a file's heading. */
  row?: DiffRow;
}

interface Diff {
  hunks: Hunk[];
  problem?: string;
  items: Partial<Record<DiffLayout, ChangeItem[]>>;
}

export const diffLayout = new Stored<DiffLayout>('diffLayout', 'unified');

/** A workspace's changes. A file's lines are fetched only once part of it is on screen. */
export class Changes {
  state = $state.raw<ChangesState>();
  readonly folded = new SvelteSet<string>();
  readonly files = $derived(this.state?.state === 'ready' ? this.state.files : []);
  readonly byPath = $derived(new Map(this.files.map((file) => [file.path, file])));
  readonly items = $derived(this.files.flatMap((file) => this.#itemsOf(file)));
  readonly #diffs = new SvelteMap<string, Diff>();
  readonly #requestedVersions = new Map<string, string>();

  constructor(
    private readonly backend: Backend,
    private readonly sessionId: string,
  ) {}

  /** Returns the way to stop. */
  follow(): () => void {
    return this.backend.subscribe(
      'changes',
      { sessionId: this.sessionId },
      ({ changes }) => {
        this.state = changes;
        for (const path of this.#requestedVersions.keys()) {
          if (this.byPath.has(path)) continue;
          this.#requestedVersions.delete(path);
          this.#diffs.delete(path);
        }
      },
      (problem) => (this.state = { state: 'failed', problem }),
    );
  }

  /** The lines that are shown stay until newer ones have come. */
  async load({ path, version, opaque }: ChangedFile): Promise<void> {
    if (opaque || this.#requestedVersions.get(path) === version) return;
    this.#requestedVersions.set(path, version);
    const diff = await this.backend.call('changes/diff', { sessionId: this.sessionId, path }).then(
      (hunks): Diff => ({ hunks, items: {} }),
      (error: unknown): Diff => ({ hunks: [], problem: messageOf(error), items: {} }),
    );
    if (this.#requestedVersions.get(path) === version) this.#diffs.set(path, diff);
  }

  toggle(path: string): void {
    if (!this.folded.delete(path)) this.folded.add(path);
  }

  toggleAll(): void {
    if (this.files.every(({ path }) => this.folded.has(path))) this.folded.clear();
    else for (const { path } of this.files) this.folded.add(path);
  }

  #itemsOf({ path, opaque }: ChangedFile): ChangeItem[] {
    const heading = { key: path, path };
    if (this.folded.has(path)) return [heading];
    const item = (row: DiffRow, index = 0) => ({ key: `${path}\0${index}`, path, row });
    const noted = (text: string) => [heading, item({ kind: 'note', text })];
    if (opaque) return noted(t.changes.opaque[opaque]);
    const diff = this.#diffs.get(path);
    if (!diff) return noted(t.common.loading);
    if (diff.hunks.length === 0) return noted(diff.problem ?? t.changes.sameLines);
    const layout = diffLayout.value;
    return (diff.items[layout] ??= [heading, ...diffRows(path, diff.hunks, layout).map(item)]);
  }
}
