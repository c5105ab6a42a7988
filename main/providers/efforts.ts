// Falls from an effort that a model refuses to the nearest that it takes, and remembers that.
import * as z from 'zod';
import { THINKING_LEVELS, type StreamEvent, type ThinkingLevel } from '../core/models';
import { remembered } from '../core/remembered';
import type { Adapter, Endpoint, ModelCall } from './adapter';
import { ageOf, CacheFile, type Dated } from './cache';
import { explainFailure } from './failures';

/** What to try if a refusal names no levels. After these, the choice is left to the provider. */
const NEXT_LEVEL: Partial<Record<ThinkingLevel, ThinkingLevel>> = {
  max: 'xhigh',
  xhigh: 'high',
  off: 'low',
};
/** A provider may learn a level. */
const REMEMBERED_MS = 30 * 24 * 60 * 60_000;
const standIn = z.enum(THINKING_LEVELS).nullable();
/** So that the file is read once for a run, rather than for each of its requests. */
const standIns = remembered<Endpoint, Map<string, Dated<ThinkingLevel | null> | undefined>>(
  () => new Map(),
);

export async function* streamWithEffort(
  adapter: Adapter,
  call: ModelCall,
): AsyncGenerator<StreamEvent> {
  const { endpoint, model, request } = call;
  const wanted = request.thinking;
  const subject = ['effort', endpoint.baseUrl, model.id, wanted];
  const file = () => new CacheFile(endpoint.home, subject, standIn);
  const known = standIns(endpoint);
  if (!known.has(subject.join())) known.set(subject.join(), await file().read());
  const learned = known.get(subject.join());
  // Anthropic's adapter fits the level to the model by itself.
  const listed = endpoint.api === 'anthropic' ? undefined : model.efforts;
  let thinking = wanted && (nearestLevel(wanted, listed ?? []) ?? wanted);
  if (learned && ageOf(learned) < REMEMBERED_MS) thinking = learned.value ?? undefined;

  const refused: ThinkingLevel[] = [];
  for (;;) {
    try {
      yield* adapter.stream({ ...call, request: { ...request, thinking } });
      break;
    } catch (error) {
      const failure = explainFailure(error, endpoint, model.id);
      if (failure.failure !== 'thinking' || !thinking || !wanted) throw failure;
      refused.push(thinking);
      const named = levelsNamedIn(failure.message).filter((level) => !refused.includes(level));
      const next: ThinkingLevel | undefined = nearestLevel(wanted, named) ?? NEXT_LEVEL[thinking];
      thinking = next && refused.includes(next) ? undefined : next;
    }
  }
  if (refused.length === 0 || call.signal.aborted) return;
  // Only now is it certain that the level was what the provider objected to.
  const lesson = { at: Date.now(), value: thinking ?? null };
  known.set(subject.join(), lesson);
  await file().write(lesson);
  const used = thinking ? `"${thinking}"` : 'its own default';
  const text = `${endpoint.name}/${model.id} does not take the effort "${wanted}", and uses ${used}.`;
  yield { type: 'notice', text };
}

/** Of two that are as near, the lower, unless that would turn thinking off. */
export function nearestLevel(wanted: ThinkingLevel, levels: ThinkingLevel[]) {
  const distance = (level: ThinkingLevel) => {
    const steps = THINKING_LEVELS.indexOf(level) - THINKING_LEVELS.indexOf(wanted);
    return level === 'off' && steps < 0 ? Infinity : Math.abs(steps + 0.1);
  };
  return levels.toSorted((a, b) => distance(a) - distance(b))[0];
}

function levelsNamedIn(message: string): ThinkingLevel[] {
  const words: string[] = message.match(/\w+/g) ?? [];
  return THINKING_LEVELS.filter((level) => words.includes(level === 'off' ? 'none' : level));
}
