// Makes instructions fit their share of the window.
import type { Words } from '../../core/text/phrase';
import { textTokens } from '../../providers/tokens';

export interface Instructions {
  /** The file's path as it is shown, or the name of the setting. */
  source: Words;
  text: string;
}

const WINDOW_SHARE = 0.15;
const MOST_TOKENS = 32_000;
const CUT_MARK = '\n[Cut here to save room. Read the source if you need the rest.]';

export function instructionAllowance(contextWindow: number): number {
  return Math.min(MOST_TOKENS, Math.floor(contextWindow * WINDOW_SHARE));
}

/** Short texts stay whole, and the long ones, which `cut` names, share what is left. */
export function fitted(all: readonly Instructions[], tokens: number) {
  const texts = new Map<Instructions, string>();
  let left = tokens;
  const bySize = all.toSorted((a, b) => textTokens(a.text) - textTokens(b.text));
  for (const [index, each] of bySize.entries()) {
    const text = within(each.text, Math.floor(left / (all.length - index)));
    left -= textTokens(text);
    texts.set(each, text);
  }
  return {
    kept: all.map((each) => ({ ...each, text: texts.get(each) ?? '' })),
    cut: all.filter((each) => texts.get(each) !== each.text).map(({ source }) => source),
  };
}

export function tagged({ source, text }: Instructions): string {
  return `<instructions source=${JSON.stringify(source)}>\n${text}\n</instructions>`;
}

function within(text: string, tokens: number): string {
  if (textTokens(text) <= tokens) return text;
  const room = tokens - textTokens(CUT_MARK);
  if (room <= 0) return '';
  let start = text;
  for (let size = textTokens(start); size > room; size = textTokens(start)) {
    start = start.slice(0, Math.floor((start.length * room) / size));
  }
  // Half a rule may say the opposite of the whole.
  const lineEnd = start.lastIndexOf('\n');
  return (lineEnd > start.length / 2 ? start.slice(0, lineEnd) : start).toWellFormed() + CUT_MARK;
}
