// Sends a request in the model's dialect. Where a refusal shows that to be wrong, the request is
// corrected and sent again, and the correction is remembered.
import { areAlike } from '../core/json';
import {
  THINKING_LEVELS,
  type ModelError,
  type ModelRequest,
  type StreamEvent,
  type ThinkingLevel,
} from '../core/models';
import { msg } from '../core/text/phrase';
import { dialectSettings, type DialectSettings } from '../platform/config/schema';
import type { ModelCall } from './adapter';
import { ageOf, CacheFile } from './cache';
import { dialectOf, LESSONS, overlay, type Dialect } from './dialects';
import { loadAdapter } from './discovery';
import { explainFailure } from './failures';
import { acceptableHistory } from './history';
import { UNKNOWN_PARAMETER } from './refusals';

/** A service may learn what it refused. */
const REMEMBERED_MS = 30 * 24 * 60 * 60_000;

/** What to try if a refusal names no levels. After these, the choice is left to the provider. */
const NEXT_LEVEL: Partial<Record<ThinkingLevel, ThinkingLevel>> = {
  max: 'xhigh',
  xhigh: 'high',
  off: 'low',
};

export class Negotiation {
  readonly #file: CacheFile<DialectSettings>;
  #learned: DialectSettings | undefined;

  /** `own` is the user's word, which no lesson overrules. */
  constructor(
    private readonly target: Pick<ModelCall, 'endpoint' | 'model'>,
    private readonly own: DialectSettings,
  ) {
    const { home, api, baseUrl, kind, key } = target.endpoint;
    // What is allowed may depend on the account. A plan's token changes while the account does not.
    const subject = ['dialect', api, baseUrl, kind === 'plan' ? '' : key, target.model.id];
    this.#file = new CacheFile(home, subject, dialectSettings);
  }

  /** By the user's word, else the provider's list, else what is known of the service. */
  get searchesWeb(): boolean {
    const { endpoint, model } = this.target;
    if (endpoint.api !== 'anthropic' && endpoint.api !== 'openai-responses') return false;
    return this.own.send?.web_search ?? model.searchesWeb ?? this.#dialectWith({}).send.web_search;
  }

  async *stream(request: ModelRequest, signal: AbortSignal): AsyncGenerator<StreamEvent> {
    const { endpoint, model } = this.target;
    const adapter = await loadAdapter(endpoint.api);
    const before = (this.#learned ??= await this.#recall());
    const refusedLevels: ThinkingLevel[] = [];
    const tried = [this.#dialectWith(before)];
    for (let learned = before; ;) {
      const call = this.#callIn(this.#dialectWith(learned), request, signal);
      let hasBegun = false;
      try {
        for await (const event of adapter.stream(call)) {
          // Only a reply makes it certain that the correction was what the service wanted.
          if (!hasBegun && event.type !== 'waiting') {
            hasBegun = true;
            if (learned !== before) yield* this.#remember(learned, call, request, refusedLevels);
          }
          yield event;
        }
        return;
      } catch (error) {
        const failure = explainFailure(error, endpoint, model.id);
        if (hasBegun) throw failure;
        const isNew = (lessons: DialectSettings) =>
          !tried.some((dialect) => areAlike(dialect, this.#dialectWith(lessons)));
        let next = lessonsIn(failure)
          .map((lesson) => overlay(learned, lesson))
          .find(isNew);
        const sent = call.request.thinking;
        if (!next && failure.failure === 'thinking' && request.thinking && sent) {
          refusedLevels.push(sent);
          next = overlay(learned, lessonOnEffort(request.thinking, refusedLevels, failure.message));
        }
        if (!next || !isNew(next)) throw failure;
        tried.push(this.#dialectWith((learned = next)));
      }
    }
  }

  #dialectWith(learned: DialectSettings): Dialect {
    const { endpoint, model } = this.target;
    return overlay(overlay(dialectOf(endpoint, model.id), learned), this.own);
  }

  #callIn(dialect: Dialect, request: ModelRequest, signal: AbortSignal): ModelCall {
    const { endpoint, model } = this.target;
    const messages = acceptableHistory(request, {
      name: `${endpoint.name}/${model.id}`,
      api: endpoint.api,
      images: model.images ?? true,
      documents: model.documents,
      callIds: dialect.callIds,
    });
    const thinking = request.thinking && this.#levelFor(request.thinking, dialect);
    return { endpoint, model, dialect, request: { ...request, messages, thinking }, signal };
  }

  #levelFor(wanted: ThinkingLevel, { efforts, send }: Dialect): ThinkingLevel | undefined {
    const { endpoint, model } = this.target;
    // Anthropic's adapter fits the level to the model by itself.
    const listed = endpoint.api === 'anthropic' ? [] : (model.efforts ?? []);
    const level = efforts[wanted] ?? nearestLevel(wanted, listed) ?? wanted;
    const canBeSaid = send.reasoning_effort || (level === 'off' && send.thinking);
    return level !== 'default' && canBeSaid && model.thinking !== 'none' ? level : undefined;
  }

  async #recall(): Promise<DialectSettings> {
    const kept = await this.#file.read();
    return kept && ageOf(kept) < REMEMBERED_MS ? kept.value : {};
  }

  async *#remember(
    learned: DialectSettings,
    call: ModelCall,
    asked: ModelRequest,
    refusedLevels: ThinkingLevel[],
  ): AsyncGenerator<StreamEvent> {
    // Another request, in this process or another, may have learned something else meanwhile.
    this.#learned = overlay(await this.#recall(), learned);
    await this.#file.write({ at: Date.now(), value: this.#learned });
    if (refusedLevels.length === 0) return;
    const { endpoint, model, request } = call;
    const text = request.thinking
      ? msg`${endpoint.name}/${model.id} does not take the effort "${asked.thinking}", and uses "${request.thinking}".`
      : msg`${endpoint.name}/${model.id} does not take the effort "${asked.thinking}", and uses its own default.`;
    yield { type: 'notice', text };
  }
}

function lessonsIn({ failure, message }: ModelError): DialectSettings[] {
  // A chat template that objects to a request makes llama.cpp answer with a 500.
  if (!['rejected', 'thinking', 'transient'].includes(failure)) return [];
  return LESSONS.filter(([refusal]) => refusal.test(message)).map(([, lesson]) => lesson);
}

/** Falls to the nearest effort that is left. `refused` ends with the one that `refusal` is about. */
function lessonOnEffort(
  wanted: ThinkingLevel,
  refused: ThinkingLevel[],
  refusal: string,
): DialectSettings {
  const named = levelsNamedIn(refusal);
  if (named.length === 0 && UNKNOWN_PARAMETER.test(refusal))
    return { send: { reasoning_effort: false } };
  const untried = (level: ThinkingLevel) => !refused.includes(level);
  const fallback = NEXT_LEVEL[refused.at(-1) ?? wanted];
  const next = nearestLevel(wanted, named.filter(untried)) ?? fallback;
  if (next && untried(next)) return { efforts: { [wanted]: next } };
  return { efforts: { [wanted]: 'default' } };
}

/** Of two that are as near, the lower. Thinking is never turned off unasked. */
export function nearestLevel(wanted: ThinkingLevel, levels: ThinkingLevel[]) {
  const distance = (level: ThinkingLevel) =>
    Math.abs(THINKING_LEVELS.indexOf(level) - THINKING_LEVELS.indexOf(wanted) + 0.1);
  return levels
    .filter((level) => level !== 'off' || wanted === 'off')
    .sort((a, b) => distance(a) - distance(b))[0];
}

function levelsNamedIn(message: string): ThinkingLevel[] {
  const words: string[] = message.match(/\w+/g) ?? [];
  return THINKING_LEVELS.filter((level) => words.includes(level === 'off' ? 'none' : level));
}
