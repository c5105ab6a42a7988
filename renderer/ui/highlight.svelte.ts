// The highlighter is fetched for the first code that is shown, which is plain until it has come.
import type { HLJSApi } from 'highlight.js';

// Beyond this, colouring would hold up typing.
const LONGEST_HIGHLIGHTED = 30_000;
const ALIASES = new Map(Object.entries({ svelte: 'xml', vue: 'xml', htm: 'xml', jsonl: 'json' }));

let hljs = $state.raw<HLJSApi>();
let loading: Promise<unknown> | undefined;

/** Where it cannot be fetched, code stays plain. */
export function loadHighlighter(): Promise<unknown> {
  return (loading ??= import('highlight.js/lib/common').then(
    (loaded) => (hljs = loaded.default),
    () => undefined,
  ));
}

/** What was coloured while this was false must not be kept. */
export function hasHighlighter(): boolean {
  return hljs !== undefined;
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The language's name, or one of its file extensions, is enough. */
export function highlight(code: string, name: string): string {
  const language = ALIASES.get(name) ?? name;
  if (language) void loadHighlighter();
  if (code.length > LONGEST_HIGHLIGHTED || !hljs?.getLanguage(language)) return escapeHtml(code);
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
