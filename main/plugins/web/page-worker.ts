import { tables } from '@joplin/turndown-plugin-gfm';
import Turndown from 'turndown';

interface Node {
  nodeName: string;
  textContent: string | null;
  parentNode: Node | null;
  childNodes: ArrayLike<Node>;
}

interface Element extends Node {
  getAttribute(name: string): string | null;
  hasAttribute(name: string): boolean;
}

const CLUTTER = /^(script|style|noscript|template|svg|canvas|iframe|nav|button|select|title)$/i;

/** With `isPlain`, only the words: for a page that could not be converted. */
export default function markdownOf({
  html,
  url,
  isPlain,
}: {
  html: string;
  url: string;
  isPlain: boolean;
}): string {
  if (isPlain)
    return html
      .replace(/<[^<>]*>/g, ' ')
      .replace(/\s+/g, ' ')
      .trim();
  const converter = new Turndown({
    headingStyle: 'atx',
    codeBlockStyle: 'fenced',
    bulletListMarker: '-',
  });
  // A model reads past stray stars, and must copy names such as a_b_c as they are.
  converter.escape = (text) => text;
  converter.use(tables);
  const given = /<base\s[^<>]{0,200}?href=["']?([^"'\s<>]+)/i.exec(html)?.[1] ?? '';
  const base = URL.canParse(given, url) ? new URL(given, url).href : url;
  converter.addRule('link', {
    filter: 'a',
    replacement(content, node) {
      const target = (node as Element).getAttribute('href') ?? '#';
      const isUseful = !/^(#|javascript:|data:)/i.test(target) && URL.canParse(target, base);
      return isUseful && content.trim()
        ? `[${content.trim()}](${new URL(target, base).href})`
        : content;
    },
  });
  converter.addRule('image', {
    filter: 'img',
    replacement: (_content, node) => (node as Element).getAttribute('alt') ?? '',
  });
  converter.addRule('code', {
    filter: 'pre',
    replacement(_content, node) {
      const code = linesIn(node).trimEnd();
      const fence = code.includes('```') ? '````' : '```';
      return `\n\n${fence}\n${code}\n${fence}\n\n`;
    },
  });
  converter.addRule('clutter', {
    filter: isClutter,
    replacement: () => '',
  });
  const title = /<title[^<>]{0,200}>([^<]{1,300})</i.exec(html)?.[1]?.trim();
  const body = converter.turndown(mainPartOf(html));
  return title ? `Title: ${converter.turndown(title)}\n\n${body}` : body;
}

function mainPartOf(html: string): string {
  const [start, end] = [html.search(/<main[\s>]/i), html.lastIndexOf('</main>')];
  return start >= 0 && end > start ? html.slice(start, end) : html;
}

/** Within the text itself, an aside or a footer is a warning or a footnote. */
function isClutter(node: Element): boolean {
  if (CLUTTER.test(node.nodeName) || node.hasAttribute('hidden')) return true;
  if (!/^(aside|footer)$/i.test(node.nodeName)) return false;
  for (let outer = node.parentNode; outer; outer = outer.parentNode)
    if (/^(main|article|section)$/i.test(outer.nodeName)) return false;
  return true;
}

/** Highlighters end a line with `<br>`, or put each in a `<div>`. */
function linesIn(node: Node): string {
  if (node.nodeName === '#text') return node.textContent ?? '';
  if (node.nodeName === 'BR') return '\n';
  const text = Array.from(node.childNodes, linesIn).join('');
  return node.nodeName === 'DIV' && !text.endsWith('\n') ? `${text}\n` : text;
}
