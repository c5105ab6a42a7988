// The list of models, with what the compatible services add to it.
import type { Api } from '../platform/config/schema';
import type { Endpoint, ModelFacts } from './adapter';
import { listDeployments } from './azure';
import { connect } from './openai-client';
import { SERVICES } from './services';

const API_OF_PATH: Record<string, Api> = {
  '/chat/completions': 'openai-chat',
  '/responses': 'openai-responses',
  '/messages': 'anthropic',
};

interface ListedModel {
  id: string;
  context_length?: number | null;
  context_window?: number | null;
  max_context_length?: number | null;
  max_model_len?: number | null;
  supported_endpoints?: string[] | null;
  architecture?: { input_modalities?: string[] };
  supports_image_in?: boolean;
  supported_parameters?: string[];
  /** Mistral's. */
  capabilities?: Partial<
    Record<'completion_chat' | 'function_calling' | 'vision' | 'reasoning', boolean>
  > | null;
}

export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelFacts[]> {
  const { service } = endpoint;
  const models = await (service === 'azure' ? listDeployments : listed)(endpoint, signal);
  const others = service && SERVICES[service].otherModels;
  return models.map((model) =>
    others?.test(model.baseModel ?? model.id) ? { ...model, hidden: true } : model,
  );
}

async function listed(endpoint: Endpoint, signal: AbortSignal): Promise<ModelFacts[]> {
  type Answer = ListedModel[] | { data?: ListedModel[] | null };
  const answer = await connect(endpoint).get<Answer>('/models', { signal });
  const models = Array.isArray(answer) ? answer : (answer.data ?? []);
  return models.filter((model) => typeof model.id === 'string').map(factsOf);
}

function factsOf(model: ListedModel): ModelFacts {
  const { capabilities: can, max_model_len: served } = model;
  const paths = model.supported_endpoints ?? [];
  const apis = paths.flatMap((path) => API_OF_PATH[path.replace(/^\/v1/, '')] ?? []);
  const window = model.context_length || model.context_window || model.max_context_length;
  return {
    // Gemini lists each under `models/`, and takes it without.
    id: model.id.replace(/^models\/(?=gem(ini|ma)-)/, ''),
    ...(paths.length > 0 && { apis }),
    // A model that is served only through other APIs is not offered.
    hidden: (paths.length > 0 && apis.length === 0) || can?.completion_chat === false,
    contextWindow: served || window || undefined,
    windowVaries: Boolean(served),
    images:
      model.architecture?.input_modalities?.includes('image') ??
      model.supports_image_in ??
      can?.vision,
    documents: model.architecture?.input_modalities?.includes('file'),
    tools: model.supported_parameters?.includes('tools') ?? can?.function_calling,
    thinking: can?.reasoning === false ? 'none' : undefined,
  };
}
