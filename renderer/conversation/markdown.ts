// Markdown from a model is data: its HTML shows as text, and nothing in it is fetched.
import DOMPurify from 'dompurify';
import { Marked, type Token } from 'marked';
import { t } from '../locale';
import { escapeHtml, highlight } from '../ui/highlight';

const LONGEST_PARSED = 200_000;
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
    code({ text, lang = '' }) {
      const language = /^[\w+#-]*/.exec(lang)?.[0].toLowerCase() ?? '';
      const bar = `<header>${language}<button>${escapeHtml(t.common.copy)}</button></header>`;
      return `<figure>${bar}<pre tabindex="0"><code>${highlight(text, language)}</code></pre></figure>`;
    },
  },
  // Left to itself, marked stops escaping after an inline tag such as <code> or <script>.
  tokenizer: { tag: () => undefined },
});

const ALLOWED = {
  ALLOWED_TAGS: (
    'a blockquote br button code del em figure h1 h2 h3 h4 h5 h6 header hr li ol p pre span ' +
    'strong table tbody td th thead tr ul'
  ).split(' '),
  ALLOWED_ATTR: ['align', 'class', 'href', 'rel', 'start', 'tabindex', 'target', 'title'],
  ALLOW_DATA_ATTR: false,
};

/** Renders a text that may be growing. Only the blocks that changed are rendered again. */
export class MarkdownRenderer {
  #known = new Map<string, string>();

  /** The HTML of each block. */
  render(text: string): string[] {
    if (text.length > LONGEST_PARSED) return [plain(text)];
    try {
      const tokens = marked.lexer(text);
      // A definition further down may turn earlier text into a link.
      const keyOf = ({ raw }: Token) => `${Object.keys(tokens.links).length} ${raw}`;
      const blocks = tokens.map((token): [string, string] => {
        const key = keyOf(token);
        return [key, this.#known.get(key) ?? DOMPurify.sanitize(marked.parser([token]), ALLOWED)];
      });
      this.#known = new Map(blocks);
      return blocks.map(([, html]) => html);
    } catch {
      // Nested too deeply for the parser.
      return [plain(text)];
    }
  }
}

function plain(text: string): string {
  return `<p class="plain">${escapeHtml(text.trimEnd())}</p>`;
}

/** The address is in the tooltip, since the words of a link can claim anything. */
function link(href: string, html: string): string {
  const address = escapeHtml(href);
  // It becomes a link if it turns out to name a file of the workspace.
  if (!HAS_SCHEME.test(href)) return `<span title="${address}">${html}</span>`;
  if (!SAFE_LINK.test(href)) return html;
  return `<a href="${address}" title="${address}" target="_blank" rel="noreferrer">${html}</a>`;
}
