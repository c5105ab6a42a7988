import { textOf, type Message } from '../../core/messages';
import { CoppiceError } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';

const SYSTEM =
  'You name conversations between a user and a coding agent. Answer with nothing but a title ' +
  "of three to seven words that says what the work is about, in the user's language.";
// Together they fit the smallest window.
const FIRST_CHARACTERS = 1200;
const LATER = { messages: 4, characters: 300 };
const LONGEST_TITLE = 80;
// A local model may have to be loaded first.
const PATIENCE_MS = 180_000;

export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .toWellFormed();
}

export async function suggestTitle(session: Session): Promise<string> {
  const { log, projection } = session.journal;
  const start = log.branch.find((entry) => entry.type === 'message' && entry.author !== undefined);
  const [first] = await log.whole(start ? [start] : []);
  if (first?.type !== 'message')
    throw CoppiceError.usage`There is nothing to write a title from. Send a message.`;
  const later = projection.messages
    .filter((message) => message !== first.message && message.role !== 'tool' && said(message))
    .slice(-LATER.messages);
  const quote = (message: Message, length: number) =>
    `${message.role}: ${said(message).slice(0, length).toWellFormed()}`;
  const quotes = [
    quote(first.message, FIRST_CHARACTERS),
    ...later.map((message) => quote(message, LATER.characters)),
  ].join('\n\n');
  // Given the bare conversation, a small model copies it or carries it on.
  const text = `<conversation>\n${quotes}\n</conversation>\nNow write the title.`;

  const signal = AbortSignal.timeout(PATIENCE_MS);
  const answer = await session.handle.ask({ purpose: 'title', system: SYSTEM, text, signal });
  const title = titleIn(answer.text);
  if (!title) throw CoppiceError.failed`The model gave no title. Try again, or type one.`;
  return title;
}

/** Models dress a title up however they are told not to. */
function titleIn(answer: string): string {
  const lines = answer.replace(/<think>[^]*?(<\/think>|$)/g, '').split('\n');
  const bare = lines.map((line) =>
    oneLine(line.slice(0, 500))
      .replace(/^<title>|<\/title>$/gi, '')
      .replace(/^[#*\s]*title\**\s*[:：]/i, '')
      .replace(/^[\s#*"'“‘「『`]+|[\s*"'”’」』`.。]+$/g, ''),
  );
  const title = bare.find((line) => line && !/[:：]$/.test(line)) ?? '';
  return Array.from(title).slice(0, LONGEST_TITLE).join('').trim();
}

function said({ content }: Message): string {
  return textOf(content.filter((block) => block.type === 'text' && !block.hidden)).trim();
}
