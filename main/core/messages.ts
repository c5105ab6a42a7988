// The conversation, in a form that belongs to no provider. These shapes are stored in session
// logs and seen by plugins, so they may only grow.
import type { JsonObject } from './json';
import type { View } from './views';

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;

export interface TextBlock {
  type: 'text';
  text: string;
  /** Sent to the model but not shown, such as the content of a mentioned file. */
  hidden?: boolean;
  /** What the adapter that made this block needs to replay it. */
  native?: JsonObject;
  /** A model that takes documents gets this in place of the text, which all other readers get. */
  document?: PdfDocument;
}

export interface PdfDocument {
  name: string;
  pages: number;
  /** Base64. */
  data: string;
}

export interface ImageBlock {
  type: 'image';
  mediaType: (typeof IMAGE_TYPES)[number];
  /** Base64. */
  data: string;
}

export interface ThinkingBlock {
  type: 'thinking';
  text: string;
  native?: JsonObject;
  /** Signed or encrypted by the provider, and so only valid after the prefix it was made for. */
  sealed?: boolean;
}

export interface ToolCallBlock {
  type: 'tool_call';
  id: string;
  name: string;
  /** Possibly not JSON. */
  arguments: string;
  /** What the model wrote, if a hook changed the name or the arguments. */
  original?: { name: string; arguments: string };
  /** The text that a printed call was taken from. Of a printed list, the first call has it. */
  printed?: string;
  /** Why it does not run. Its arguments were not kept. */
  refusal?: string;
  /** How the conversation shows a call of another agent's tool, which no plugin describes. */
  shown?: { kind: 'read' | 'edit' | 'exec' | 'other'; summary: string };
  /** Added to the result, to tell the model what was mended. */
  note?: string;
  native?: JsonObject;
}

export type Content = TextBlock | ImageBlock;
export type ReplyBlock = TextBlock | ThinkingBlock | ToolCallBlock;

/** Token counts. `input` excludes what was read from or written to the cache. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Web searches that the provider has made, which are paid for by the piece. */
  searches?: number;
  /** US dollars, if the provider gave its own figure. */
  cost?: number;
}

export type StopReason =
  | 'end'
  | 'length'
  | 'refusal'
  | 'context_limit'
  /** The provider wants the reply sent back to carry on. */
  | 'paused'
  | 'aborted'
  /** Cut short by a hook. */
  | 'stopped';

export interface UserMessage {
  role: 'user';
  content: Content[];
}

export interface AssistantMessage {
  role: 'assistant';
  content: ReplyBlock[];
  /** `provider/model`. */
  model: string;
  api: string;
  stop: StopReason;
  usage?: Usage;
  thinkingMs?: number;
}

export interface ToolResultMessage {
  role: 'tool';
  callId: string;
  name: string;
  content: Content[];
  isError: boolean;
  /** For the window only. */
  view?: View;
  durationMs?: number;
}

export type Message = UserMessage | AssistantMessage | ToolResultMessage;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** The sum has a cost only if both have one. */
export function addUsage(total: Usage, more: Usage): Usage {
  const searches = (total.searches ?? 0) + (more.searches ?? 0);
  return {
    input: total.input + more.input,
    output: total.output + more.output,
    cacheRead: total.cacheRead + more.cacheRead,
    cacheWrite: total.cacheWrite + more.cacheWrite,
    ...(searches > 0 && { searches }),
    ...(total.cost !== undefined && more.cost !== undefined && { cost: total.cost + more.cost }),
  };
}

/** For a call that came without an id of its own. */
export function madeUpId(): string {
  return `call_${crypto.randomUUID().replaceAll('-', '')}`;
}

export function isMadeUpId(id: string): boolean {
  return /^call_[\da-f]{32}$/.test(id);
}

/** Whether a reply says or does anything, beyond thinking. */
export function hasAnswer({ content }: AssistantMessage): boolean {
  return textOf(content).trim() !== '' || content.some(({ type }) => type === 'tool_call');
}

export function textBlock(text: string): TextBlock {
  return { type: 'text', text };
}

export function textOf(blocks: readonly (Content | ReplyBlock)[]): string {
  return blocks.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n\n');
}

export function imagesOf(blocks: readonly Content[]): ImageBlock[] {
  return blocks.filter((block) => block.type === 'image');
}

export function hasDocument(block: Content | ReplyBlock): boolean {
  return block.type === 'text' && block.document !== undefined;
}

/** Whether there is more to it than text. */
export function isMedia(block: Content): boolean {
  return block.type === 'image' || hasDocument(block);
}

export function withoutDocument(block: Content): Content {
  return block.type === 'text' && block.document ? { ...block, document: undefined } : block;
}

export function callsOf(message: AssistantMessage): ToolCallBlock[] {
  return message.content.filter((block) => block.type === 'tool_call');
}

/** Something that Coppice, not the user, tells the model. */
export function noteMessage(text: string): UserMessage {
  return { role: 'user', content: [{ type: 'text', text: `<note>${text}</note>`, hidden: true }] };
}
