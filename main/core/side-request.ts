// A question to a model that is no part of a conversation, and offers no tools.
import { textBlock, type Usage } from './messages';
import type { Model, ModelRequest, WebSource } from './models';

export interface SideRequest {
  /** One word, under which its tokens are counted. */
  purpose: string;
  system: string;
  text: string;
  /** The answer is cut after this many characters. Default: 20,000. */
  longestAnswer?: number;
  signal: AbortSignal;
}

export interface SideAnswer {
  text: string;
  /** The model ended it of its own accord. */
  isComplete: boolean;
  /** What a web search has found. */
  sources?: WebSource[];
}

const LONGEST_ANSWER = 20_000;

export async function askAside(
  model: Model,
  {
    purpose,
    system,
    text,
    longestAnswer = LONGEST_ANSWER,
    signal,
    searchesWeb,
  }: SideRequest & Pick<ModelRequest, 'searchesWeb'>,
  onUsage: (usage: Usage) => void,
): Promise<SideAnswer> {
  const request = {
    system: [system],
    tools: [],
    messages: [{ role: 'user' as const, content: [textBlock(text)] }],
    messagesBeforeEpoch: 0,
    thinking: 'off' as const,
    cacheKey: `coppice-${purpose}`,
    purpose,
    ...(searchesWeb && { searchesWeb }),
  };
  const answer: SideAnswer = { text: '', isComplete: false };
  for await (const event of model.stream(request, signal)) {
    if (event.type === 'text') answer.text += event.text;
    if (answer.text.length > longestAnswer) {
      return { text: answer.text.slice(0, longestAnswer).toWellFormed(), isComplete: false };
    }
    if (event.type !== 'end') continue;
    answer.isComplete = event.stop === 'end';
    if (event.sources) answer.sources = event.sources;
    if (event.usage) onUsage(event.usage);
  }
  signal.throwIfAborted();
  return answer;
}
