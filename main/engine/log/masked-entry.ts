import type { ReplyBlock } from '../../core/messages';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { EntryBody } from './entries';

/** Requests are built from the log, so what is masked here is never sent, now or on a resume. */
export function maskedEntry<Body extends EntryBody>(body: Body): Body {
  const masked = knownKeys.maskAll<EntryBody>(body);
  if (masked === body) return body;
  if (masked.type !== 'message' || masked.message.role !== 'assistant') return masked as Body;
  const { message } = masked;
  const original = (body as typeof masked).message.content as ReplyBlock[];
  // A signature does not fit thinking that was changed, and the provider would refuse the request.
  const breaksSeal = message.content.some(
    (block, index) => block.type === 'thinking' && block.sealed && block !== original[index],
  );
  if (!breaksSeal) return masked as Body;
  const content = message.content.flatMap((block) =>
    block.type === 'thinking' ? [] : [{ ...block, native: undefined }],
  );
  return { ...masked, message: { ...message, content } } as Body;
}
