// What is known of a named model, with as little asking as it takes.
import { CoppiceError, msg } from '../core/text/phrase';
import type { Api } from '../platform/config/schema';
import type { Endpoint, ModelFacts } from './adapter';
import { addressFor } from './detection';
import type { Discovery } from './discovery';
import type { Override } from './limits';
import { findListed, isNeverListed, suggestion } from './names';
import { isCloudModel } from './ollama-address';
import { SERVICES } from './services';

/** Throws if the provider has just listed its models, and that is not among them. */
export async function lookUpModel(
  discovery: Discovery,
  endpoint: Endpoint,
  id: string,
  override: Override | undefined,
): Promise<ModelFacts> {
  // With a window of the user's, these APIs need nothing that is worth waiting for.
  const listTellsApi = endpoint.service && SERVICES[endpoint.service].severalApis;
  const isKnownEnough =
    endpoint.api.startsWith('openai') && !listTellsApi && override?.contextWindow;
  const [known, described] = await Promise.all([
    // If there is no list, the request that follows will report why.
    isKnownEnough ? discovery.knownList(endpoint) : discovery.list(endpoint, 'any').catch(() => {}),
    discovery.describe(endpoint, id, 'any'),
  ]);
  let listed = known && findListed(known, id, endpoint.api);
  if (known && !listed && !override && !isNeverListed(id)) {
    const fresh = await discovery.list(endpoint, 'new').catch(() => []);
    listed = findListed(fresh, id, endpoint.api);
    if (!listed && fresh.length > 0) throw unknownModel(endpoint, id, fresh);
  }
  return { isCloud: isCloudModel(endpoint.baseUrl, id), ...listed, ...described, id };
}

/** The endpoint through the API that this model is served by. */
export function routed(endpoint: Endpoint, { id, apis = [] }: ModelFacts): Endpoint {
  const byName = endpoint.service && SERVICES[endpoint.service].severalApis;
  const usual = byName?.find(([names]) => names.test(id))?.[1];
  const offered: Api[] = apis.length === 0 && usual ? [usual] : apis;
  // Chat Completions refuses tools together with reasoning for OpenAI's newer models.
  const preferred = /(^|\/)gpt-\d/.test(id) ? 'openai-responses' : endpoint.api;
  const api = [preferred, endpoint.api, ...offered].find((each) => offered.includes(each));
  if (!api || api === endpoint.api || !endpoint.baseUrl) return endpoint;
  return endpoint.speaking(addressFor(api, endpoint.baseUrl));
}

function unknownModel({ name, api }: Endpoint, id: string, models: ModelFacts[]): CoppiceError {
  const ids = models.map((model) => model.id);
  const remedy =
    api === 'ollama'
      ? msg`To get it, run "ollama pull ${id}".`
      : msg`To use one that is not listed, name it under "modelOverrides" in the settings.`;
  const meant = suggestion(id, ids, `${name}/`);
  return CoppiceError.usage`${name} has no model "${id}". ${meant} ${remedy}`;
}
