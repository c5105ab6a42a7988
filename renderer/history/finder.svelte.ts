import type { Backend } from '../backend/backend.svelte';
import type { FindEvent } from '../backend/contract';
import type { Item } from '../conversation/items';
import type { Finding, Session } from '../conversation/session.svelte';
import { paint, rangesIn } from './highlights';
import { elementOf, reveal, rowIdsFromView, type Stage } from './stage';

interface Place {
  rowId: string;
  /** Which of the row's matches. */
  index: number;
}

const TYPING_MS = 120;
/** A longer diff draws only the lines that are in view. */
const MOST_DIFF_LINES = 80;

/** Finds a text in a conversation. The engine counts, since most rows are not here to be read. */
export class Finder {
  text = $state('');
  result = $state.raw<FindEvent>();
  readonly total = $derived(sumOf(this.result?.rows ?? []));
  #place = $state.raw<Place>();
  /** The result is that of an earlier text. */
  #isStale = true;

  constructor(
    private readonly backend: Backend,
    private readonly session: Session,
    private readonly stage: Stage,
  ) {}

  /** The current match's number, from 1. It is 0 at a row that shows no match. */
  get position(): number {
    const rows = this.result?.rows ?? [];
    const at = rows.findIndex(({ id }) => id === this.#place?.rowId);
    return at < 0 ? 0 : sumOf(rows.slice(0, at)) + (this.#place?.index ?? 0) + 1;
  }

  begin({ text, rowId }: Finding): void {
    this.text = text ?? this.text;
    if (rowId) this.#go({ rowId, index: 0 });
  }

  /** Counts the text for as long as it stays the same. Returns the way to stop. */
  follow(text: string, asked: Finding): () => void {
    this.#isStale = true;
    let stop: (() => void) | undefined;
    const take = (event: FindEvent) => this.#take(event, text === asked.text && !!asked.rowId);
    const fail = (problem: string) =>
      take({ type: 'snapshot', pattern: '(?!)', rows: [], hasMore: false, problem });
    const params = { sessionId: this.session.id, text };
    const timer = setTimeout(() => {
      if (text.trim()) stop = this.backend.subscribe('history/find', params, take, fail);
      else this.result = undefined;
    }, TYPING_MS);
    return () => {
      clearTimeout(timer);
      stop?.();
    };
  }

  /** Keeps the marks up with what is drawn. Returns the way to stop. */
  highlight(): () => void {
    const scroller = this.stage.scroller();
    const pattern = this.#pattern;
    const place = this.#place;
    if (!scroller || !pattern) return () => undefined;
    let frame = 0;
    const repaint = () => {
      frame = 0;
      paint('found', rangesIn(scroller, pattern));
      const here = place && this.#rangeAt(place);
      paint('found-here', here ? [here] : []);
    };
    const observer = new MutationObserver(() => (frame ||= requestAnimationFrame(repaint)));
    observer.observe(scroller, { childList: true, characterData: true, subtree: true });
    repaint();
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
      paint('found', []);
      paint('found-here', []);
    };
  }

  step(step: 1 | -1): void {
    if (this.#isStale || this.total === 0) return;
    const from = this.position || (step > 0 ? 0 : 1);
    let index = (from - 1 + step + this.total) % this.total;
    for (const { id, count } of this.result?.rows ?? []) {
      if (index < count) return this.#go({ rowId: id, index });
      index -= count;
    }
  }

  end(): void {
    this.result = this.#place = undefined;
  }

  /** The item in a form in which each of its matches is drawn, if it holds the current one. */
  drawable(item: Item): Item {
    if (item.kind !== 'tool' || item.id !== this.#place?.rowId) return item;
    const { outcome } = item;
    const lines =
      outcome?.view?.type === 'diff' ? outcome.view.hunks.flatMap((hunk) => hunk.lines) : [];
    if (!outcome || lines.length <= MOST_DIFF_LINES) return item;
    return { ...item, outcome: { ...outcome, view: { type: 'text', text: lines.join('\n') } } };
  }

  get #pattern(): RegExp | undefined {
    return this.result && new RegExp(this.result.pattern, 'giu');
  }

  #take(event: FindEvent, staysAtRow: boolean): void {
    const isFirst = this.#isStale;
    [this.result, this.#isStale] = [event, false];
    const { rows } = event;
    const here = rows.find(({ id }) => id === this.#place?.rowId);
    if (!isFirst && this.#place) return;
    const inView = rowIdsFromView(this.stage, this.session);
    const rowId =
      staysAtRow && this.#place
        ? this.#place.rowId
        : (here ?? rows.find(({ id }) => inView.has(id)) ?? rows.at(-1))?.id;
    if (rowId === undefined) this.#place = undefined;
    else this.#go({ rowId, index: 0 });
  }

  #go(place: Place): void {
    this.#place = place;
    const range = () => this.#rangeAt(place);
    const isWanted = () => this.#place === place;
    void reveal(this.stage, this.session, { rowId: place.rowId, range, isWanted });
  }

  #rangeAt({ rowId, index }: Place): Range | undefined {
    const [scroller, pattern] = [this.stage.scroller(), this.#pattern];
    const element = scroller && elementOf(scroller, rowId);
    const ranges = element && pattern ? rangesIn(element, pattern) : [];
    return ranges[index] ?? ranges.at(-1);
  }
}

function sumOf(rows: FindEvent['rows']): number {
  return rows.reduce((sum, { count }) => sum + count, 0);
}
