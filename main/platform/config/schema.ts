import * as z from 'zod';
import { parseLanguage } from '../../../language/languages';
import { THINKING_LEVELS } from '../../core/models';
import { orSay } from '../../core/text/issues';
import { msg } from '../../core/text/phrase';
import { permissionSettings } from './sections/permissions';
import { dialectSettings, SERVICE_NAMES } from './sections/providers';
import { worktreeSettings } from './sections/worktrees';

export const APIS = ['anthropic', 'openai-chat', 'openai-responses', 'ollama'] as const;
export type Api = (typeof APIS)[number];

export const modelName = z.string().regex(/^[^/\s]+\/\S+$/, orSay(msg`expected PROVIDER/MODEL`));
export const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, orSay(msg`expected the name of a variable, not a key`));
const count = z.int().min(0);
const names = z.array(z.string());

/** Every key is optional, so that one that is wrong can be left out. */
const section = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

/** 0, like leaving it out, sets no limit. */
const retention = section({ keepDays: z.int().min(0), keepSessions: z.int().min(0) });
export type Retention = z.infer<typeof retention>;

const provider = section({
  api: z.enum(APIS),
  baseUrl: z.url({ protocol: /^https?$/, ...orSay(msg`expected an http:// or https:// address`) }),
  apiKeyEnv: variableName,
  headers: z.record(z.string(), z.string()),
  service: z.enum(SERVICE_NAMES),
  dialect: dialectSettings,
});

const domain = z
  .string()
  .regex(
    /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:.]+\])(:\d{1,5})?$/i,
    orSay(msg`expected a host name such as example.com, *.example.com or example.com:8443`),
  );

const price = z.number().min(0);
const modelOverride = section({
  contextWindow: z.int().min(1024),
  maxOutputTokens: z.int().min(1),
  images: z.boolean(),
  price: section({ input: price, output: price, cacheRead: price, cacheWrite: price }),
  dialect: dialectSettings,
});

export const settingsSchema = section({
  $schema: z.string(),
  model: modelName,
  models: z.array(modelName),
  thinking: z.enum(THINKING_LEVELS),
  maxTurns: count,
  maxRetries: count,
  providers: z.record(z.string().regex(/^[^/\s]+$/), provider),
  modelOverrides: z.record(z.string(), modelOverride),
  budget: section({ perRun: price, perDay: price }),
  ...permissionSettings,
  instructions: z.union([z.string(), names], orSay(msg`expected a text or a list of texts`)),
  memory: section({ enabled: z.boolean(), tidy: z.boolean() }),
  shell: section({ path: z.string() }),
  encodings: z.record(
    z.string().min(1),
    z.string().regex(/^[\w.:-]+$/, orSay(msg`expected an encoding`)),
  ),
  editor: section({ command: z.string() }),
  sandbox: section({
    enabled: z.boolean(),
    strict: z.boolean(),
    allowWrite: z.array(z.string().min(1)),
    allowRead: z.array(z.string().min(1)),
    allowVariables: z.array(z.string().min(1)),
    allowedDomains: z.array(domain),
    localPorts: z.array(z.int().min(1024).max(65_535)),
    credentials: z.array(
      z.string().regex(/^[\w-]+(\.[\w-]+)*$/, orSay(msg`expected the name of a host`)),
    ),
  }),
  trustedProjects: z.array(
    z
      .string()
      .regex(
        /^(~$|~?[\\/]|[a-z]:[\\/])/i,
        orSay(msg`expected a full path, or one that starts with ~`),
      ),
  ),
  worktree: worktreeSettings,
  history: retention,
  network: section({ caFile: z.string() }),
  plugins: section({
    disabled: names,
    registry: z.url({ protocol: /^https?$/ }),
    settings: z.record(z.string(), z.record(z.string(), z.unknown())),
  }),
  tools: section({ disabled: names }),
  subagents: section({
    maxParallel: z.int().min(1).max(50),
    background: z.boolean(),
    backgroundAfter: z.number().min(0).max(86_400),
  }),
  teams: section({ coordinator: z.boolean(), maxMessages: z.int().min(1).max(100_000) }),
  toolSearch: section({ tools: count, windowShare: z.number().min(0).max(1) }),
  // The plugins that these are for check them, one by one.
  mcpServers: z.record(z.string(), z.looseObject({})),
  hooks: z.array(z.looseObject({})),
  lang: z.string().refine(parseLanguage, orSay(msg`expected en, ja or zh-CN`)),
  updateCheck: z.boolean(),
  updateUrl: z
    .string()
    .regex(
      /^(https:\/\/[\w.-]+|http:\/\/(localhost|127\.0\.0\.1))(:\d{1,5})?(\/[^\s?#]*)?$/,
      orSay(msg`expected an https:// address`),
    ),
});

export type Settings = z.infer<typeof settingsSchema>;
export type ProviderSettings = z.infer<typeof provider>;

export const DEFAULTS = {
  thinking: 'medium',
  mode: 'edits',
  maxTurns: 200,
  maxRetries: 5,
  subagents: { maxParallel: 8, background: true, backgroundAfter: 120 },
  teams: { maxMessages: 200 },
} as const;

/** What holds where nothing is set, as far as a value can say it. */
export const DEFAULT_SETTINGS: Settings = {
  thinking: DEFAULTS.thinking,
  maxTurns: DEFAULTS.maxTurns,
  maxRetries: DEFAULTS.maxRetries,
  permissions: { mode: DEFAULTS.mode, secondOpinion: false },
  sandbox: { enabled: true, strict: false },
  worktree: { install: 'sandboxed', sandbox: true, method: 'merge', handBackRounds: 0 },
  memory: { enabled: true, tidy: true },
  history: { keepDays: 0, keepSessions: 0 },
  subagents: DEFAULTS.subagents,
  teams: { ...DEFAULTS.teams, coordinator: false },
  updateCheck: true,
};

/** A mistake under these keys could leave the user less protected than they believe. */
export const STRICT_KEYS: readonly PropertyKey[] = ['permissions', 'sandbox'];
