// Says in words what trusting an item would let happen. The values may have any shape.
import type { Protection } from '../backend/contract';
import { t } from '../locale';
import { spell, withVisibleCharacters } from './spell';

export type TrustItem = Protection['trust']['items'][number];

/** The gravest first. */
export const KINDS = ['runs', 'sends', 'allows', 'other'] as const;
type Kind = (typeof KINDS)[number];

interface Effect {
  kind: Kind;
  words: string;
  /** The command, address or rules that the words are about. */
  subject?: string;
}

type Fields = Record<string, unknown>;

/** The settings whose value needs no more than a sentence before it. */
const KIND_OF: Record<keyof typeof t.trust.settings, Kind> = {
  'worktree.setup': 'runs',
  'worktree.run': 'runs',
  'worktree.check': 'runs',
  'shell.path': 'runs',
  'editor.command': 'runs',
  model: 'sends',
  judgeModel: 'sends',
  'network.caFile': 'sends',
  'permissions.allow': 'allows',
  'permissions.mode': 'allows',
  'permissions.presets': 'allows',
  'permissions.disabledPresets': 'allows',
  'sandbox.allowWrite': 'allows',
  'sandbox.allowRead': 'allows',
  'sandbox.allowVariables': 'allows',
  'sandbox.allowedDomains': 'allows',
  'sandbox.localPorts': 'allows',
  'sandbox.credentials': 'allows',
  'worktree.copy': 'allows',
  'worktree.link': 'allows',
  'plugins.disabled': 'allows',
  instructions: 'other',
};

/** The same for the settings that matter with one value. */
const SWITCHES: Record<keyof typeof t.trust.switches, [unknown, Kind]> = {
  'sandbox.enabled': [false, 'allows'],
  'sandbox.strict': [false, 'allows'],
  'worktree.sandbox': [false, 'allows'],
  'worktree.install': ['always', 'runs'],
  'permissions.secondOpinion': [false, 'allows'],
};

export function describe(item: TrustItem) {
  const known = knownEffects(item);
  const words = t.trust.sets(withVisibleCharacters(item.name));
  const effects: Effect[] =
    known.length > 0 ? known : [{ kind: 'other', words, subject: shown(item.value) }];
  return {
    effects,
    kind: KINDS.find((kind) => effects.some((each) => each.kind === kind)) ?? 'other',
    /** The words leave parts of the value out, such as a server's headers. */
    isSummary:
      !item.agent &&
      known.length > 0 &&
      /^(hooks$|(mcp|language)Servers\.|providers\.)/.test(item.name) &&
      !!item.value,
  };
}

function knownEffects({ name, value, agent }: TrustItem): Effect[] {
  if (agent)
    return [
      {
        kind: 'runs',
        words: t.agents.wouldUse(agent, withVisibleCharacters(name)),
        subject: shown(value),
      },
    ];
  const own = withVisibleCharacters(name.slice(name.indexOf('.') + 1));
  if (value === undefined)
    return [{ kind: 'runs', words: t.trust.plugin(withVisibleCharacters(name)) }];
  if (name.startsWith('mcpServers.')) return ofServer(own, fieldsOf(value));
  if (name.startsWith('agents.')) return ofAgent(own, fieldsOf(value));
  if (name.startsWith('languageServers.')) return ofLanguageServer(own, fieldsOf(value));
  if (name.startsWith('providers.')) return ofProvider(own, fieldsOf(value));
  if (name === 'hooks') return [value].flat().map((hook) => ofHook(fieldsOf(hook)));
  if (isIn(KIND_OF, name))
    return [{ kind: KIND_OF[name], words: t.trust.settings[name], subject: shown(value) }];
  if (isIn(SWITCHES, name) && SWITCHES[name][0] === value)
    return [{ kind: SWITCHES[name][1], words: t.trust.switches[name] }];
  return [];
}

function ofServer(name: string, { command, args = [], env, cwd, url }: Fields): Effect[] {
  const effects: Effect[] = [];
  if (command !== undefined) {
    // A variable such as NODE_OPTIONS can decide what runs, as much as the command does.
    const variables = Object.entries(fieldsOf(env)).map(
      ([key, each]) => `${word(key)}=${word(each)}`,
    );
    const folder = cwd === undefined ? [] : ['cd', word(cwd), '&&'];
    const line = [...folder, ...variables, ...[command, args].flat().map(word)].join(' ');
    effects.push({ kind: 'runs', words: t.trust.server(name), subject: shown(line) });
  }
  if (url !== undefined)
    effects.push({ kind: 'sends', words: t.trust.remoteServer(name), subject: shown(url) });
  return effects;
}

function ofAgent(name: string, { command = name, args, env }: Fields): Effect[] {
  return ofServer(name, { command, args, env }).map((each) => ({
    ...each,
    words: t.agents.runs(name),
  }));
}

function ofLanguageServer(name: string, { command, args, env }: Fields): Effect[] {
  const words = t.problems.runs(name);
  return ofServer(name, { command, args, env }).map((each) => ({ ...each, words }));
}

function ofProvider(name: string, { baseUrl, apiKeyEnv }: Fields): Effect[] {
  const effects: Effect[] = [];
  if (baseUrl !== undefined)
    effects.push({ kind: 'sends', words: t.trust.provider(name), subject: shown(baseUrl) });
  if (apiKeyEnv !== undefined)
    effects.push({ kind: 'sends', words: t.trust.providerKey(name), subject: shown(apiKeyEnv) });
  return effects;
}

function ofHook(hook: Fields): Effect {
  const { hooks, events } = t.trust;
  const { type, command, unsandboxed, url, prompt, text } = fieldsOf(hook.action);
  const event = typeof hook.event === 'string' ? hook.event : '';
  const effect = (kind: Kind, words: (when: string) => string, subject: unknown): Effect =>
    isIn(events, event) && subject !== undefined
      ? { kind, words: words(events[event]), subject: shown(subject) }
      : { kind, words: hooks.unknown, subject: shown(hook) };
  if (type === 'http') return effect('sends', hooks.http, url);
  if (type === 'prompt') return effect('other', hooks.prompt, text);
  if (type === 'subagent') return effect('runs', hooks.subagent, prompt);
  return effect('runs', unsandboxed ? hooks.unsandboxed : hooks.shell, command);
}

const shown = (value: unknown) => (value === undefined ? undefined : spell(value));

/** Quoted where it would not read as one word. */
function word(value: unknown): string {
  return typeof value === 'string' && /^[^\s"']+$/.test(value) ? value : JSON.stringify(value);
}

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function isIn<Table extends object>(table: Table, key: string): key is keyof Table & string {
  return Object.hasOwn(table, key);
}
