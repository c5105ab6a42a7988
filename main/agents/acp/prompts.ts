// What an agent is sent.
import { pathToFileURL } from 'node:url';
import type * as acp from '@agentclientprotocol/sdk';
import { parseCommandLine } from '../../core/commands';
import { textBlock, textOf, type Content, type Message } from '../../core/messages';
import { mentionedPaths } from '../../engine/session/mentions';
import type { Run } from '../../engine/session/run';
import { isInside } from '../../platform/files/real-path';

const isNote = ({ content }: Message) =>
  content.every((block) => block.type === 'text' && block.hidden);

/**
 * `taken` are the messages that have just been logged. Before them may stand a note on a stop, and
 * a message that got no answer, which is sent again only if the user has written no new one.
 */
export function unanswered(all: readonly Message[], taken: Message[]): Message[] {
  const trailing = all.slice(all.findLastIndex(({ role }) => role !== 'user') + 1);
  const earlier = trailing.slice(0, trailing.length - taken.length);
  const lastWritten = earlier.findLastIndex((message) => !isNote(message));
  const from = taken.every(isNote) ? Math.max(0, lastWritten) : lastWritten + 1;
  return [...earlier.slice(from), ...taken];
}

export async function promptFor(
  messages: Message[],
  run: Run,
  commands: { name: string }[],
): Promise<acp.ContentBlock[]> {
  const contentOf = (some: Message[]) => some.flatMap(({ content }) => content as Content[]);
  const [notes, written] = [
    contentOf(messages.filter(isNote)),
    contentOf(messages.filter((each) => !isNote(each))),
  ];
  const text = textOf(written);
  // Agents look for a command at the very start, and may not mind a space before it as Coppice does.
  const typed = parseCommandLine(text)?.name;
  const isCommand = commands.some(({ name }) => name.toLowerCase() === typed);
  const lead = !isCommand && text.trimStart().startsWith('/') ? [textBlock('Message:')] : [];
  // A skill of Coppice's that has the command's name has added its own instructions.
  const shown = written.filter((block) => block.type === 'image' || !block.hidden);
  const content = isCommand ? [...shown, ...notes] : [...notes, ...lead, ...written];
  const blocks = content.map((block): acp.ContentBlock =>
    block.type === 'text'
      ? { type: 'text', text: block.text }
      : { type: 'image', mimeType: block.mediaType, data: block.data },
  );
  return blocks.length > 0
    ? [...blocks, ...(await linksIn(text, run))]
    : [{ type: 'text', text: 'Go on.' }];
}

/** The mentioned files that are in the workspace, and that the read rules leave open. */
async function linksIn(text: string, run: Run): Promise<acp.ContentBlock[]> {
  const files = run.files();
  const links = mentionedPaths(text).map(async (name) => {
    const path = await files.realPath(name);
    const isOpen =
      isInside(run.session.workspace.cwd, path) &&
      (await files.stat(path)) &&
      (await files.mayRead(path));
    return isOpen ? [{ type: 'resource_link' as const, name, uri: pathToFileURL(path).href }] : [];
  });
  return (await Promise.all(links.map((link) => link.catch(() => [])))).flat();
}
