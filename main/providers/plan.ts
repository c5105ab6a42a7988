// The service behind a ChatGPT plan. It speaks Responses, and has a list and a quota of its own.
import * as z from 'zod';
import { isObject, parseObject } from '../core/json';
import { ModelError, THINKING_LEVELS } from '../core/models';
import { msg } from '../core/text/phrase';
import type { Configuration } from '../platform/config/configuration';
import type { Fetch } from '../platform/network/network';
import type { Endpoint, ModelFacts } from './adapter';
import { HttpError } from './failures';
import type { Login } from './login/login';
import { accountOf, ORIGINATOR } from './login/oauth';
import { probe } from './probe';

export const PLAN_PROVIDER = 'openai-codex';

export interface QuotaWindow {
  usedPercent: number;
  /** Its length. */
  minutes: number;
  resetsAt: number | null;
}

/** The service leaves out the models that need a newer Codex than the one named. */
const CLIENT_VERSION = '1.0.0';

const modelList = z.object({
  models: z.array(
    z.object({
      slug: z.string(),
      visibility: z.string().nullish(),
      context_window: z.number().nullish(),
      input_modalities: z.array(z.string()).nullish(),
      supported_reasoning_levels: z.array(z.object({ effort: z.string() })).nullish(),
    }),
  ),
});
const quotaWindow = z
  .object({
    used_percent: z.number(),
    limit_window_seconds: z.number(),
    reset_at: z.number().nullish(),
  })
  .nullish();
const quota = z.object({
  rate_limit: z.object({ primary_window: quotaWindow, secondary_window: quotaWindow }).nullish(),
});

/** Sends the current token with each request, and renews one that is refused, once. */
export function signedIn(fetch: Fetch, login: Login, configuration: Configuration): Fetch {
  return async (input, init) => {
    const send = (token: string) => {
      const headers = new Headers(init?.headers);
      const { id } = accountOf(token);
      headers.set('authorization', `Bearer ${token}`);
      headers.set('originator', ORIGINATOR);
      if (id) headers.set('chatgpt-account-id', id);
      return fetch(input, { ...init, headers: [...headers] });
    };
    const token = await login.token(configuration);
    let response = await send(token);
    if (response.status === 401) {
      await response.body?.cancel();
      response = await send(await login.token(configuration, { refused: token }));
    }
    return response.ok ? response : inTheUsualForm(response);
  };
}

async function inTheUsualForm(response: Response): Promise<Response> {
  const text = await response.text();
  const { error, detail } = parseObject(text) ?? {};
  if (isObject(error) && error.type === 'usage_limit_reached') {
    const { resets_at: seconds } = error;
    const until = typeof seconds === 'number' && new Date(seconds * 1000).toLocaleString();
    const problem = until
      ? msg`The quota of your ChatGPT plan is used up until ${until}.`
      : msg`The quota of your ChatGPT plan is used up.`;
    throw new ModelError('rejected', msg`${problem} Wait, or change the model.`);
  }
  // The SDK would drop a message that is not under `error`.
  const body = typeof detail === 'string' ? JSON.stringify({ error: { message: detail } }) : text;
  return new Response(body || null, { status: response.status, headers: [...response.headers] });
}

export async function listPlanModels(endpoint: Endpoint, signal: AbortSignal) {
  const url = `${endpoint.baseUrl}/models?client_version=${CLIENT_VERSION}`;
  const { models } = await get(endpoint, url, modelList, signal);
  return models.map((model): ModelFacts => {
    const efforts = model.supported_reasoning_levels?.map(({ effort }) => effort) ?? [];
    return {
      id: model.slug,
      hidden: (model.visibility ?? 'list') !== 'list',
      contextWindow: model.context_window || undefined,
      images: model.input_modalities?.includes('image'),
      efforts: THINKING_LEVELS.filter((level) => efforts.includes(level.replace('off', 'none'))),
    };
  });
}

export async function readQuota(endpoint: Endpoint, signal: AbortSignal): Promise<QuotaWindow[]> {
  const url = `${endpoint.baseUrl?.replace(/\/codex$/, '')}/wham/usage`;
  const { rate_limit: limits } = await get(endpoint, url, quota, signal);
  return [limits?.primary_window ?? [], limits?.secondary_window ?? []].flat().map((window) => ({
    usedPercent: window.used_percent,
    minutes: Math.round(window.limit_window_seconds / 60),
    resetsAt: window.reset_at ? window.reset_at * 1000 : null,
  }));
}

async function get<Body>(
  endpoint: Endpoint,
  url: string,
  schema: z.ZodType<Body>,
  signal: AbortSignal,
): Promise<Body> {
  const { status, body } = await probe(endpoint, url, signal);
  if (status >= 400) throw new HttpError(status, `status ${status}`);
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  throw new ModelError('rejected', msg`ChatGPT answered in a form that Coppice does not know.`);
}
