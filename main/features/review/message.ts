// Comments as the agent reads them, and its answers to them.
import { isGuest, nameOf } from '../../engine/log/authors';
import type { Place } from './anchors';
import { unsentOf, type Comment, type Thread } from './record';

export interface Located extends Place {
  path: string;
}

const LONGEST_QUOTE = 300;
const QUOTING =
  /^(Comment \d+(?:, continued,)? on (.{1,4096}?)(?::|, removed line )\d+), (?:at|which was) "/;
const HEADING = /^Comment (\d+)(?:, continued,)? on .*":$/gm;
/** Also as a heading, a list item or in bold, as models write. */
const ANSWER = /^[ \t#>*_-]*Comment #?(\d{1,9})(?: \([^\n]*?\))?[*_]*(?:[:.]| [-–—])[*_]*/gim;

/** Of a line that `messageFor` has written, the file that it quotes, and the line without the quote. */
export function quotedIn(line: string): { path: string; heading: string } | undefined {
  const [, heading, path] = QUOTING.exec(line) ?? [];
  return heading && path ? { path, heading } : undefined;
}

/** The owner sends these, and a guest's `@path` must not attach a file in the owner's name. */
function said(author: string, text: string): string {
  return isGuest(author) ? text.replace(/(?<=^|[\s(])@/g, '\\@') : text;
}

export function mayCarryComments(message: string): boolean {
  return message.search(HEADING) >= 0;
}

/** The comments of a thread that stand under its heading in a message, as `messageFor` put them. */
export function carriedBy(message: string, { number, comments }: Thread): Comment[] {
  const headings = [...message.matchAll(HEADING)];
  const stands = (line: string) =>
    headings.some(({ 1: named, index }, at) => {
      const found = Number(named) === number ? `${message}\n`.indexOf(`\n${line}\n`, index) : -1;
      return found >= 0 && found < (headings[at + 1]?.index ?? Infinity);
    });
  return comments.filter((it) => !it.byAgent && !it.sentTo && [it.text, signed(it)].some(stands));
}

function signed({ author, text }: Comment): string {
  return `${String(nameOf(author))}: ${said(author, text)}`;
}

/** `sessionId` is the reader, who is also given what another agent was told of a thread. */
export function messageFor(sessionId: string, threads: [Thread, Located][]): string {
  const authors = threads.flatMap(([{ comments }]) => comments.filter(({ byAgent }) => !byAgent));
  const isSigned = new Set(authors.map(({ author }) => author)).size > 1;
  const parts = threads.map(([thread, { path, line, outdated }]) => {
    const { number, anchor, comments } = thread;
    const where = anchor.removed ? `${path}, removed line ${line}` : `${path}:${line}`;
    const knowsIt = comments.some(({ sentTo }) => sentTo === sessionId);
    const lines = (knowsIt ? unsentOf(thread) : comments).map((comment) => {
      if (comment.byAgent) return `Another agent: ${comment.text}`;
      return isSigned || isGuest(comment.author) ? signed(comment) : comment.text;
    });
    // In a message, a word that starts with @ attaches a file. The code's own must not.
    const quoted = JSON.stringify(anchor.quote.slice(0, LONGEST_QUOTE));
    const quote = quoted.replace(/(?<=[\s(])@/g, '\\u0040');
    const heading = `Comment ${number}${knowsIt ? ', continued,' : ''} on ${where}`;
    return [`${heading}, ${outdated ? 'which was' : 'at'} ${quote}:`, ...lines].join('\n');
  });
  return [
    `Address ${threads.length === 1 ? 'this review comment' : 'these review comments'}.`,
    ...parts,
    'When you are done, answer each in a short paragraph that starts with "Comment N:".',
  ].join('\n\n');
}

/** By the number of the thread. The last answer ends with its paragraph. */
export function answersIn(reply: string): Map<number, string> {
  const starts = [...reply.matchAll(ANSWER)];
  const answers = starts.map((match, index) => {
    const end = starts[index + 1]?.index;
    const text = reply.slice(match.index + match[0].length, end).trim();
    const [paragraph = ''] = text.split(/(?<!:)\n\s*\n/);
    const answer = end === undefined && !text.includes('```') ? paragraph : text;
    return [Number(match[1]), answer] as const;
  });
  return new Map(answers.filter(([, text]) => text !== ''));
}
