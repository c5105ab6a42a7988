import { textOf, type Message, type Usage } from '../core/messages';
import type { Model, ModelRequest, StreamEvent } from '../core/models';
import { msg, wordsOf } from '../core/text/phrase';
import type { Configuration } from '../platform/config/configuration';
import { priceOf } from './prices';
import { SpendingLog } from './spending-log';
import { CHARACTERS_PER_TOKEN } from './tokens';

/** The same model, with each of its requests entered in the spending log. */
export function metered(model: Model, { home, settings }: Configuration): Model {
  const spending = new SpendingLog(home.usageFolder);
  let hasWarned = false;

  async function record(request: ModelRequest, counted: Usage | undefined, written: number) {
    const used = counted ?? estimate(request, written);
    const priced = await priceOf({ model: model.name, api: model.api }, used, settings);
    const { input, output, cacheRead, cacheWrite, searches } = used;
    await spending.record({
      at: Date.now(),
      model: model.name,
      purpose: request.purpose ?? 'conversation',
      usage: { input, output, cacheRead, cacheWrite, searches },
      ...(!counted && { estimated: true }),
      ...(priced ?? { cost: null }),
    });
  }

  async function* stream(request: ModelRequest, signal: AbortSignal): AsyncGenerator<StreamEvent> {
    let written = 0;
    let isRecorded = false;
    try {
      for await (const event of model.stream(request, signal)) {
        if (event.type === 'text' || event.type === 'thinking') written += event.text.length;
        else if (event.type === 'tool_call') written += event.arguments.length;
        else if (event.type === 'call_start') written += event.name.length;
        else if (event.type === 'end') {
          isRecorded = true;
          const problem = await record(request, event.usage, written).catch(wordsOf);
          if (problem && !hasWarned) {
            hasWarned = true;
            yield {
              type: 'notice',
              text: msg`Spending cannot be recorded, so /usage and the daily budget will count too little: ${problem}`,
            };
          }
        }
        yield event;
      }
    } finally {
      // A reply that was stopped or cut is paid for too. Nobody is listening for a warning now.
      if (!isRecorded && written > 0) await record(request, undefined, written).catch(() => {});
    }
  }

  return { ...model, stream };
}

/** Builds on the last counts that the provider gave, where there are any. */
export function estimate(
  { system, tools, messages }: Pick<ModelRequest, 'system' | 'tools' | 'messages'>,
  written: number,
): Usage {
  const tokensIn = (characters: number) => Math.ceil(characters / CHARACTERS_PER_TOKEN);
  const at = messages.findLastIndex((message) => message.role === 'assistant' && message.usage);
  const last = messages[at];
  const before = last?.role === 'assistant' ? last.usage : undefined;
  const added = messages.slice(at + 1).reduce((sum, message) => sum + sizeOf(message), 0);
  const output = tokensIn(written);
  if (!before) {
    const input = tokensIn(JSON.stringify([system, tools]).length + added);
    return { input, output, cacheRead: 0, cacheWrite: 0 };
  }
  const prefix = before.input + before.cacheRead + before.cacheWrite;
  const cacheRead = before.cacheRead + before.cacheWrite > 0 ? prefix : 0;
  const input = prefix - cacheRead + before.output + tokensIn(added);
  return { input, output, cacheRead, cacheWrite: 0 };
}

/** In characters. */
export function sizeOf({ content }: Message): number {
  const calls = content.map((block) => (block.type === 'tool_call' ? block.arguments : ''));
  return textOf(content).length + calls.join('').length;
}
