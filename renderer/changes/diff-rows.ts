// Hunks, as the rows that draw them.
import type { Hunk, ThreadView } from '../backend/contract';
import { t } from '../locale';
import { revealHidden } from '../ui/format';
import { escapeHtml, hasHighlighter, highlightLines, languageOf } from '../ui/highlight.svelte';
import { changedWords, withMarks, type Range } from './changed-words';

export type DiffLayout = 'unified' | 'split';

export interface Line {
  sign: ' ' | '+' | '-';
  number: number;
  text: string;
  /** Colours the line when it is first drawn. */
  html: () => string;
}

/** Unchanged lines that are not shown, by their numbers in the old file, which edits do not shift. */
export interface Gap {
  from: number;
  /** `Infinity` while the file's length is not known. */
  to: number;
  /** Whether a hunk lies on that side. */
  hasAbove: boolean;
  hasBelow: boolean;
}

export type DiffRow =
  | { kind: 'note'; text: string }
  /** This row stands before each hunk. */
  | { kind: 'hunk'; index: number; gap?: Gap; firstChange: number }
  /** Lines are shown between this gap and the hunk with that index, if there is one. */
  | { kind: 'gap'; index: number; gap: Gap }
  | { kind: 'line'; line: Line }
  | { kind: 'pair'; left: Line | undefined; right: Line | undefined };

/** One entry of the list of changes. */
export interface ChangeItem {
  key: string;
  path: string;
  /** A file's heading has none of these three. */
  row?: DiffRow;
  isImage?: boolean;
  thread?: ThreadView;
  /** Whether the thread's line is not shown. */
  isAdrift?: boolean;
}

const LONGEST_LINE = 2000;
// Lines are coloured in runs, since a comment or a string may span several.
const RUN_LINES = 200;

/** Removed and added lines are compared so many at a time. */
const COMPARED_LINES = 20;
const CONTEXT_LINES = 3;

/** What the user has asked to see around the hunks. */
export interface Context {
  /** The whole new file, once it has been fetched. */
  lines?: string[];
  revealed: Pick<Gap, 'from' | 'to'>[];
}

/** With `whole`, not even a very long line is cut. */
export function diffRows(
  path: string,
  hunks: Hunk[],
  layout: DiffLayout,
  { whole = false, context }: { whole?: boolean; context?: Context } = {},
): DiffRow[] {
  const sides = { language: languageOf(path), longest: whole ? Infinity : LONGEST_LINE };
  /** The first line after the hunk above, in the old file, and how far the new file has moved it. */
  let [next, shift] = [1, 0];

  const unchanged = (from: number, to: number) => {
    const lines = context?.lines?.slice(from + shift - 1, to + shift) ?? [];
    const starts = { oldStart: from, newStart: from + shift };
    return hunkRows({ ...starts, lines: lines.map((text) => ` ${text}`) }, layout, sides);
  };
  const upTo = (last: number, index: number) => {
    const { from, to } = stillHidden(next, last, context?.lines ? context.revealed : []);
    if (from > to) return { above: unchanged(next, last), below: [] };
    const gap = { from, to, hasAbove: index > 0, hasBelow: index < hunks.length };
    return {
      above: unchanged(next, from - 1),
      gap,
      below: to < last ? unchanged(to + 1, last) : [],
    };
  };

  const rows = hunks.flatMap((hunk, index): DiffRow[] => {
    // An empty side names the line before it.
    const oldStart = hunk.oldStart + (hunk.oldLines === 0 ? 1 : 0);
    const { above, gap, below } = upTo(oldStart - 1, index);
    const heading = { kind: 'hunk', index, firstChange: firstChangeOf(hunk) } as const;
    const between: DiffRow[] =
      gap && below.length > 0
        ? [{ kind: 'gap', index, gap }, ...below, heading]
        : [{ ...heading, gap }];
    [next, shift] = [oldStart + hunk.oldLines, shift + hunk.newLines - hunk.oldLines];
    return above.concat(between, hunkRows(hunk, layout, sides));
  });
  const ending = hunks.at(-1)?.lines.slice(-CONTEXT_LINES);
  const mayGoOn = ending?.every((line) => line.startsWith(' '));
  if (!context || !mayGoOn) return rows;
  const { above, gap, below } = upTo((context.lines?.length ?? Infinity) - shift, hunks.length);
  return rows.concat(above, gap ? { kind: 'gap', index: hunks.length, gap } : [], below);
}

/** What is left of a stretch of lines, once those that are revealed are taken from both its ends. */
function stillHidden(from: number, to: number, revealed: Context['revealed']) {
  for (const each of revealed.toSorted((a, b) => a.from - b.from))
    if (each.from <= from && from <= each.to) from = each.to + 1;
  for (const each of revealed.toSorted((a, b) => b.to - a.to))
    if (each.from <= to && to <= each.to) to = each.from - 1;
  return { from, to };
}

/** The line of the new file at which a hunk first changes something. */
export function firstChangeOf({ newStart, lines }: Hunk): number {
  return Math.max(1, newStart + lines.findIndex((line) => !line.startsWith(' ')));
}

interface SideOptions {
  language: string;
  longest: number;
}

function hunkRows(
  hunk: Omit<Hunk, 'oldLines' | 'newLines'>,
  layout: DiffLayout,
  options: SideOptions,
): DiffRow[] {
  const before = new Side(hunk.oldStart, options);
  const after = new Side(hunk.newStart, options);
  const rows: DiffRow[] = [];
  /** Removed lines that no added line stands beside yet. */
  let unpaired: Extract<DiffRow, { kind: 'pair' }>[] = [];
  let paired = 0;
  let replacement = new Replacement(options.longest);
  for (const signed of hunk.lines) {
    const [sign, text] = [signed[0], signed.slice(1)];
    if (sign === '\\') {
      rows.push({ kind: 'note', text: t.changes.noNewline });
      continue;
    }
    const isChange = sign === '-' || sign === '+';
    if (!isChange && !replacement.isEmpty) replacement = new Replacement(options.longest);
    const words = isChange ? replacement.add(sign, text) : undefined;
    const left = sign === '+' ? undefined : before.add(sign === '-' ? '-' : ' ', text, words);
    const right = sign === '-' ? undefined : after.add(sign === '+' ? '+' : ' ', text, words);
    const line = right ?? left;
    const waiting = sign === '+' ? unpaired[paired] : undefined;
    if (layout === 'unified' && line) rows.push({ kind: 'line', line });
    else if (waiting) {
      waiting.right = right;
      paired++;
    } else {
      const pair = { kind: 'pair' as const, left, right };
      rows.push(pair);
      if (sign === '-') unpaired.push(pair);
      else [unpaired, paired] = [[], 0];
    }
  }
  return rows;
}

const asShown = (text: string, longest: number) =>
  revealHidden(text.replace(/\r$/, '').slice(0, longest));

/** Lines that were removed, and those that were added in their place. */
class Replacement {
  readonly #texts = { '-': [] as string[], '+': [] as string[] };
  readonly #compared: ReturnType<typeof changedWords>[] = [];

  constructor(private readonly longest: number) {}

  get isEmpty(): boolean {
    return this.#texts['-'].length + this.#texts['+'].length === 0;
  }

  /** Returns the way to the line's changed words, which are found only when it is drawn. */
  add(sign: '-' | '+', text: string): () => Range[] {
    const index = this.#texts[sign].push(text) - 1;
    return () =>
      this.#wordsIn(Math.floor(index / COMPARED_LINES))[sign][index % COMPARED_LINES] ?? [];
  }

  #wordsIn(part: number) {
    const shown = (texts: string[]) =>
      texts
        .slice(part * COMPARED_LINES, (part + 1) * COMPARED_LINES)
        .map((text) => asShown(text, this.longest));
    return (this.#compared[part] ??= changedWords(
      shown(this.#texts['-']),
      shown(this.#texts['+']),
    ));
  }
}

/** The old or the new lines of a hunk. */
class Side {
  readonly #texts: string[] = [];
  readonly #runs: string[][] = [];

  constructor(
    private readonly start: number,
    private readonly options: SideOptions,
  ) {}

  add(sign: Line['sign'], text: string, words?: () => Range[]): Line {
    const index = this.#texts.push(text.replace(/\r$/, '')) - 1;
    return {
      sign,
      number: this.start + index,
      text,
      html: () => this.#html(index, words?.() ?? []),
    };
  }

  #html(index: number, words: Range[]): string {
    const { language, longest } = this.options;
    const run = Math.floor(index / RUN_LINES);
    const lines =
      this.#runs[run] ??
      highlightLines(
        this.#texts
          .slice(run * RUN_LINES, (run + 1) * RUN_LINES)
          .map((text) => asShown(text, longest)),
        language,
      );
    if (hasHighlighter()) this.#runs[run] = lines;
    const extra = (this.#texts[index]?.length ?? 0) - longest;
    const cut = extra > 0 ? `<span class="dim">${escapeHtml(t.changes.cut(extra))}</span>` : '';
    return withMarks(lines[index % RUN_LINES] ?? '', words) + cut;
  }
}
