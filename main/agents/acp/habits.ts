// What it takes to have each known agent ask before it acts, so that Coppice's rules get a say.
import { isObject, parseObject, type JsonObject } from '../../core/json';
import type { Mode } from '../../core/permissions';
import type { Environment } from '../../platform/config/home';
import type { Family } from '../known';

interface Habits {
  /** Its modes that go with Coppice's. The first that it has is taken. */
  modes(mode: Mode, restrictsEdits: boolean): string[];
  /** Its modes that would ask less than Coppice's mode says. They are not offered. */
  looseModes?: string[];
  variables?(environment: Environment): Environment;
  /** For opening a session. */
  meta?: JsonObject;
}

const CLAUDE_ASKS = [
  'Read',
  'Grep',
  'Glob',
  'Edit',
  'Write',
  'NotebookEdit',
  'Bash',
  'PowerShell',
  'Monitor',
  'WebFetch',
  'WebSearch',
];
/** In this form it takes the place of the user's rule for all, and leaves their exceptions. */
const ASK_ALL = { '*': 'ask' };
const OPENCODE_ASKS = {
  read: ASK_ALL,
  edit: ASK_ALL,
  bash: ASK_ALL,
  webfetch: 'ask',
  websearch: 'ask',
};
const ASKING_MODES = ['default', 'review', 'manual', 'ask', 'read-only'];

const HABITS: Record<Family, Habits> = {
  claude: {
    modes: () => ['default'],
    looseModes: ['acceptEdits', 'auto', 'dontAsk', 'bypassPermissions'],
    meta: { claudeCode: { options: { settings: { permissions: { ask: CLAUDE_ASKS } } } } },
    variables: () => ({ CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' }),
  },
  codex: {
    // It cannot ask about each command, but has a sandbox, as the edits mode expects.
    modes: (mode, restrictsEdits) =>
      (mode === 'edits' || mode === 'auto') && !restrictsEdits
        ? ['workspace-write', 'read-only']
        : ['read-only'],
    looseModes: ['workspace-write', 'agent', 'agent-full-access'],
  },
  gemini: { modes: () => ['default'], looseModes: ['autoEdit', 'yolo'] },
  opencode: {
    modes: () => ['build'],
    variables({ OPENCODE_CONFIG_CONTENT: given = '' }) {
      const config = parseObject(given) ?? {};
      const own = isObject(config.permission) ? config.permission : {};
      return {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          ...config,
          permission: { ...OPENCODE_ASKS, ...own },
        }),
      };
    },
  },
};

const OF_ANY_OTHER: Habits = {
  modes: (mode) =>
    mode === 'plan' ? ['plan', 'read-only', 'architect', ...ASKING_MODES] : ASKING_MODES,
};

export function habitsOf(family: Family | undefined): Habits {
  return family ? HABITS[family] : OF_ANY_OTHER;
}
