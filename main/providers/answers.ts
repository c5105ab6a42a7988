import pLimit from 'p-limit';
import type * as z from 'zod';
import { ModelError } from '../core/models';
import { msg } from '../core/text/phrase';
import type { Endpoint } from './adapter';
import { ageOf, CacheFile, type Dated } from './cache';
import { explainFailure } from './failures';

/**
 * How old an answer may be. `any` takes one of any age, and asks again in the background. `recent`
 * waits for another if it is stale, and `new` always does.
 */
export type Freshness = 'any' | 'recent' | 'new';

export interface Question<Value> {
  endpoint: Endpoint;
  topic: string;
  schema: z.ZodType<Value>;
  /** Runs before the provider's time to answer starts. */
  prepare?(): Promise<unknown>;
  ask(signal: AbortSignal): Promise<Value>;
  /** Such an answer tells the state of a server: it is kept for seconds, and not on disk. */
  isPassing?(value: Value): boolean;
}

const LOOKUP_TIMEOUT_MS = 5000;
const FRESH_FOR_MS = 10 * 60_000;
const PASSING_FRESH_FOR_MS = 5000;
/** So that a server that is switched off does not hold up every keystroke after /model. */
const SILENCE_REMEMBERED_MS = 60_000;

/** What providers have answered, in memory and on disk. */
export class Answers {
  readonly #known = new Map<string, Dated<unknown>>();
  readonly #pending = new Map<string, Promise<unknown>>();
  readonly #silences = new Map<string, Dated<ModelError>>();
  readonly #closing = new AbortController();
  readonly #inTurn = pLimit(1);

  /** Throws a ModelError. */
  async get<Value>(question: Question<Value>, freshness: Freshness): Promise<Value> {
    const file = fileOf(question);
    const known = freshness === 'new' ? undefined : await this.#recall(file);
    const isPassing = known && question.isPassing?.(known.value);
    if (known && ageOf(known) < (isPassing ? PASSING_FRESH_FOR_MS : FRESH_FOR_MS)) {
      return known.value;
    }
    const silence = freshness === 'any' && this.#silences.get(file.path);
    const answer =
      silence && ageOf(silence) < SILENCE_REMEMBERED_MS
        ? Promise.reject(silence.value)
        : this.#askOnce(question, file);
    if (!known || isPassing || freshness !== 'any') return answer;
    answer.catch(() => undefined);
    return known.value;
  }

  /** What is known without asking. */
  async peek<Value>(question: Question<Value>): Promise<Value | undefined> {
    return (await this.#recall(fileOf(question)))?.value;
  }

  async forget<Value>(question: Question<Value>): Promise<void> {
    const file = fileOf(question);
    this.#known.delete(file.path);
    await this.#save(() => file.remove());
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#inTurn(() => undefined);
  }

  async #recall<Value>(file: CacheFile<Value>): Promise<Dated<Value> | undefined> {
    const known = this.#known.get(file.path) ?? (await file.read());
    if (known && !this.#known.has(file.path)) this.#known.set(file.path, known);
    return known as Dated<Value> | undefined;
  }

  #askOnce<Value>(question: Question<Value>, file: CacheFile<Value>): Promise<Value> {
    const pending =
      this.#pending.get(file.path) ??
      this.#ask(question, file).finally(() => this.#pending.delete(file.path));
    this.#pending.set(file.path, pending);
    return pending as Promise<Value>;
  }

  async #ask<Value>(question: Question<Value>, file: CacheFile<Value>): Promise<Value> {
    const { endpoint } = question;
    await question.prepare?.();
    const timeout = AbortSignal.timeout(LOOKUP_TIMEOUT_MS);
    this.#silences.delete(file.path);
    try {
      const value = await question.ask(AbortSignal.any([timeout, this.#closing.signal]));
      const dated = { at: Date.now(), value };
      this.#known.set(file.path, dated);
      void this.#save(() => (question.isPassing?.(value) ? file.remove() : file.write(dated)));
      return value;
    } catch (error) {
      if (timeout.aborted) {
        const value = new ModelError('unreachable', msg`${endpoint.name} did not answer.`);
        this.#silences.set(file.path, { at: Date.now(), value });
        throw value;
      }
      const failure = explainFailure(error, endpoint);
      // A key that has been withdrawn must not go on looking good.
      if (failure.failure === 'key') await this.forget(question);
      throw failure;
    }
  }

  #save(change: () => Promise<void>): Promise<unknown> {
    return this.#inTurn(this.#closing.signal.aborted ? () => undefined : change);
  }
}

function fileOf<Value>({ endpoint, topic, schema }: Question<Value>): CacheFile<Value> {
  const { home, api, baseUrl, key, headers } = endpoint;
  return new CacheFile(home, [topic, api, baseUrl, key, headers], schema);
}
