// Moves what waits for an agent into its log.
import type { HookContext } from '../../core/hooks';
import { noteMessage, textBlock, type Content } from '../../core/messages';
import { msg, type Words } from '../../core/text/phrase';
import type { FileAccess } from '../../core/tools';
import { pathsToName } from '../checkpoints/folders';
import type { Restore } from '../checkpoints/records';
import { isGuest, PARENT } from '../log/authors';
import type { Rewind } from '../log/entries';
import type { Journal } from '../log/journal';
import { TOLD_KEY } from '../log/projection';
import { listed } from './checkpointing/shortfalls';
import type { Inbox, QueuedMessage } from './inbox';
import { attachExcerpts } from './mentions';
import type { Session, SessionPart } from './session';
import { titleFor } from './titles';

type Recipient = Session & { inbox: Inbox; parts: SessionPart[] };

type Delivering = { context: HookContext; files(): FileAccess };

/** Gives the contents of the files that a message mentions. */
export type Attach = (text: string) => Promise<Content[]>;

/** Returns the reason if a guard refused the message that was to start the run. */
export async function deliver(to: Recipient, run: Delivering, attach?: Attach) {
  const { inbox, journal, parts, handle } = to;
  for (const part of parts) await part.beforeDelivery?.();
  tellOfRestores(journal);
  let refusal: Words | undefined;
  for (let queued = inbox.first; queued; queued = inbox.first) {
    if (refusal !== undefined) handle.notify(refusal, 'warning');
    refusal = await deliverMessage(queued, to, run, attach);
  }
  if (refusal !== undefined) {
    // In the middle of its work, the agent goes on without the message.
    if (journal.projection.messages.at(-1)?.role !== 'tool') return refusal;
    handle.notify(refusal, 'warning');
  }
  for (const { news } of parts) await news?.deliver();
  return undefined;
}

function tellOfRestores(journal: Journal): void {
  const { untold, messages } = journal.projection;
  if (untold.length === 0) return;
  for (const entry of messages.length > 0 ? untold : [])
    journal.append({ type: 'message', message: noteMessage(noteAbout(entry)) });
  journal.append({ type: 'state', key: TOLD_KEY, value: true });
}

/** The message stays in the inbox until it is in the log, so a stop in between returns it. */
async function deliverMessage(
  { id, text, images, excerpts = [], author }: QueuedMessage,
  to: Recipient,
  run: Delivering,
  attach: Attach | undefined,
): Promise<Words | undefined> {
  const { journal, inbox, origin, workspace } = to;
  const { context } = run;
  // Hooks take a message that starts with a slash for a command, which is not a guest's to run.
  const words = isGuest(author) ? text.replace(/^\//, ' /') : text;
  const written: Content[] = [...(words ? [textBlock(words)] : []), ...images];
  // Nobody could see what a guest had said there.
  if (excerpts.length > 0 && !isGuest(author))
    written.push(...(await attachExcerpts(excerpts, run.files())));
  const { content, deny } =
    origin && author === PARENT
      ? { content: written, deny: undefined }
      : await workspace.registry.hooks.guard('user_prompt', { content: written }, context);
  const attached = attach && deny === undefined && !isGuest(author) ? await attach(text) : [];
  const named = journal.projection.title || deny !== undefined ? undefined : await naming(to, text);
  context.signal.throwIfAborted();
  if (!inbox.take(id)) return undefined;
  if (deny !== undefined) return msg`The message was not sent: ${deny}`;

  if (named) journal.append({ type: 'title', ...named });
  const message = { role: 'user' as const, content: [...content, ...attached] };
  journal.append({ type: 'message', message, author });
  return undefined;
}

export async function naming(
  to: Recipient,
  text: string,
): Promise<{ title: string; task?: string }> {
  const { title: plain, task } = titleFor(to, text);
  const title = (await to.parts.find((part) => part.tellApart)?.tellApart?.(plain, text)) ?? plain;
  return title === task ? { title } : { title, task };
}

/** What the model is told about something that the user took back. */
function noteAbout(entry: Restore | Rewind): string {
  if (entry.type === 'rewind') {
    return 'The user moved the conversation to this point. Files may differ from what you last saw.';
  }
  const did =
    entry.action === 'redo' ? 'put back changes that they had undone in' : 'took back changes in';
  return `The user ${did} ${String(listed(pathsToName(entry.changes)))}. Read before you edit.`;
}
