// Pieces of a Markdown document. Whatever a text holds, it comes through unchanged and cannot
// swallow what follows it, pass for another speaker, or make a viewer run or fetch anything.
import { Marked, type Token } from 'marked';

/** The parser takes long over some long texts. */
const LONGEST_PARSED = 20_000;
const END = '# End';
const PLAIN_LINE = /^(?!\d+[.)])[\p{L}\p{N}][^\r\n\\`*_<[&~|$]*$/u;
const marked = new Marked();

export function fenced(text: string, language = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1));
  return `${fence}${language}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}`;
}

/** For a place within a line. A web address would swallow a backslash before `<`. */
export function inline(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*_[\]&~|$#]/g, '\\$&')
    .replaceAll('<', '&lt;');
}

/** Text that is not meant as Markdown. */
export function plain(text: string): string {
  return text.split('\n\n').every((line) => PLAIN_LINE.test(line)) ? text : fenced(text);
}

/** Text that is meant as Markdown. `reserved` are the headings of the document around it. */
export function embedded(text: string, reserved: readonly string[]): string {
  return keepsToItself(text, reserved) ? text : fenced(text, 'markdown');
}

function keepsToItself(text: string, reserved: readonly string[]): boolean {
  if (text.length > LONGEST_PARSED) return false;
  try {
    const tokens = marked.lexer(`${text}\n\n${END}`);
    let reachesOut = false;
    void marked.walkTokens(tokens, (token: Token) => {
      const isSpeaker = token.type === 'heading' && reserved.includes(String(token.text));
      reachesOut ||= isSpeaker || ['html', 'def', 'image'].includes(token.type);
    });
    return !reachesOut && tokens.at(-1)?.raw === END;
  } catch {
    // Nested too deeply for the parser.
    return false;
  }
}

function longestRun(text: string): number {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
