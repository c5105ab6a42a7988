// Finds out which API a server speaks, from an address as people write it.
import { ModelError } from '../core/models';
import { CoppiceError, msg } from '../core/text/phrase';
import type { Api } from '../platform/config/schema';
import type { ApiAddress, Endpoint } from './adapter';
import { listDeployments } from './azure';
import { HttpError } from './failures';
import { objectsIn, probe, rootOf, type Probed } from './probe';
import { WRONG_KEY } from './refusals';
import { azureAddress, serviceAt, SERVICES } from './services';

const PATH_OF_A_REQUEST = /\/(chat\/completions|responses|messages|models|api\/(chat|tags))$/;
const REFUSALS = [401, 403];

/** Takes a bare `host:port`, and the address of a request as well as that of the server. */
export function baseUrlFrom(typed: string): string {
  const text = typed.trim();
  const [host = ''] = text.split('/');
  const isNearby = /^[^.]*$|^[\d.]+$|\.(local|lan|internal)$|:(?!443$)\d+$/.test(host);
  const whole = text.includes('://') ? text : `${isNearby ? 'http' : 'https'}://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw CoppiceError.usage`That is no address. Write one such as http://localhost:8080.`;
  // Azure's portal shows the address of a request in an older API.
  if (serviceAt(whole) === 'azure') url.searchParams.delete('api-version');
  if (url.username || url.password || url.search) {
    const remedy = msg`Give a key apart from it, and anything else in "headers" in the settings.`;
    throw CoppiceError.usage`The address may hold no password and no query. ${remedy}`;
  }
  // The addresses that mean "listen everywhere" cannot be connected to on every system.
  url.hostname = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' }[url.hostname] ?? url.hostname;
  return url.origin + url.pathname.replace(/\/+$/, '').replace(PATH_OF_A_REQUEST, '');
}

/** The address in the form that the API's own SDK takes. */
export function addressFor(api: Api, baseUrl: string): ApiAddress {
  if (!api.startsWith('openai')) return { api, baseUrl: rootOf(baseUrl) };
  return { api, baseUrl: new URL(baseUrl).pathname === '/' ? `${baseUrl}/v1` : baseUrl };
}

export async function detectApi(endpoint: Endpoint, signal: AbortSignal): Promise<ApiAddress> {
  const given = baseUrlFrom(endpoint.baseUrl ?? '');
  if (endpoint.service === 'azure' && !/\/anthropic\b/.test(given)) {
    const address = { api: SERVICES.azure.api, baseUrl: azureAddress(given) ?? given };
    await listDeployments(endpoint.speaking(address), signal);
    return address;
  }
  const root = rootOf(given);
  const bases = root === given ? [`${root}/v1`, root] : [given];
  const [ollama, ...lists] = await Promise.allSettled([
    isOllama(endpoint, given, signal),
    ...bases.map((base) => listAt(endpoint, base, signal)),
  ]);
  if (ollama.status === 'fulfilled' && ollama.value) return { api: 'ollama', baseUrl: root };

  const answers = lists.flatMap((list) => (list.status === 'fulfilled' ? [list.value] : []));
  const found = answers.find(({ body }) => Array.isArray(body.data));
  if (found) return apiOfList(found);
  const refused = answers.find(
    ({ status, text }) => REFUSALS.includes(status) || WRONG_KEY.test(text),
  );
  if (refused) throw new HttpError(401, `status ${refused.status}`);
  if (lists[0]?.status === 'rejected') throw lists[0].reason;
  const problem = msg`${bases[0]}/models gave no list of models (status ${answers[0]?.status}).`;
  throw new ModelError('rejected', msg`${problem} Check the address, or name the API.`);
}

/** Its compatible endpoints cannot set the window, so its own API is taken even for `/v1`. */
async function isOllama(endpoint: Endpoint, given: string, signal: AbortSignal): Promise<boolean> {
  const root = rootOf(given);
  // Gateways imitate its API, so it takes its greeting to overrule an address that ends in /v1.
  if (root !== given) return (await probe(endpoint, root, signal)).text === 'Ollama is running';
  const [version, tags] = await Promise.all([
    probe(endpoint, `${root}/api/version`, signal),
    probe(endpoint, `${root}/api/tags`, signal),
  ]);
  return typeof version.body.version === 'string' && 'models' in tags.body;
}

async function listAt(endpoint: Endpoint, baseUrl: string, signal: AbortSignal) {
  const url = `${baseUrl}/models`;
  const plain = await probe(endpoint, url, signal);
  if (![400, ...REFUSALS].includes(plain.status)) return { ...plain, baseUrl };
  // Not sent at first, because gateways that speak both answer in Anthropic's form on seeing them.
  const { key } = endpoint;
  const headers = { 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) };
  return { ...(await probe(endpoint, url, signal, headers)), baseUrl };
}

function apiOfList({ body, baseUrl }: Probed & { baseUrl: string }): ApiAddress {
  const [first] = objectsIn(body.data);
  if (first?.type === 'model' && !first.object) return addressFor('anthropic', baseUrl);
  // OpenAI's newer models take tools together with reasoning only there.
  const isOpenAi = serviceAt(baseUrl) === 'openai';
  return { api: isOpenAi ? 'openai-responses' : 'openai-chat', baseUrl };
}
