// Only a provider can tell that an image, a PDF or a sealed thought is damaged inside. Once it has refused
// one, such things are left out for good, or every later request would be refused too.
import { hasDocument, textBlock, withoutDocument, type Message } from '../../core/messages';
import { ModelError, type ModelRequest } from '../../core/models';
import { msg } from '../../core/text/phrase';
import type { Journal } from '../../engine/log/journal';
import type { SessionProjection } from '../../engine/log/projection';

type Block = Message['content'][number];

const isSignedCall = (block: Block) =>
  block.type === 'tool_call' && Boolean(block.native?.extraContent);

const FALLBACKS = [
  {
    key: 'coppice.imagesRefusedBefore',
    refusal: /image|multimodal|vision|\(413\)/i,
    isSuspect: (block: Block) => block.type === 'image',
    notice: msg`The provider refused an image, so those sent until now are left out.`,
  },
  {
    key: 'coppice.thinkingRefusedBefore',
    refusal: /signature|encrypted.content|thinking.? block|reasoning.? item/i,
    isSuspect: (block: Block) => block.type === 'thinking' || isSignedCall(block),
    notice: msg`The provider refused the model's earlier thinking, so that is left out.`,
  },
  {
    key: 'coppice.documentsRefusedBefore',
    refusal: /pdf|document|\bfile|input_file|\(413\)/i,
    isSuspect: hasDocument,
    notice: msg`The provider refused a PDF, so those sent until now go as text.`,
  },
] as const;

/** The log counts all messages, and a request only those since the last compaction. */
function refusedBefore(key: string, { state, messages, messageCount }: SessionProjection): number {
  return Math.max(0, Number(state.get(key) ?? 0) - (messageCount - messages.length));
}

export function hasRefusedImages({ state }: SessionProjection): boolean {
  return state.has(FALLBACKS[0].key);
}

export function withoutRefused(request: ModelRequest, { projection }: Journal): ModelRequest {
  const [images = 0, thinking = 0, documents = 0] = FALLBACKS.map(({ key }) =>
    refusedBefore(key, projection),
  );
  if (images + thinking + documents === 0) return request;
  const blind = (message: Message): Message => {
    if (message.role === 'assistant') return message;
    const note = textBlock('[An image, which the provider refused.]');
    const content = message.content.map((block) => (block.type === 'image' ? note : block));
    return { ...message, content };
  };
  const asText = (message: Message): Message =>
    message.role === 'assistant' || !message.content.some(hasDocument)
      ? message
      : { ...message, content: message.content.map(withoutDocument) };
  const unsigned = (message: Message): Message => {
    if (message.role !== 'assistant' || !message.content.some(({ native }) => native?.extraContent))
      return message;
    const content = message.content.map((block) => ({ ...block, native: undefined }));
    return { ...message, content };
  };
  return {
    ...request,
    messages: request.messages
      .map((message, index) => (index < images ? blind(message) : message))
      .map((message, index) => (index < documents ? asText(message) : message))
      .map((message, index) => (index < thinking ? unsigned(message) : message)),
    messagesBeforeEpoch: Math.max(request.messagesBeforeEpoch, images, thinking, documents),
  };
}

/** Returns whether the request is worth sending again. */
export function learnFromRefusal(error: unknown, journal: Journal): boolean {
  if (!(error instanceof ModelError) || error.failure !== 'rejected') return false;
  const { messages, messageCount } = journal.projection;
  const fallback = FALLBACKS.find(({ key, refusal, isSuspect }) => {
    const unchecked = messages.slice(refusedBefore(key, journal.projection));
    return refusal.test(error.message) && unchecked.some(({ content }) => content.some(isSuspect));
  });
  if (!fallback) return false;
  journal.append({ type: 'state', key: fallback.key, value: messageCount });
  const text = msg`${fallback.notice} ${error.words}`;
  journal.append({ type: 'notice', level: 'warning', text });
  return true;
}
