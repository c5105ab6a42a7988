// Reads a streamed reply of Chat Completions, as the many compatible servers send it.
import type OpenAI from 'openai';
import { definedOnly, type JsonObject } from '../core/json';
import type { StopReason, Usage } from '../core/messages';
import { ModelError, type StreamEvent } from '../core/models';
import { msg } from '../core/text/phrase';
import { CallCollector } from './call-collector';
import { usageOf } from './openai-client';

/** What a reply needs to be sent back as it came. It is stored in session logs. */
export interface ReplyExtras {
  /** Where its thinking came. */
  field?: 'reasoning' | 'reasoning_content' | 'parts';
  /** OpenRouter's. */
  details?: JsonObject[];
  /** Of Mistral's thinking part. */
  signature?: string;
  /** Gemini's, which holds the signature of a reply without calls. */
  extraContent?: JsonObject;
}

interface Part {
  type: string;
  text?: string;
  thinking?: Part[] | string;
  signature?: string | null;
}

type Delta = Pick<OpenAI.ChatCompletionChunk.Choice.Delta, 'refusal' | 'tool_calls'> & {
  content?: string | Part[] | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: JsonObject[] | null;
  extra_content?: JsonObject | null;
};

/** Moonshot and DeepSeek count cached tokens beside the others. */
type Counts = Partial<OpenAI.CompletionUsage> & {
  cached_tokens?: number;
  prompt_cache_hit_tokens?: number;
};

/** Compatible servers leave out much that OpenAI always sends, and put the counts elsewhere. */
export interface Chunk {
  choices?: { delta?: Delta | null; finish_reason?: string | null; usage?: Counts | null }[] | null;
  usage?: Counts | null;
  x_groq?: { usage?: Counts | null } | null;
}

const ENDINGS: [RegExp, StopReason | 'cut' | 'unparsed_call'][] = [
  [/^(length|model_length|max_tokens)$/i, 'length'],
  [/^model_context_window_exceeded$/, 'context_limit'],
  [/^(content_filter|sensitive$|safety$|prohibited_content$|recitation$)/i, 'refusal'],
  [/^(error|network_error|insufficient_system_resource)$/, 'cut'],
  [/malformed_function_call/i, 'unparsed_call'],
];

export async function* readChatReply(chunks: AsyncIterable<Chunk>): AsyncGenerator<StreamEvent> {
  const calls = new CallCollector();
  const extras: ReplyExtras = {};
  let ending: (typeof ENDINGS)[number][1] | undefined;
  let usage: Usage | undefined;

  for await (const chunk of chunks) {
    const [choice] = chunk.choices ?? [];
    usage = countsOf(chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage) ?? usage;
    const delta = choice?.delta ?? {};
    yield* wordsOf(delta, extras);
    for (const piece of delta.reasoning_details ?? []) addDetail((extras.details ??= []), piece);
    if (delta.extra_content) extras.extraContent = delta.extra_content;
    for (const piece of delta.tool_calls ?? []) {
      const name = calls.add(piece);
      if (name) yield { type: 'call_start', name };
    }
    const finish = choice?.finish_reason;
    // Some servers follow the true reason with a routine "stop".
    if (finish && (ending ?? 'end') === 'end')
      ending = ENDINGS.find(([reason]) => reason.test(finish))?.[1] ?? 'end';
    if (delta.refusal) ending = 'refusal';
  }

  if (ending === 'unparsed_call') throw new ModelError(ending, msg`The call was malformed.`);
  if (ending === 'cut' || (!ending && !usage && !calls.areWhole)) return;
  if (Object.keys(extras).length > 0) {
    // These may arrive after the text, so they go in a block at the end.
    yield { type: 'thinking', text: '' };
    yield { type: 'block_end', native: definedOnly(extras), sealed: 'details' in extras };
  }
  yield* calls.all;
  yield { type: 'end', stop: ending ?? 'end', usage };
}

function* wordsOf(delta: Delta, extras: ReplyExtras): Generator<StreamEvent> {
  const thought = delta.reasoning_content || delta.reasoning;
  if (thought) {
    extras.field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    yield { type: 'thinking', text: thought };
  }
  for (const part of partsOf(delta.content || delta.refusal)) {
    if (part.type === 'text' && part.text) yield { type: 'text', text: part.text };
    if (part.type !== 'thinking') continue;
    extras.field = 'parts';
    if (part.signature) extras.signature = part.signature;
    for (const { text } of partsOf(part.thinking)) if (text) yield { type: 'thinking', text };
  }
}

function partsOf(content: Delta['content']): Part[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

function countsOf(counts: Counts | null | undefined): Usage | undefined {
  if (!counts) return undefined;
  const cached_tokens = counts.cached_tokens ?? counts.prompt_cache_hit_tokens;
  const details = { cached_tokens, ...counts.prompt_tokens_details };
  return usageOf(counts.prompt_tokens, counts.completion_tokens, details, counts);
}

/** OpenRouter streams each detail in pieces, and wants it back whole. */
function addDetail(details: JsonObject[], piece: JsonObject): void {
  const last = details.at(-1);
  const key = ['text', 'summary'].find((name) => piece.type === `reasoning.${name}`);
  if (!last || !key || last.type !== piece.type || last.index !== piece.index) {
    details.push({ ...piece });
    return;
  }
  const joined = [last[key], piece[key]].filter((part) => typeof part === 'string').join('');
  const given = Object.entries(piece).filter(([, value]) => value !== null && value !== '');
  Object.assign(last, Object.fromEntries(given), { [key]: joined });
}
