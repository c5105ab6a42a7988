import { SvelteMap } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { LiveBlock, Row, SessionEvent, SessionState } from '../backend/contract';
import { isBusy } from '../projects/overview.svelte';
import { isOfTurn, itemsOf, liveItems, type Item } from './items';

const LIVE_OUTPUT_CHARACTERS = 16_000;

/** A request to show the find bar, with this text, at this row. */
export interface Finding {
  text?: string;
  rowId?: string;
}

/** The session that the window shows. */
export class Session {
  state = $state.raw<SessionState>();
  problem = $state<string>();
  rows = $state.raw<Row[]>([]);
  reply = $state.raw<LiveBlock[]>([]);
  /** Names the page before the rows, if there is one. */
  earlier = $state<string | null>(null);
  finding = $state.raw<Finding>();
  /** The id of the subagent whose transcript is open. */
  openSubagent = $state<string>();
  /** The output of running calls, by the id of their row. */
  readonly outputs = new SvelteMap<string, string>();
  readonly busy = $derived(this.state !== undefined && isBusy(this.state));
  /** The last row of the conversation's own, behind which only notices and the like have come. */
  readonly lastOfTurn = $derived(this.rows.findLast(isOfTurn));
  readonly #settledItems = $derived(itemsOf(this.rows));
  readonly items = $derived(this.#settledItems.concat(liveItems(this.reply)));
  /** The deltas that wait for the next frame, so that a slow window skips steps and keeps up. */
  #undrawn: LiveBlock[] = [];
  /** A finished text keeps the key that it had while it grew, and is not drawn anew. */
  readonly #inheritedKeys = new Map<string, string>();
  #replies = 0;

  constructor(
    private readonly backend: Backend,
    readonly id: string,
    /** The parent's id, if this is a subagent's transcript, which can only be read. */
    readonly parentId?: string,
  ) {}

  /** Returns the way to stop. */
  follow(): () => void {
    return this.backend.subscribe(
      'session',
      { sessionId: this.id },
      (event) => this.#apply(event),
      (problem) => (this.problem = problem),
    );
  }

  keyOf({ id }: Item): string {
    return id.startsWith('live:') ? `${id}:${this.#replies}` : (this.#inheritedKeys.get(id) ?? id);
  }

  /** A long log takes a while to read. Its end is shown meanwhile. */
  async glimpse(): Promise<void> {
    // Whatever is wrong with the session, following it will tell.
    const rows = await this.backend.call('session/glimpse', { sessionId: this.id }).catch(() => []);
    if (!this.state) this.rows = rows;
  }

  /**
   * Loads one page, and more until `isEnough` says so of the earliest. `beforeAdding` is called just
   * before the rows go in front.
   */
  async loadEarlier(beforeAdding: () => void, isEnough = (_page: Row[]) => true): Promise<void> {
    const start = this.earlier;
    const pages: Row[][] = [];
    let before = start;
    while (before !== null) {
      const page = await this.backend.call('session/page', { sessionId: this.id, before });
      if (this.earlier !== start) return;
      pages.unshift(page.rows);
      before = page.earlier;
      if (isEnough(page.rows)) break;
    }
    if (pages.length === 0) return;
    beforeAdding();
    this.rows = pages.flat().concat(this.rows);
    this.earlier = before;
  }

  #apply(event: SessionEvent): void {
    if (event.type !== 'reply_delta') this.#drawDeltas();
    switch (event.type) {
      case 'snapshot':
        [this.state, this.reply, this.problem] = [event.state, event.reply, undefined];
        [this.rows, this.earlier] = [event.page.rows, event.page.earlier];
        this.outputs.clear();
        for (const [id, text] of Object.entries(event.outputs)) this.outputs.set(id, text);
        return;
      case 'state':
        if (this.state) this.state = { ...this.state, ...event.changes };
        return;
      case 'reply_delta':
        if (this.#undrawn.push(event.block) === 1) requestAnimationFrame(() => this.#drawDeltas());
        return;
      case 'reply_end':
        this.#handOnKeys(event.rows);
        this.reply = [];
        return this.#merge(event.rows);
      case 'rows':
        return this.#merge(event.rows);
      case 'output': {
        const text = (this.outputs.get(event.rowId) ?? '') + event.text;
        this.outputs.set(event.rowId, text.slice(-LIVE_OUTPUT_CHARACTERS));
        return;
      }
      case 'unconfined': {
        const { rowId, sandbox } = event;
        this.rows = this.rows.map((row) => (row.id === rowId ? { ...row, sandbox } : row));
        return;
      }
      case 'run_end':
        return this.outputs.clear();
    }
  }

  #drawDeltas(): void {
    this.reply = this.#undrawn.splice(0).reduce(extended, this.reply);
  }

  #handOnKeys(rows: Row[]): void {
    const grown = liveItems(this.reply).filter(({ kind }) => kind === 'text');
    for (const { id } of rows.filter(({ kind }) => kind === 'text')) {
      const item = grown.shift();
      if (item) this.#inheritedKeys.set(id, this.keyOf(item));
    }
    this.#replies++;
  }

  #merge(changed: Row[]): void {
    const rows = [...this.rows];
    for (const row of changed) {
      const index = rows.findLastIndex(({ id }) => id === row.id);
      rows[index < 0 ? rows.length : index] = row;
      this.outputs.delete(row.id);
    }
    this.rows = rows;
  }
}

function extended(blocks: LiveBlock[], delta: LiveBlock): LiveBlock[] {
  const last = blocks.at(-1);
  if (last?.kind !== delta.kind || delta.kind === 'call') return [...blocks, delta];
  return blocks.with(-1, { ...last, text: last.text + delta.text });
}
