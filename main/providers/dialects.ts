// How services and families of models depart from the API that they claim to speak.
import type { Api, DialectSettings, OptionalPart, ServiceName } from '../platform/config/schema';

export type Dialect = Required<DialectSettings> & { send: Record<OptionalPart, boolean> };

interface Row {
  api?: Api;
  service?: ServiceName;
  /** Holds at any address, unless the row names a service too. */
  model?: RegExp;
  dialect: DialectSettings;
}

const STANDARD: Dialect = {
  callIds: 'any',
  alternateRoles: false,
  requireReasoning: false,
  requireSignatures: false,
  thinkingInText: false,
  efforts: {},
  send: {
    reasoning_effort: true,
    reasoning_summary: true,
    earlier_reasoning: true,
    include: true,
    stream_options: true,
    thinking: false,
    prompt_cache_key: false,
    cache_control: false,
    eager_input_streaming: false,
    web_search: false,
  },
  cacheHeader: '',
};

const api = 'openai-chat';

/** Every row that fits applies, and a later one wins. */
const DIALECTS: Row[] = [
  { api: 'openai-responses', dialect: { send: { prompt_cache_key: true } } },

  // These come from the models' chat templates, so they hold wherever the models are served.
  { api, model: /deepseek/i, dialect: { requireReasoning: true } },
  { api, model: /kimi/i, dialect: { requireReasoning: true, callIds: 'numbered' } },
  { api, model: /minimax/i, dialect: { thinkingInText: true } },
  { api, model: /gemma/i, dialect: { alternateRoles: true } },
  {
    api,
    model: /(mi[sx]|dev|magi|mini|code|pix|vox)s?tral/i,
    dialect: { callIds: 'nine', alternateRoles: true },
  },
  { api, model: /gemini-(?![12]\b)/i, dialect: { requireSignatures: true } },

  // Otherwise a large file is buffered, and the stream is silent while it is written.
  { service: 'anthropic', dialect: { send: { eager_input_streaming: true } } },
  { service: 'openai', dialect: { send: { prompt_cache_key: true } } },
  { service: 'openai-codex', dialect: { cacheHeader: 'session-id', send: { web_search: true } } },
  { service: 'anthropic', dialect: { send: { web_search: true } } },
  { service: 'openai', dialect: { send: { web_search: true } } },
  // OpenRouter carries signatures in its own details, and caches for Anthropic only when asked to.
  { service: 'openrouter', dialect: { requireSignatures: false } },
  { service: 'openrouter', model: /^anthropic\//, dialect: { send: { cache_control: true } } },
  { service: 'gemini', dialect: { efforts: { xhigh: 'high', max: 'high' } } },
  {
    service: 'gemini',
    model: /gemini-(?!2\.5-flash)/,
    dialect: { efforts: { off: 'low' } },
  },
  { service: 'deepseek', dialect: { requireReasoning: true, send: { thinking: true } } },
  {
    service: 'mistral',
    dialect: {
      callIds: 'nine',
      alternateRoles: true,
      send: { stream_options: false, prompt_cache_key: true },
    },
  },
  {
    service: 'mistral',
    model: /medium|small/,
    dialect: { efforts: { low: 'high', medium: 'high', xhigh: 'high', max: 'high' } },
  },
  { service: 'xai', dialect: { cacheHeader: 'x-grok-conv-id' } },
  { service: 'xai', model: /^grok-(4\.20|build)/, dialect: { send: { reasoning_effort: false } } },
  {
    service: 'groq',
    dialect: { requireReasoning: false, efforts: { xhigh: 'high', max: 'high' } },
  },
  { service: 'groq', model: /gpt-oss/, dialect: { efforts: { off: 'low' } } },
  {
    service: 'moonshot',
    dialect: { efforts: { off: 'low', medium: 'high', xhigh: 'high' } },
  },
  {
    service: 'moonshot',
    model: /^kimi-k2|^moonshot-v1/,
    dialect: { send: { reasoning_effort: false } },
  },
  {
    service: 'moonshot',
    model: /^kimi-k2\.[56]/,
    dialect: { efforts: { off: 'off' }, send: { thinking: true } },
  },
];

const without = (part: OptionalPart) => ({ send: { [part]: false } });

/** What a refusal shows of a service that the table does not know, or knows wrongly. */
export const LESSONS: [refusal: RegExp, lesson: DialectSettings][] = [
  [
    /reasoning_content.*(missing|must be passed)|missing.{0,3}reasoning_content/i,
    { requireReasoning: true },
  ],
  [/missing a thought.signature/i, { requireSignatures: true }],
  [/role 'user' after role 'tool'|roles must alternate/i, { alternateRoles: true }],
  [/call ids?\b.*length (of )?9/i, { callIds: 'nine' }],
  [/reasoning.summar/i, without('reasoning_summary')],
  [/\(include\)|['"]include['"]|encrypted content is not supported/i, without('include')],
  [/stream_options|include_usage/, without('stream_options')],
  [/prompt_cache_key/, without('prompt_cache_key')],
  [/cache_control/, without('cache_control')],
  [/eager_input_streaming/, without('eager_input_streaming')],
  [
    /^(?!.*(missing|must be passed))(?=.*(reasoning_content|messages.*\breasoning\b))/i,
    { requireReasoning: false, ...without('earlier_reasoning') },
  ],
];

export function dialectOf(endpoint: { api: Api; service?: ServiceName }, model: string): Dialect {
  const fitting = DIALECTS.filter(
    (row) =>
      (row.api ?? endpoint.api) === endpoint.api &&
      (row.service ?? endpoint.service) === endpoint.service &&
      (row.model?.test(model) ?? true),
  );
  return fitting.reduce((dialect, row) => overlay(dialect, row.dialect), STANDARD);
}

export function overlay<Base extends DialectSettings>(
  base: Base,
  over: DialectSettings = {},
): Base {
  const efforts = { ...base.efforts, ...over.efforts };
  return { ...base, ...over, efforts, send: { ...base.send, ...over.send } };
}
