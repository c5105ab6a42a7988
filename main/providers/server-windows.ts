// llama.cpp and LM Studio tell the window that a model really runs with outside their lists.
import { isObject, type JsonObject } from '../core/json';
import type { Endpoint, ModelFacts } from './adapter';
import { objectsIn, probe, rootOf } from './probe';

/** The list is worth having without the windows, so these may not use up its time. */
const PROBE_TIMEOUT_MS = 1500;

export async function withServerWindows(
  models: ModelFacts[],
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<ModelFacts[]> {
  const isLacking = models.some(({ contextWindow }) => contextWindow === undefined);
  if (!isLacking || endpoint.kind !== 'own' || endpoint.api === 'ollama') return models;
  const either = AbortSignal.any([signal, AbortSignal.timeout(PROBE_TIMEOUT_MS)]);
  const get = (path: string) =>
    probe(endpoint, rootOf(endpoint.baseUrl) + path, either).then(
      ({ body }) => body,
      (): JsonObject => ({}),
    );
  const [llamaCpp, lmStudio] = await Promise.all([get('/props'), get('/api/v0/models')]);
  const described = new Map(objectsIn(lmStudio.data).map((model) => [model.id, model]));
  return models.map((model) => {
    const own = described.get(model.id);
    const facts = own ? fromLmStudio(own) : fromLlamaCpp(llamaCpp);
    return facts.contextWindow ? { ...model, ...facts, windowVaries: true } : model;
  });
}

/** The window of one slot, which is what a request gets. */
function fromLlamaCpp({ default_generation_settings: slot, modalities }: JsonObject) {
  return {
    contextWindow: isObject(slot) ? sizeFrom(slot.n_ctx) : undefined,
    images: isObject(modalities) ? modalities.vision === true : undefined,
  };
}

/** A model that is not loaded has no window yet, only a maximum. */
function fromLmStudio({ type, loaded_context_length, max_context_length }: JsonObject) {
  return {
    contextWindow: sizeFrom(loaded_context_length) ?? sizeFrom(max_context_length),
    images: type === 'vlm',
    hidden: type === 'embeddings',
  };
}

function sizeFrom(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined;
}
