// Hunks, as the rows that draw them.
import type { Hunk, ThreadView } from '../backend/contract';
import { t } from '../locale';
import { revealHidden } from '../ui/format';
import { escapeHtml, highlightLines, languageOf } from '../ui/highlight';

export type DiffLayout = 'unified' | 'split';

export interface Line {
  sign: ' ' | '+' | '-';
  number: number;
  text: string;
  /** Colours the line when it is first drawn. */
  html: () => string;
}

export type DiffRow =
  | { kind: 'note'; text: string }
  /** This row stands before each hunk, and says how many lines were passed over. */
  | { kind: 'hunk'; index: number; text: string; firstChange: number }
  | { kind: 'line'; line: Line }
  | { kind: 'pair'; left: Line | undefined; right: Line | undefined };

/** One entry of the list of changes. */
export interface ChangeItem {
  key: string;
  path: string;
  /** A file's heading has neither a row nor a thread. */
  row?: DiffRow;
  thread?: ThreadView;
  /** Whether the thread's line is not shown. */
  isAdrift?: boolean;
}

const LONGEST_LINE = 2000;
// Lines are coloured in runs, since a comment or a string may span several.
const RUN_LINES = 200;

/** With `whole`, not even a very long line is cut. */
export function diffRows(
  path: string,
  hunks: Hunk[],
  layout: DiffLayout,
  whole = false,
): DiffRow[] {
  let next = 1;
  return hunks.flatMap((hunk, index) => {
    // A hunk that only removes names the line before it.
    const start = hunk.newLines === 0 ? hunk.newStart + 1 : hunk.newStart;
    const skipped = start - next;
    next = start + hunk.newLines;
    const gap: DiffRow[] = [
      {
        kind: 'hunk',
        index,
        text: skipped > 0 ? t.changes.unchanged(skipped) : '',
        firstChange: firstChangeOf(hunk),
      },
    ];
    const sides = { language: languageOf(path), longest: whole ? Infinity : LONGEST_LINE };
    return gap.concat(hunkRows(hunk, layout, sides));
  });
}

/** The line of the new file at which a hunk first changes something. */
export function firstChangeOf({ newStart, lines }: Hunk): number {
  return Math.max(1, newStart + lines.findIndex((line) => !line.startsWith(' ')));
}

interface SideOptions {
  language: string;
  longest: number;
}

function hunkRows(hunk: Hunk, layout: DiffLayout, options: SideOptions): DiffRow[] {
  const before = new Side(hunk.oldStart, options);
  const after = new Side(hunk.newStart, options);
  const rows: DiffRow[] = [];
  /** Removed lines that no added line stands beside yet. */
  let unpaired: Extract<DiffRow, { kind: 'pair' }>[] = [];
  let paired = 0;
  for (const signed of hunk.lines) {
    const [sign, text] = [signed[0], signed.slice(1)];
    if (sign === '\\') {
      rows.push({ kind: 'note', text: t.changes.noNewline });
      continue;
    }
    const left = sign === '+' ? undefined : before.add(sign === '-' ? '-' : ' ', text);
    const right = sign === '-' ? undefined : after.add(sign === '+' ? '+' : ' ', text);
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

/** The old or the new lines of a hunk. */
class Side {
  readonly #texts: string[] = [];
  readonly #runs: string[][] = [];

  constructor(
    private readonly start: number,
    private readonly options: SideOptions,
  ) {}

  add(sign: Line['sign'], text: string): Line {
    const index = this.#texts.push(text.replace(/\r$/, '')) - 1;
    return { sign, number: this.start + index, text, html: () => this.#html(index) };
  }

  #html(index: number): string {
    const { language, longest } = this.options;
    const run = Math.floor(index / RUN_LINES);
    this.#runs[run] ??= highlightLines(
      this.#texts
        .slice(run * RUN_LINES, (run + 1) * RUN_LINES)
        .map((text) => revealHidden(text.slice(0, longest))),
      language,
    );
    const extra = (this.#texts[index]?.length ?? 0) - longest;
    const cut = extra > 0 ? `<span class="dim">${escapeHtml(t.changes.cut(extra))}</span>` : '';
    return (this.#runs[run][index % RUN_LINES] ?? '') + cut;
  }
}
