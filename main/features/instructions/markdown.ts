// As much of Markdown as it takes to tell what a person says from what they only show.

export interface Line {
  text: string;
  /** In a code fence or a comment, their marks included. */
  isQuoted: boolean;
}

const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})/;

export function linesOf(markdown: string): Line[] {
  let closes: ((line: string) => boolean) | undefined;
  return markdown.split(/\r\n|\r|\n/).map((text) => {
    if (!closes) {
      closes = closerOf(text);
      return { text, isQuoted: closes !== undefined };
    }
    if (closes(text)) closes = undefined;
    return { text, isQuoted: true };
  });
}

function closerOf(opening: string): ((line: string) => boolean) | undefined {
  const fence = FENCE.exec(opening)?.[1];
  if (fence) return (line) => line.trim().startsWith(fence) && /^(`+|~+)$/.test(line.trim());
  const opensComment = opening.trimStart().startsWith('<!--') && !opening.includes('-->');
  return opensComment ? (line) => line.includes('-->') : undefined;
}

/** The path that an `@include` line names. */
export function includedPath({ text, isQuoted }: Line): string | undefined {
  const path = isQuoted ? undefined : /^ {0,3}@include[ \t]+(\S.*)$/.exec(text.trimEnd())?.[1];
  return path?.replace(/^(["'`])(.+)\1$/, '$2').replaceAll('\\', '/');
}

/** What follows each `@` of a line that starts a word, outside code and comments. It may be no path. */
export function importedPaths({ text, isQuoted }: Line): string[] {
  if (isQuoted || !text.includes('@')) return [];
  const said = text.replace(/``.{0,500}?``|`[^`]*`|<!--.{0,500}?-->/g, ' ');
  return [...said.matchAll(/(?<![^\s(*])@((?:\\ |[^\s#*]){1,500})/g)]
    .map(([, path = '']) =>
      path
        .replaceAll('\\ ', ' ')
        .replace(/[.,;:!?)。、]+$/, '')
        .replaceAll('\\', '/'),
    )
    .filter(Boolean);
}
