// What the settings may say of the way that a service speaks.
import * as z from 'zod';
import { THINKING_LEVELS } from '../../../core/models';
import { orSay } from '../../../core/text/issues';
import { msg } from '../../../core/text/phrase';

export const SERVICE_NAMES = [
  'anthropic',
  'openai',
  'openrouter',
  'commandcode',
  'openai-codex',
  'ollama',
  'gemini',
  'deepseek',
  'mistral',
  'xai',
  'groq',
  'moonshot',
  'azure',
  'lmstudio',
] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

/** The parts of a request that it can do without. */
const OPTIONAL_PARTS = [
  'reasoning_effort',
  'reasoning_summary',
  'thinking',
  'earlier_reasoning',
  'include',
  'stream_options',
  'prompt_cache_key',
  'cache_control',
  'eager_input_streaming',
] as const;
export type OptionalPart = (typeof OPTIONAL_PARTS)[number];

const level = z.enum(THINKING_LEVELS);

export const dialectSettings = z
  .strictObject({
    callIds: z.enum(['any', 'nine', 'numbered']),
    alternateRoles: z.boolean(),
    requireReasoning: z.boolean(),
    requireSignatures: z.boolean(),
    thinkingInText: z.boolean(),
    efforts: z.partialRecord(level, z.enum([...THINKING_LEVELS, 'default'])),
    send: z.partialRecord(z.enum(OPTIONAL_PARTS), z.boolean()),
    cacheHeader: z.string().regex(/^[\w-]*$/, orSay(msg`expected the name of a header`)),
  })
  .partial();

export type DialectSettings = z.infer<typeof dialectSettings>;
