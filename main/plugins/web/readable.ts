// Turns what a server sent into text for a model.
import { runInNewContext } from 'node:vm';
import type { FileAccess } from '../../core/plugin';
import type { Download } from './download';

interface Element {
  nodeName: string;
  textContent: string;
  getAttribute(name: string): string | null;
  hasAttribute(name: string): boolean;
}

// A page can be made so that converting it never ends, and the engine waits meanwhile.
const CONVERTING_MS = 3000;
const CLUTTER =
  /^(script|style|noscript|template|svg|canvas|iframe|nav|footer|aside|button|select|title)$/i;

/** `undefined` if it is not text. */
export async function readable({ url, type, bytes }: Download, files: FileAccess) {
  const start = bytes.toString('latin1', 0, 2000);
  const isPage = /html/.test(type) || (!type && /^\s*<(!doctype html|html)/i.test(start));
  const charset = /charset=["']?([\w-]+)/i.exec(isPage ? `${type} ${start}` : type)?.[1];
  const text = decodedAs(charset, bytes) ?? (await files.decode(bytes))?.text;
  return text !== undefined && isPage ? markdownOf(text, url) : text;
}

function decodedAs(charset: string | undefined, bytes: Buffer): string | undefined {
  try {
    return charset && new TextDecoder(charset).decode(bytes);
  } catch {
    return undefined;
  }
}

async function markdownOf(html: string, url: URL): Promise<string> {
  const [{ default: Turndown }, { tables }] = await Promise.all([
    import('turndown'),
    import('@joplin/turndown-plugin-gfm'),
  ]);
  const converter = new Turndown({
    headingStyle: 'atx',
    codeBlockStyle: 'fenced',
    bulletListMarker: '-',
  });
  // A model reads past stray stars, and must copy names such as a_b_c as they are.
  converter.escape = (text) => text;
  converter.use(tables);
  converter.addRule('link', {
    filter: 'a',
    replacement(content, node) {
      const target = (node as Element).getAttribute('href') ?? '#';
      const isUseful = !/^(#|javascript:|data:)/i.test(target) && URL.canParse(target, url.href);
      return isUseful && content.trim()
        ? `[${content.trim()}](${new URL(target, url).href})`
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
      const code = (node as Element).textContent.trimEnd();
      const fence = code.includes('```') ? '````' : '```';
      return `\n\n${fence}\n${code}\n${fence}\n\n`;
    },
  });
  converter.addRule('clutter', {
    filter: (node: Element) => CLUTTER.test(node.nodeName) || node.hasAttribute('hidden'),
    replacement: () => '',
  });
  const convert = () => converter.turndown(mainPartOf(html));
  try {
    const title = /<title[^<>]{0,200}>([^<]{1,300})</i.exec(html)?.[1]?.trim();
    const body = runInNewContext('convert()', { convert }, { timeout: CONVERTING_MS }) as string;
    return title ? `Title: ${title}\n\n${body}` : body;
  } catch {
    return html
      .replace(/<[^<>]*>/g, ' ')
      .replace(/\s+/g, ' ')
      .trim();
  }
}

function mainPartOf(html: string): string {
  const [start, end] = [html.search(/<main[\s>]/i), html.lastIndexOf('</main>')];
  return start >= 0 && end > start ? html.slice(start, end) : html;
}
