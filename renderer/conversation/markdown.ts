// Markdown from a model is data: its HTML shows as text, and nothing in it is fetched.
import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { t } from '../locale';
import { escapeHtml, hasHighlighter, highlight, highlightLines } from '../ui/highlight.svelte';

const LONGEST_PARSED = 200_000;
const PIECE_LINES = 10;
const OPEN_FENCE = /^ {0,3}(```|~~~)/;
const CLOSED_FENCE = /\n {0,3}(`{3,}|~{3,})\s*$/;
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const HAS_SCHEME = /^\s*[a-z][a-z\d+-]+:(?!\d)/i;

const marked = new Marked({
  renderer: {
    html: ({ text, block }) => (block ? plain(text) : escapeHtml(text)),
    image: ({ href, text }) => link(href, escapeHtml(t.conversation.remoteImage(text || href))),
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
    link({ href, tokens }) {
      return link(href, this.parser.parseInline(tokens));
    },
    code: ({ text, lang }) => figure(languageIn(lang), highlight(text, languageIn(lang))),
  },
  // Left to itself, marked stops escaping after an inline tag such as <code> or <script>.
  tokenizer: { tag: () => undefined },
});

/**
 * HTML, still to be sanitised. A long listing, list or table comes in pieces, each like the whole
 * with only some of its lines, so that the earlier ones need not be drawn again as it grows.
 */
export type Block = string[];

/** Renders a text that may be growing. Only its last blocks are read again. */
export class MarkdownRenderer {
  #settled: { text: string; blocks: Block[] } = { text: '', blocks: [] };
  /** The full pieces of the listing that is being written. */
  #open: { source: string; block: Block } = { source: '', block: [] };
  /** The other listings, by their source. */
  #listings = new Map<string, Block>();
  #earlierListings = new Map<string, Block>();
  #isGrowing = false;
  #hasColours = false;

  render(text: string): Block[] {
    if (text.length > LONGEST_PARSED) return [[plain(text)]];
    if (hasHighlighter() && !this.#hasColours) this.#startWithColours();
    try {
      return this.#render(text);
    } catch {
      // Nested too deeply for the parser.
      return [[plain(text)]];
    } finally {
      this.#isGrowing = true;
      [this.#earlierListings, this.#listings] = [this.#listings, new Map<string, Block>()];
    }
  }

  #startWithColours(): void {
    this.#settled = { text: '', blocks: [] };
    this.#open = { source: '', block: [] };
    this.#earlierListings.clear();
    [this.#isGrowing, this.#hasColours] = [false, true];
  }

  #render(text: string): Block[] {
    if (!text.startsWith(this.#settled.text)) this.#settled = { text: '', blocks: [] };
    const settled = this.#settled;
    const rest = text.slice(settled.text.length);
    const tokens = marked.lexer(rest);
    // A definition may turn text anywhere into a link.
    const defines = Object.keys(tokens.links).length > 0;
    if (defines && settled.text) {
      this.#settled = { text: '', blocks: [] };
      return this.#render(text);
    }
    const blocks = tokens.map((token) => this.#blockOf(token));
    // What is still to come can change the last block, and join it to the one before.
    const count = tokens.slice(0, -3).findLastIndex(({ type }) => type === 'space') + 1;
    const source = tokens.slice(0, count).reduce((all, { raw }) => all + raw, '');
    if (!defines && rest.startsWith(source)) {
      const all = settled.blocks.concat(blocks.slice(0, count));
      this.#settled = { text: settled.text + source, blocks: all };
    }
    return settled.blocks.concat(blocks).filter(([first]) => first !== '');
  }

  #blockOf(any: Token): Block {
    const token = any as MarkedToken;
    if (token.type === 'code') return this.#listingOf(token);
    let pieces: Token[] = [token];
    if (token.type === 'list') pieces = piecesOf(token.items).map((items) => ({ ...token, items }));
    if (token.type === 'table') pieces = piecesOf(token.rows).map((rows) => ({ ...token, rows }));
    return pieces.map((piece) => marked.parser([piece]));
  }

  #listingOf({ raw, text, lang }: Tokens.Code): Block {
    const language = languageIn(lang);
    const lines = text.split('\n');
    const isOpen = this.#isGrowing && OPEN_FENCE.test(raw) && !CLOSED_FENCE.test(raw.slice(-200));
    const full = lines.length - 1 - ((lines.length - 1) % PIECE_LINES);
    if (isOpen && full > 0) {
      // Until their piece is full, the last lines are coloured without regard to those before.
      const last = coloured(lines.slice(full), language, '');
      return [...this.#fullPieces(lines.slice(0, full), language), ...last];
    }
    const key = `${language} ${text}`;
    const block = this.#earlierListings.get(key) ?? coloured(lines, language, '');
    this.#listings.set(key, block);
    return block;
  }

  /** Colouring goes on from the last piece, provided that it comes out the same by itself. */
  #fullPieces(lines: string[], language: string): Block {
    const source = `${language} ${lines.join('\n')}\n`;
    if (source === this.#open.source) return this.#open.block;
    const known = source.startsWith(this.#open.source) ? this.#open.block : [];
    const from = Math.max(0, known.length - 1);
    const rest = coloured(lines.slice(from * PIECE_LINES), language, '\n');
    const fits = from === 0 || rest[0] === known[from];
    const block = fits ? [...known.slice(0, from), ...rest] : coloured(lines, language, '\n');
    this.#open = { source, block };
    return block;
  }
}

function coloured(lines: string[], language: string, end: string): Block {
  return piecesOf(highlightLines(lines, language)).map((piece, index, { length }) => {
    const html = piece.join('\n') + (index < length - 1 ? '\n' : end);
    return figure(language, `<span class="lines">${html}</span>`);
  });
}

/** Returns at least one piece. */
function piecesOf<Line>(lines: Line[]): Line[][] {
  const length = Math.max(1, Math.ceil(lines.length / PIECE_LINES));
  return Array.from({ length }, (_, at) => lines.slice(at * PIECE_LINES, (at + 1) * PIECE_LINES));
}

function languageIn(info = ''): string {
  return /^[\w+#-]*/.exec(info)?.[0].toLowerCase() ?? '';
}

function figure(language: string, html: string): string {
  const bar = `<header>${language}<button>${escapeHtml(t.common.copy)}</button></header>`;
  return `<figure>${bar}<pre tabindex="0"><code>${html}</code></pre></figure>`;
}

function plain(text: string): string {
  return `<p class="plain">${escapeHtml(text.trimEnd())}</p>`;
}

/** The address is in the tooltip, since the words of a link can claim anything. */
function link(href: string, html: string): string {
  const address = escapeHtml(href);
  // The span becomes a link if it turns out to name a file of the workspace.
  if (!HAS_SCHEME.test(href)) return `<span title="${address}">${html}</span>`;
  if (!SAFE_LINK.test(href)) return html;
  return `<a href="${address}" title="${address}" target="_blank" rel="noreferrer">${html}</a>`;
}
