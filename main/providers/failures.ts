// Turns whatever a provider or its SDK throws into a ModelError with a remedy.
import { messageOf } from '../core/errors';
import { isObject } from '../core/json';
import { ModelError, Outage } from '../core/models';
import { SIGN_IN_REMEDY } from '../login/oauth';
import { causesOf, NetworkError } from '../network/failures';
import { knownKeys } from '../secrets/known-keys';
import type { Endpoint } from './adapter';

/** An answer other than 2xx, in the shape that both SDKs give theirs. */
export class HttpError extends Error {
  constructor(
    readonly status: number | undefined,
    message: string,
    readonly headers?: Headers,
  ) {
    super(message);
  }
}

const OVERFLOW = new RegExp(
  [
    'prompt is too long',
    'context_length_exceeded',
    'exceeds the (available )?context',
    'maximum (context|prompt) length',
    '(longer|greater) than the context length',
    'reduce the length of the messages',
    'input token count.*exceeds the maximum',
  ].join('|'),
  'i',
);
const THINKING_REFUSED =
  /reasoning[_. ]effort|'reasoning|support thinking|think value|thinking\.type|\beffort\b/i;
const UNKNOWN_MODEL = /model_not_found|not a valid model|model.*(not found|does not exist)/i;
const NO_CREDIT = /insufficient_quota|credit balance/i;
const LONGEST_DETAIL = 400;
const SHORTEST_REAL_KEY = 8;

export function explainFailure(error: unknown, endpoint: Endpoint, modelId = ''): ModelError {
  const explained = causesOf(error).find((cause) => cause instanceof ModelError);
  if (explained) return explained;
  const network = causesOf(error).find((cause) => cause instanceof NetworkError);
  if (network) return fromNetwork(network, endpoint);

  const { status, headers, code, param } = (isObject(error) ? error : {}) as Partial<HttpError> & {
    code?: unknown;
    param?: unknown;
  };
  const detail = detailOf(error, endpoint);
  const evidence = `${typeof code === 'string' ? code : ''} ${detail}`;
  const said = `${endpoint.name} said: ${detail}`;

  if (status !== 429 && OVERFLOW.test(evidence)) {
    const remedy = 'Send a shorter message, or choose a model with a larger window.';
    return new ModelError(
      'context_limit',
      `The request does not fit the window. ${remedy} ${said}`,
    );
  }
  if (status === 401 || status === 403 || isLoginFailure(error)) {
    return new ModelError('key', `${keyRemedy(endpoint)} ${said}`);
  }
  if (status === 404 || (status === 400 && UNKNOWN_MODEL.test(evidence))) {
    return new ModelError('unknown_model', `${modelRemedy(endpoint, modelId)} ${said}`);
  }
  if (status === 402 || NO_CREDIT.test(evidence)) {
    return new ModelError('rejected', `The account is out of credit: top it up. ${said}`);
  }
  if (status === undefined || status >= 500 || [408, 409, 429].includes(status)) {
    const what = status === 429 ? 'is limiting requests' : `failed${status ? ` (${status})` : ''}`;
    return new ModelError('transient', `${endpoint.name} ${what}: ${detail}`, retryAfter(headers));
  }
  if (status === 413) {
    const remedy = 'Rewind to before a large message, or start afresh with /clear.';
    return new ModelError('rejected', `The request is too large (413). ${remedy} ${said}`);
  }
  if (/does not support tools/.test(detail)) {
    return new ModelError('rejected', `${modelId} cannot call tools. Choose a model that can.`);
  }
  if (/Function tools with reasoning_effort/.test(detail)) {
    return new ModelError('rejected', `Use openai/${modelId}, which speaks Responses. ${said}`);
  }
  // OpenAI's message names only the value, and the parameter comes beside it.
  const subject = `${typeof param === 'string' ? param : ''} ${detail}`;
  const failure = THINKING_REFUSED.test(subject) ? 'thinking' : 'rejected';
  return new ModelError(failure, `${endpoint.name} refused the request (${status}): ${detail}`);
}

export function missingKeyMessage({ name, kind, keyName, variables }: Endpoint): string {
  if (kind === 'plan') return `${name} needs a ChatGPT plan. ${SIGN_IN_REMEDY}`;
  return `${name} needs a key. Set ${keyName} in the environment or in ${variables.file}.`;
}

function fromNetwork(error: NetworkError, { api, name }: Endpoint): ModelError {
  if (error.kind === 'passing') return new ModelError('transient', error.message);
  if (error.kind === 'setup') return new ModelError('unreachable', error.message);
  const remedy =
    api === 'ollama'
      ? 'Start Ollama with /setup or "ollama serve", or correct its address.'
      : `Check that the server is running, your connection, and "providers.${name}.baseUrl".`;
  return new Outage(`${error.message} ${remedy}`);
}

function isLoginFailure(error: unknown): boolean {
  return error instanceof Error && /Credentials|WorkloadIdentity/.test(error.constructor.name);
}

function keyRemedy(endpoint: Endpoint): string {
  const { name, key, keyName, variables } = endpoint;
  if (endpoint.kind === 'plan') return `The sign-in was refused. ${SIGN_IN_REMEDY}`;
  if (!keyName) return `${name} wants a key. Name its variable in "providers.${name}.apiKeyEnv".`;
  if (!key) return missingKeyMessage(endpoint);
  const source = variables.sourceOf(keyName);
  if (source === 'keychain') return "The key was refused. Enter another in the window's settings.";
  const place = source === 'environment' ? 'the environment' : variables.file;
  return `The key was refused. Check ${keyName} in ${place}.`;
}

function modelRemedy({ name, api }: Endpoint, modelId: string): string {
  const check = `check "providers.${name}.baseUrl"`;
  if (!modelId) return `There is no list of models at that address: ${check}.`;
  const remedy = api === 'ollama' ? `run "ollama pull ${modelId}"` : check;
  return `${name} has no model "${modelId}". Choose another with /model or -m, or ${remedy}.`;
}

/** The provider's own words, without the JSON around them and without the key. */
function detailOf(error: unknown, { key }: Endpoint): string {
  let body: unknown = isObject(error) ? error.error : undefined;
  if (isObject(body) && body.error) body = body.error;
  const inner = isObject(body) ? body.message : body;
  const text = typeof inner === 'string' ? inner : messageOf(error);
  const line = knownKeys
    .mask(key ? withoutKey(text, key) : text)
    .replace(/\s+/g, ' ')
    .trim();
  return line.slice(0, LONGEST_DETAIL).replace(/(?<![.!?])$/, '.');
}

/** A local server is often given a stand-in such as "x", which is also a part of many words. */
function withoutKey(text: string, key: string): string {
  return text.replaceAll(key, (found, at: number) => {
    const isInWord = /\w/.test(text.charAt(at - 1) + text.charAt(at + key.length));
    return isInWord && key.length < SHORTEST_REAL_KEY ? found : '[key]';
  });
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const milliseconds = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  if (milliseconds >= 0) return milliseconds;
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const delay = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return delay >= 0 ? delay : undefined;
}
