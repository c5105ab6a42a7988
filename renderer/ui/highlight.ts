import hljs from 'highlight.js/lib/common';

// Beyond this, colouring would hold up typing.
const LONGEST_HIGHLIGHTED = 30_000;
const ALIASES = new Map(Object.entries({ svelte: 'xml', vue: 'xml', htm: 'xml', jsonl: 'json' }));

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The language's name, or one of its file extensions, is enough. */
export function highlight(code: string, name: string): string {
  const language = ALIASES.get(name) ?? name;
  if (code.length > LONGEST_HIGHLIGHTED || !hljs.getLanguage(language)) return escapeHtml(code);
  return hljs.highlight(code, { language, ignoreIllegals: true }).value;
}

/** The HTML of each line. A span that runs over several lines is closed and opened again. */
export function highlightLines(lines: string[], language: string): string[] {
  const open: string[] = [];
  return highlight(lines.join('\n'), language)
    .split('\n')
    .map((line) => {
      const reopened = open.join('');
      for (const [tag] of line.matchAll(/<\/?span[^>]*>/g)) {
        if (tag === '</span>') open.pop();
        else open.push(tag);
      }
      return reopened + line + '</span>'.repeat(open.length);
    });
}

export function languageOf(path: string): string {
  return (
    path
      .toLowerCase()
      .split(/[./\\]/)
      .at(-1) ?? ''
  );
}
