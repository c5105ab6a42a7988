import { callsOf, imagesOf, textOf } from '../../core/messages';
import { CoppiceError } from '../../core/text/phrase';
import type { Entry } from '../../engine/log/entries';
import type { Draft } from '../../engine/session/contract';

export interface Cut {
  /** The entries that stay. */
  kept: readonly Entry[];
  /** The text of the message that was pointed at. */
  subject: string;
  draft: Draft | null;
}

/**
 * Where a conversation is cut for a rewind or a fork: before a user's message, which returns to the
 * composer; before a reply that made calls, since they follow from it; after any other reply.
 */
export function cutAt(branch: readonly Entry[], entryId: string): Cut {
  const index = branch.findIndex(({ id }) => id === entryId);
  const entry = branch[index];
  if (entry?.type !== 'message' || entry.message.role === 'tool')
    throw CoppiceError.notFound`That message is no longer in the conversation.`;
  const { message } = entry;
  if (message.role === 'user') {
    // What follows the first hidden block came with a mention, and will come again.
    const hidden = message.content.findIndex((block) => block.type === 'text' && block.hidden);
    const written = message.content.slice(0, hidden < 0 ? undefined : hidden);
    const draft = { text: textOf(written), images: imagesOf(written) };
    // Its mentions marked files as read just before it was logged.
    const isOwn = (each: Entry) => each.type === 'state' && each.key.startsWith('files.');
    const start = branch.findLastIndex((each, at) => at < index && !isOwn(each)) + 1;
    return { kept: branch.slice(0, start), subject: draft.text, draft };
  }
  const end = callsOf(message).length > 0 ? index : index + 1;
  return { kept: branch.slice(0, end), subject: textOf(message.content), draft: null };
}
