import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { ChangedFile, ChangesState, DiffScope, Hunk } from '../backend/contract';
import { t } from '../locale';
import { Comments } from '../review/comments.svelte';
import { threadItem, withThreads } from '../review/placement';
import { messageOf } from '../ui/format';
import { Stored } from '../ui/stored.svelte';
import {
  diffRows,
  firstChangeOf,
  type ChangeItem,
  type Context,
  type DiffLayout,
  type DiffRow,
} from './diff-rows';

interface Diff {
  /** The version of the file that the hunks were asked for. */
  version: string;
  hunks: Hunk[];
  /** The whole file, once more of it than the hunks is wanted. */
  lines?: string[];
  problem?: string;
  items: Partial<Record<DiffLayout, ChangeItem[]>>;
}

export const diffLayout = new Stored<DiffLayout>('diffLayout', 'unified');

const MOST_VIEWED = 1000;
const IMAGE = /\.(png|jpe?g|gif|webp|svg)$/i;
const markOf = ({ path, version }: ChangedFile) => `${path} ${version}`;
const scopeOutsideWorktrees = new Stored<DiffScope>('changeScope', 'uncommitted');

/** A workspace's changes. A file's lines are fetched only once part of it is on screen. */
export class Changes {
  state = $state.raw<Exclude<ChangesState, { state: 'no_repository' }>>();
  inRepository = $state(true);
  /** The file whose revert waits for a yes, as it was when that was asked for. */
  aboutToDelete = $state.raw<ChangedFile>();
  readonly comments: Comments;
  readonly files = $derived(this.state?.state === 'ready' ? this.state.files : []);
  readonly byPath = $derived(new Map(this.files.map((file) => [file.path, file])));
  /** Threads on files that this scope does not list come last. */
  readonly items = $derived.by(() => [
    ...this.files.flatMap((file) => {
      const [items, threads] = [this.#itemsOf(file), this.comments.byPath.get(file.path)];
      if (this.isFolded(file)) return items;
      return withRemarks(threads ? withThreads(items, threads) : items, file);
    }),
    ...this.comments.threads
      .filter(({ path }) => !this.byPath.has(path))
      .map((thread) => threadItem(thread, true)),
  ]);
  /** The names of the scopes that make sense here. */
  readonly scopes = $derived.by((): Partial<Record<DiffScope, string>> => {
    const { base, reviewedAt } = this.comments.state ?? {};
    const { review, ...always } = t.changes.scopes;
    return {
      ...(base && { base: t.changes.since(base) }),
      ...(reviewedAt && { review }),
      ...always,
    };
  });
  readonly #scope = $derived.by((): DiffScope => {
    const { value } = this.#chosenScope;
    const usual = this.comments.state?.inWorktree && this.scopes.base ? 'base' : 'uncommitted';
    const scope = this.scopes[value] ? value : usual;
    return scope === 'uncommitted' && !this.inRepository ? 'session' : scope;
  });
  readonly #knowsScopes = $derived.by(() => this.comments.state !== undefined);
  readonly #scopeInWorktree: Stored<DiffScope>;
  readonly #diffs = new SvelteMap<string, Diff>();
  readonly #requestedVersions = new Map<string, string>();
  readonly #revealed = new Map<string, Context['revealed']>();
  /** The files that the user has folded or unfolded by hand. */
  readonly #folds = new SvelteMap<string, boolean>();
  /** The version of each file that was marked as viewed. A new version is not viewed. */
  readonly #viewed: Stored<string[]>;

  constructor(
    private readonly backend: Backend,
    readonly sessionId: string,
  ) {
    this.comments = new Comments(backend, sessionId);
    this.#scopeInWorktree = new Stored<DiffScope>(`scope:${sessionId}`, 'base');
    this.#viewed = new Stored<string[]>(`viewed:${sessionId}`, []);
  }

  get scope(): DiffScope {
    return this.#scope;
  }

  set scope(scope: DiffScope) {
    // Choosing it again looks again, as after a `git init`.
    if (scope === 'uncommitted') this.inRepository = true;
    this.#chosenScope.value = scope;
  }

  /** Must be called in an effect. Returns the way to stop. */
  follow(): () => void {
    $effect(() => (this.#knowsScopes ? this.#followScope() : undefined));
    return this.comments.follow();
  }

  /** The line of the file's first change, once its diff has come. */
  firstLineOf(path: string): number | undefined {
    const hunk = this.#diffs.get(path)?.hunks[0];
    return hunk && firstChangeOf(hunk);
  }

  #followScope(): () => void {
    untrack(() => this.#forget());
    return this.backend.subscribe(
      'changes',
      this.#common,
      ({ changes }) => {
        if (changes.state === 'no_repository') this.inRepository = false;
        else this.state = changes;
        for (const path of this.#requestedVersions.keys()) {
          if (this.byPath.has(path)) continue;
          this.#requestedVersions.delete(path);
          this.#diffs.delete(path);
          this.#revealed.delete(path);
        }
      },
      (problem) => (this.state = { state: 'failed', problem }),
    );
  }

  /** The lines that are shown stay until newer ones have come. */
  async load({ path, version, opaque }: ChangedFile): Promise<void> {
    if (opaque || this.#requestedVersions.get(path) === version) return;
    this.#requestedVersions.set(path, version);
    const params = { ...this.#common, path };
    const diff = await Promise.all([
      this.backend.call('changes/diff', params),
      this.#revealed.has(path) ? this.backend.call('changes/lines', params) : undefined,
    ]).then(
      ([hunks, lines]): Diff => ({ version, hunks, lines, items: {} }),
      (error: unknown): Diff => ({ version, hunks: [], problem: messageOf(error), items: {} }),
    );
    if (this.#requestedVersions.get(path) === version) this.#diffs.set(path, diff);
  }

  get canReveal(): boolean {
    return this.backend.may('changes/lines');
  }

  /** Shows unchanged lines, which stay shown as the file changes. */
  async reveal(path: string, stretch: Context['revealed'][number]): Promise<void> {
    const diff = this.#diffs.get(path);
    if (!diff) return;
    this.#revealed.set(path, [...(this.#revealed.get(path) ?? []), stretch]);
    const lines =
      diff.lines ?? (await this.backend.call('changes/lines', { ...this.#common, path }));
    if (this.#diffs.get(path)?.hunks === diff.hunks)
      this.#diffs.set(path, { ...diff, lines, items: {} });
  }

  images(path: string) {
    return this.backend.call('changes/images', { ...this.#common, path });
  }

  /** Takes back a hunk, or the file, as it is on screen. */
  revert({ path, version }: ChangedFile, hunk?: number): Promise<void> {
    const shown = hunk === undefined ? version : (this.#diffs.get(path)?.version ?? '');
    return this.backend.call('changes/revert', { ...this.#common, path, version: shown, hunk });
  }

  isViewed(file: ChangedFile): boolean {
    return this.#viewed.value.includes(markOf(file));
  }

  /** A viewed file folds. */
  setViewed(file: ChangedFile, viewed: boolean): void {
    const others = this.#viewed.value.filter((mark) => mark !== markOf(file));
    this.#viewed.value = viewed ? [markOf(file), ...others].slice(0, MOST_VIEWED) : others;
    this.#folds.delete(file.path);
  }

  isFolded(file: ChangedFile): boolean {
    return this.#folds.get(file.path) ?? this.isViewed(file);
  }

  toggle(file: ChangedFile): void {
    this.#folds.set(file.path, !this.isFolded(file));
  }

  toggleAll(): void {
    const fold = !this.files.every((file) => this.isFolded(file));
    for (const { path } of this.files) this.#folds.set(path, fold);
  }

  get #chosenScope(): Stored<DiffScope> {
    return this.comments.state?.inWorktree ? this.#scopeInWorktree : scopeOutsideWorktrees;
  }

  get #common() {
    return { sessionId: this.sessionId, scope: this.scope };
  }

  #forget(): void {
    this.state = undefined;
    this.#diffs.clear();
    this.#revealed.clear();
    this.#requestedVersions.clear();
  }

  #itemsOf(file: ChangedFile): ChangeItem[] {
    const { path, opaque } = file;
    const heading = { key: path, path };
    if (this.isFolded(file)) return [heading];
    // A gap keeps its key as it shrinks, and so its button keeps the keyboard.
    const item = (row: DiffRow, index = 0) => ({
      key: `${path}\0${'gap' in row && row.gap ? `gap ${row.index}` : index}`,
      path,
      row,
    });
    if (opaque === 'permissions') return [heading];
    const hasImage = IMAGE.test(path) && (!opaque || opaque === 'binary' || opaque === 'huge');
    const top = hasImage ? [heading, { key: `${path}\0image`, path, isImage: true }] : [heading];
    const noted = (text: string) => [...top, item({ kind: 'note', text })];
    if (opaque) return hasImage ? top : noted(t.changes.opaque[opaque]);
    const diff = this.#diffs.get(path);
    if (!diff) return noted(t.common.loading);
    if (diff.hunks.length === 0) return noted(diff.problem ?? t.changes.sameLines);
    const layout = diffLayout.value;
    const context = this.canReveal
      ? { lines: diff.lines, revealed: this.#revealed.get(path) ?? [] }
      : undefined;
    return (diff.items[layout] ??= [
      ...top,
      ...diffRows(path, diff.hunks, layout, { context }).map(item),
    ]);
  }
}

/** Remarks go under the heading, which leaves its room to the file's name. */
function withRemarks(items: ChangeItem[], { path, permissions, doubtful }: ChangedFile) {
  const remarks = [
    permissions && t.restore.permissions(permissions),
    doubtful && t.restore.doubtful,
  ];
  const text = remarks.filter(Boolean).join(' · ');
  const note: ChangeItem = { key: `${path}\0remarks`, path, row: { kind: 'note', text } };
  return text ? [...items.slice(0, 1), note, ...items.slice(1)] : items;
}
