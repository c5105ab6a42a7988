import * as z from 'zod';
import { parseLanguage } from '../../../language/languages';
import { THINKING_LEVELS } from '../../core/models';
import { modeNamed, MODES } from '../../core/permissions';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { problemWith, type RuleList } from '../permissions/rules';

export const APIS = ['anthropic', 'openai-chat', 'openai-responses', 'ollama'] as const;
export type Api = (typeof APIS)[number];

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
  'web_search',
] as const;
export type OptionalPart = (typeof OPTIONAL_PARTS)[number];

export const PRESET_NAMES = ['guard', 'read-only-shell', 'tests'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export const INSTALL_CHOICES = ['sandboxed', 'always', 'never'] as const;

const matching = (form: RegExp, complaint: Words) => z.string().regex(form, orSay(complaint));

export const modelName = matching(/^[^/\s]+\/\S+$/, msg`expected PROVIDER/MODEL`);
/** The provider may be left out where only one has the model. */
const anyModel = matching(/^(?:[^/\s]+|[^/\s]+\/\S+)$/, msg`expected MODEL or PROVIDER/MODEL`);
export const providerOf = (model: string) => /^([^/]+)\//.exec(model)?.[1];
export const variableName = matching(
  /^[A-Za-z_]\w*$/,
  msg`expected the name of a variable, not a key`,
);
const count = z.int().min(0);
const names = z.array(z.string());

/** Every key is optional, so that one that is wrong can be left out. */
const section = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

/** 0, like leaving it out, sets no limit. */
const retention = section({ keepDays: count, keepSessions: count });
export type Retention = z.infer<typeof retention>;

/** What the settings may say of the way that a service speaks. */
export const dialectSettings = section({
  callIds: z.enum(['any', 'nine', 'numbered']),
  alternateRoles: z.boolean(),
  requireReasoning: z.boolean(),
  requireSignatures: z.boolean(),
  thinkingInText: z.boolean(),
  efforts: z.partialRecord(z.enum(THINKING_LEVELS), z.enum([...THINKING_LEVELS, 'default'])),
  send: z.partialRecord(z.enum(OPTIONAL_PARTS), z.boolean()),
  cacheHeader: matching(/^[\w-]*$/, msg`expected the name of a header`),
});
export type DialectSettings = z.infer<typeof dialectSettings>;

const provider = section({
  api: z.enum(APIS),
  baseUrl: z.url({ protocol: /^https?$/, ...orSay(msg`expected an http:// or https:// address`) }),
  apiKeyEnv: variableName,
  headers: z.record(z.string(), z.string()),
  service: z.enum(SERVICE_NAMES),
  dialect: dialectSettings,
});

const domain = matching(
  /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:.]+\])(:\d{1,5})?$/i,
  msg`expected a host name such as example.com, *.example.com or example.com:8443`,
);

const price = z.number().min(0);
const modelOverride = section({
  contextWindow: z.int().min(1024),
  maxOutputTokens: z.int().min(1),
  images: z.boolean(),
  documents: z.boolean(),
  price: section({ input: price, output: price, cacheRead: price, cacheWrite: price }),
  dialect: dialectSettings,
});

const mode = z.preprocess(
  (name) => (typeof name === 'string' ? (modeNamed(name) ?? name) : name),
  z.enum(MODES),
);
const rules = (list: RuleList) =>
  z.array(
    z.string().refine(
      (text) => problemWith(text, list) === undefined,
      orSay((input) => problemWith(String(input), list)),
    ),
  );
const presets = z.array(z.enum(PRESET_NAMES));
const risk = z.number().min(0).max(1);
const permissions = section({
  mode,
  allow: rules('allow'),
  ask: rules('ask'),
  softDeny: rules('softDeny'),
  deny: rules('deny'),
  presets,
  disabledPresets: presets,
  secondOpinion: z.boolean(),
  riskThresholds: section({ safe: risk, risky: risk, dangerous: risk }),
});
export type PermissionSettings = z.infer<typeof permissions>;

const command = matching(/\S/, msg`expected a command`);
const worktree = section({
  setup: command,
  /** Without `setup`: where the installs that lockfiles call for may run. */
  install: z.enum(INSTALL_CHOICES),
  run: command,
  check: command,
  link: z.array(z.string().min(1)),
  /** Ignored files to copy, as gitignore patterns from the root. */
  copy: z.array(matching(/\S/, msg`expected a pattern`)),
  /** False lets what runs an agent's code without a click, such as the check, leave the sandbox. */
  sandbox: z.boolean(),
  method: z.enum(['merge', 'squash']),
  /** Base branches that are landed on by pull request. */
  protected: z.array(z.string().min(1)),
  /** How often a landing that fails goes back to the agent, and is tried again, without a click. */
  handBackRounds: z.int().min(0).max(10),
});
export type WorktreeSettings = z.infer<typeof worktree>;

/** How Coppice talks to an agent that is a program of someone else's. */
const AGENT_KINDS = ['acp', 'terminal'] as const;
export type AgentKind = (typeof AGENT_KINDS)[number];

const agent = section({
  kind: z.enum(AGENT_KINDS),
  command,
  args: names,
  resumeArgs: names,
  env: z.record(variableName, z.string()),
});
export type AgentSettings = z.infer<typeof agent>;

const languageServer = section({
  enabled: z.boolean(),
  command,
  args: names,
  extensions: z.array(matching(/^[\w.+-]+$/, msg`expected an extension such as .zig`)).min(1),
  env: z.record(variableName, z.string()),
  languageId: z.string(),
  initializationOptions: z.looseObject({}),
  settings: z.looseObject({}),
  waitSeconds: z.number().min(0.01).max(60),
});

export const settingsSchema = section({
  $schema: z.string(),
  model: anyModel,
  models: z.array(anyModel),
  thinking: z.enum(THINKING_LEVELS),
  maxTurns: count,
  maxRetries: count,
  agents: z.record(z.string().regex(/^(?!coppice$)\w[\w.-]{0,99}$/), agent),
  providers: z.record(z.string().regex(/^[^/\s]+$/), provider),
  modelOverrides: z.record(z.string(), modelOverride),
  budget: section({ perRun: price, perDay: price }),
  permissions,
  judgeModel: anyModel,
  instructions: z.union([z.string(), names], orSay(msg`expected a text or a list of texts`)),
  instructionFiles: z.boolean(),
  otherAgentFiles: z.boolean(),
  memory: section({ enabled: z.boolean(), tidy: z.boolean() }),
  shell: section({ path: z.string() }),
  encodings: z.record(z.string().min(1), matching(/^[\w.:-]+$/, msg`expected an encoding`)),
  editor: section({ command: z.string() }),
  sandbox: section({
    enabled: z.boolean(),
    strict: z.boolean(),
    allowWrite: z.array(z.string().min(1)),
    allowRead: z.array(z.string().min(1)),
    allowVariables: z.array(z.string().min(1)),
    allowedDomains: z.array(domain),
    localPorts: z.array(z.int().min(1024).max(65_535)),
    credentials: z.array(matching(/^[\w-]+(\.[\w-]+)*$/, msg`expected the name of a host`)),
  }),
  trustedProjects: z.array(
    matching(/^(~$|~?[\\/]|[a-z]:[\\/])/i, msg`expected a full path, or one that starts with ~`),
  ),
  worktree,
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
  languageServers: z.record(z.string(), languageServer),
  // The plugins that these are for check them, one by one.
  mcpServers: z.record(z.string(), z.looseObject({})),
  hooks: z.array(z.looseObject({})),
  lang: z.string().refine(parseLanguage, orSay(msg`expected en, ja or zh-CN`)),
  theme: z.enum(['system', 'light', 'dark']),
  motion: z.enum(['system', 'reduced']),
  notifications: z.boolean(),
  ambiguousWidth: z.enum(['narrow', 'wide']),
  updateCheck: z.boolean(),
  updateUrl: matching(
    /^(https:\/\/[\w.-]+|http:\/\/(localhost|127\.0\.0\.1))(:\d{1,5})?(\/[^\s?#]*)?$/,
    msg`expected an https:// address`,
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

/** The person's own, like the language, so no project has a say in them. */
export type Preferences = Required<
  Pick<Settings, 'theme' | 'motion' | 'notifications' | 'ambiguousWidth'>
>;

export const DEFAULT_PREFERENCES: Preferences = {
  theme: 'system',
  motion: 'system',
  notifications: true,
  ambiguousWidth: 'narrow',
};

/** What holds where nothing is set, as far as a value can say it. */
export const DEFAULT_SETTINGS: Settings = {
  thinking: DEFAULTS.thinking,
  maxTurns: DEFAULTS.maxTurns,
  maxRetries: DEFAULTS.maxRetries,
  permissions: { mode: DEFAULTS.mode, secondOpinion: false },
  sandbox: { enabled: true, strict: false },
  worktree: { install: 'sandboxed', sandbox: true, method: 'merge', handBackRounds: 0 },
  instructionFiles: true,
  otherAgentFiles: true,
  memory: { enabled: true, tidy: true },
  history: { keepDays: 0, keepSessions: 0 },
  subagents: DEFAULTS.subagents,
  teams: { ...DEFAULTS.teams, coordinator: false },
  ...DEFAULT_PREFERENCES,
  updateCheck: true,
};

/** A mistake under these keys could leave the user less protected than they believe. */
export const STRICT_KEYS: readonly PropertyKey[] = ['permissions', 'sandbox'];
