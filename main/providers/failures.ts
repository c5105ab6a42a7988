// Turns whatever a provider or its SDK throws into a ModelError with a remedy.
import { isObject, parseObject, type JsonObject } from '../core/json';
import { KeyRefusal, ModelError, Outage } from '../core/models';
import { messageOf, msg, PhrasedError, type Words } from '../core/text/phrase';
import { codeOf } from '../platform/files/entries';
import { causesOf, NetworkError } from '../platform/network/failures';
import { knownKeys } from '../platform/secrets/known-keys';
import type { Endpoint } from './adapter';
import { SIGN_IN_REMEDY } from './login/oauth';
import { addressSetting } from './redirects';
import * as says from './refusals';

/** An answer other than 2xx, in the shape that both SDKs give theirs. */
export class HttpError extends PhrasedError {
  constructor(
    readonly status: number | undefined,
    words: Words,
    readonly headers?: Headers,
  ) {
    super(words);
  }
}

const LONGEST_DETAIL = 400;
const LONGEST_EXAMINED = 4000;
const DEEPEST_WRAPPING = 6;
const SHORTEST_REAL_KEY = 8;
const SHORTEST_NAME = 3;
/** What Node and undici throw while a body is read. Their messages are "aborted" and "terminated". */
const BROKEN =
  /^(ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_(SOCKET|RES_CONTENT_LENGTH_MISMATCH)|HPE_|ERR_SSL)/;
const SILENT = /^(ETIMEDOUT|UND_ERR_BODY_TIMEOUT)$/;
const KEY_HEADER = /^(authorization|(x-(goog-)?)?api-key)$/i;

export function explainFailure(error: unknown, endpoint: Endpoint, modelId = ''): ModelError {
  const explained = causesOf(error).find((cause) => cause instanceof ModelError);
  if (explained) return explained;
  const network = causesOf(error).find((cause) => cause instanceof NetworkError);
  if (network) return fromNetwork(network, endpoint);

  const cut = howCut(error, endpoint);
  if (cut) return new ModelError('transient', cut);
  // An adapter ran out of stack while it wrote out arguments that came as an object.
  if (error instanceof RangeError && error.message.includes('call stack'))
    return new ModelError('unparsed_call', msg`The arguments are nested too deep.`);

  const { status, headers, codes, param, words } = partsOf(error);
  const whole = cleaned(words, endpoint);
  const detail = whole.slice(0, LONGEST_DETAIL).replace(/(?<![.!?])$/, '.');
  // A model's name may hold a word such as "thinking".
  const evidence = `${codes.join(' ')} ${param} ${modelId.length > SHORTEST_NAME ? whole.replaceAll(modelId, '') : whole}`;
  const said = msg`${endpoint.name} said: ${detail}`;

  // A stream that is closed in good order within an event leaves half a JSON text.
  if (modelId && !status && causesOf(error).some((cause) => cause instanceof SyntaxError)) {
    const model = `${endpoint.name}/${modelId}`;
    return new ModelError(
      'transient',
      msg`The reply from ${model} was cut off, or is garbled: ${detail}`,
    );
  }

  // First, since these quote the model's own words, which may be anything.
  const isParsers = endpoint.api === 'ollama' && error instanceof HttpError && status !== 400;
  if (says.UNPARSED_CALL.test(evidence) || (isParsers && says.OLLAMA_PARSER.test(evidence))) {
    return new ModelError('unparsed_call', detail);
  }
  // A rate limit may speak of a policy of fair use.
  const isPolicy = says.POLICY.test(evidence) || codes.some((code) => says.POLICY_CODE.test(code));
  if (status !== 429 && isPolicy) {
    const remedy = msg`Reword the task, or change the model.`;
    return new ModelError(
      'policy',
      msg`The service's rules stopped this request. ${remedy} ${said}`,
    );
  }
  if (status !== 429 && says.OVERFLOW.test(evidence)) {
    const remedy = msg`Send a shorter message, or choose a model with a larger window.`;
    return new ModelError(
      'context_limit',
      msg`The request does not fit the window. ${remedy} ${said}`,
    );
  }
  const isWrongKey = status === 400 && says.WRONG_KEY.test(evidence);
  if (status === 401 || status === 403 || isWrongKey || isLoginFailure(error)) {
    const words = msg`${keyRemedy(endpoint)} ${said}`;
    return takesNewKey(endpoint)
      ? new KeyRefusal(words, endpoint.name)
      : new ModelError('key', words);
  }
  if (status === 404 || (status === 400 && says.UNKNOWN_MODEL.test(evidence))) {
    return new ModelError('unknown_model', msg`${modelRemedy(endpoint, modelId)} ${said}`);
  }
  if (status === 402 || says.NO_CREDIT.test(evidence)) {
    return new ModelError('rejected', msg`The account is out of credit: top it up. ${said}`);
  }
  if (status === undefined || status >= 500 || [408, 409, 429].includes(status)) {
    const failed = status
      ? msg`${endpoint.name} failed (${status}): ${detail}`
      : msg`${endpoint.name} failed: ${detail}`;
    const problem = status === 429 ? msg`${endpoint.name} is limiting requests: ${detail}` : failed;
    return new ModelError('transient', problem, retryAfter(headers));
  }
  if (status === 413) {
    const remedy = msg`Rewind to before a large message, or start afresh with /clear.`;
    return new ModelError('rejected', msg`The request is too large (413). ${remedy} ${said}`);
  }
  if (/does not support tools/.test(detail)) {
    return new ModelError('rejected', msg`${modelId} cannot call tools. Choose a model that can.`);
  }
  if (/Function tools with reasoning_effort/.test(detail)) {
    const remedy = endpoint.official
      ? msg`Use openai/${modelId}, which speaks Responses.`
      : msg`Set "providers.${endpoint.name}.api" to "openai-responses".`;
    return new ModelError('rejected', msg`${remedy} ${said}`);
  }
  const isOfEffort = says.THINKING.test(evidence) && !says.EARLIER_THINKING.test(evidence);
  // OpenAI's message may name only the value, and the parameter comes beside it.
  const reason = param && !detail.includes(param) ? `${detail} (${param})` : detail;
  return new ModelError(
    isOfEffort ? 'thinking' : 'rejected',
    msg`${endpoint.name} refused the request (${status}): ${reason}`,
  );
}

export function missingKeyMessage({ name, kind, keyName, variables }: Endpoint): Words {
  if (kind === 'plan') return msg`${name} needs a ChatGPT plan. ${SIGN_IN_REMEDY}`;
  return msg`${name} needs a key. Set ${keyName} in the environment or in ${variables.file}.`;
}

function fromNetwork(error: NetworkError, { api, name }: Endpoint): ModelError {
  if (error.kind === 'passing') return new ModelError('transient', error.words);
  if (error.kind === 'setup') return new ModelError('unreachable', error.words);
  const remedy =
    api === 'ollama'
      ? msg`Start Ollama with /setup or "ollama serve", or correct its address.`
      : msg`Check that the server is running, your connection, and ${addressSetting(name)}.`;
  return new Outage(msg`${error.words} ${remedy}`);
}

function howCut(error: unknown, { name }: Endpoint): Words | undefined {
  const hasCode = (codes: RegExp) =>
    causesOf(error).some((cause) => codes.test(codeOf(cause) ?? ''));
  if (hasCode(SILENT)) return msg`${name} fell silent before its answer was complete.`;
  if (hasCode(BROKEN)) return msg`The connection to ${name} broke before the answer was complete.`;
  return undefined;
}

function isLoginFailure(error: unknown): boolean {
  return error instanceof Error && /Credentials|WorkloadIdentity/.test(error.constructor.name);
}

function keyRemedy(endpoint: Endpoint): Words {
  const { name, key, keyName, variables } = endpoint;
  if (endpoint.kind === 'plan') return msg`The sign-in was refused. ${SIGN_IN_REMEDY}`;
  if (hasKeyHeader(endpoint)) return msg`The key was refused. Check "providers.${name}.headers".`;
  if (!keyName)
    return takesNewKey(endpoint)
      ? msg`${name} wants a key. Enter one in the window, or name its variable in "providers.${name}.apiKeyEnv".`
      : msg`${name} wants a key. Name its variable in "providers.${name}.apiKeyEnv".`;
  if (!key) return missingKeyMessage(endpoint);
  const source = variables.sourceOf(keyName);
  if (source === 'environment')
    return msg`The key was refused. Check ${keyName} in the environment.`;
  return source === 'keychain'
    ? msg`The key that is saved in the keychain was refused. Enter another in the window.`
    : msg`The key that is saved in ${variables.file} was refused. Enter another in the window, or change ${keyName} in that file.`;
}

/** Whether a key that is saved now would be the one that is sent. */
function takesNewKey(endpoint: Endpoint): boolean {
  const { kind, keyName, variables } = endpoint;
  if (kind === 'plan' || hasKeyHeader(endpoint)) return false;
  return keyName ? !variables.isFromEnvironment(keyName) : kind === 'own';
}

function hasKeyHeader({ headers }: Endpoint): boolean {
  return Object.keys(headers).some((name) => KEY_HEADER.test(name));
}

function modelRemedy({ name, api }: Endpoint, modelId: string): Words {
  if (!modelId)
    return msg`There is no list of models at that address: check ${addressSetting(name)}.`;
  return api === 'ollama'
    ? msg`${name} has no model "${modelId}". Choose another with /model or -m, or run "ollama pull ${modelId}".`
    : msg`${name} has no model "${modelId}". Choose another with /model or -m, or check ${addressSetting(name)}.`;
}

/** Services wrap an error in a list, in another error, or as text in a gateway's own. */
function layersOf(error: unknown, depth = 0): JsonObject[] {
  const layer: unknown = Array.isArray(error) ? error[0] : error;
  if (!isObject(layer) || depth > DEEPEST_WRAPPING) return [];
  const inner = (isObject(layer.metadata) && layer.metadata.raw) || layer.error;
  const opened =
    typeof inner === 'string'
      ? (parseObject(inner.trim().replace(/^\[|\]$/g, '')) ?? { message: inner })
      : inner;
  return [layer, ...layersOf(opened, depth + 1)];
}

function partsOf(error: unknown) {
  const layers = layersOf(error);
  const all = (...keys: string[]) => layers.flatMap((layer) => keys.map((key) => layer[key]));
  const texts = (...keys: string[]) => all(...keys).filter((each) => typeof each === 'string');
  const codes = texts('code', 'type');
  // An error inside a stream has no status but the one that it names, or that its code implies.
  const named = all('status', 'code').find(
    (each): each is number => typeof each === 'number' && each >= 400 && each < 600,
  );
  return {
    status: named ?? (codes.some((code) => says.FAULTY_REQUEST_CODE.test(code)) ? 400 : undefined),
    headers: (layers[0] as Partial<HttpError> | undefined)?.headers,
    codes,
    param: texts('param').at(-1) ?? '',
    words: texts('message', 'detail').findLast((text) => text.trim()) ?? messageOf(error),
  };
}

/** On one line, and without any key. */
function cleaned(text: string, { key }: Endpoint): string {
  const masked = knownKeys.mask(key ? withoutKey(text, key) : text);
  return masked.replace(/\s+/g, ' ').trim().slice(0, LONGEST_EXAMINED);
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
