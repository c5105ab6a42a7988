// What it takes to have each known agent ask before it acts, so that Coppice's rules get a say.
import type { JsonObject } from '../../core/json';
import type { Mode } from '../../core/permissions';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Environment } from '../../platform/config/home';
import type { Family } from '../known';
import { askingConfig } from './opencode';

interface Habits {
  /** Its modes that go with Coppice's. The first that it has is taken. */
  modes(mode: Mode, restrictsEdits: boolean): string[];
  /** Its modes that would ask less than Coppice's mode says. They are not offered. */
  looseModes?: string[];
  /** Its commands that cannot work here. */
  brokenCommands?: string[];
  variables?(environment: Environment, workspace: Workspace): Promise<Environment> | Environment;
  /** For opening a session. `allowance` is in US dollars. */
  meta?(allowance: number | undefined): JsonObject;
  tellsCost?: boolean;
  /** It tells a turn's cost only at the end, but can be told at its start where to stop. */
  takesAllowance?: boolean;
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
const ASKING_MODES = ['default', 'review', 'manual', 'ask', 'read-only'];

const HABITS: Record<Family, Habits> = {
  claude: {
    modes: () => ['default'],
    looseModes: ['acceptEdits', 'auto', 'dontAsk', 'bypassPermissions'],
    meta: (maxBudgetUsd) => ({
      claudeCode: { options: { settings: { permissions: { ask: CLAUDE_ASKS } }, maxBudgetUsd } },
    }),
    tellsCost: true,
    takesAllowance: true,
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
    // It runs in a subagent.
    brokenCommands: ['review'],
    tellsCost: true,
    variables: async (environment, { cwd, checkout, configuration: { home } }) => ({
      OPENCODE_CONFIG_CONTENT: JSON.stringify(
        await askingConfig(environment, { cwd, top: checkout?.path, userFolder: home.userFolder }),
      ),
    }),
  },
};

const OF_ANY_OTHER: Habits = {
  modes: (mode) =>
    mode === 'plan' ? ['plan', 'read-only', 'architect', ...ASKING_MODES] : ASKING_MODES,
};

export function habitsOf(family: Family | undefined): Habits {
  return family ? HABITS[family] : OF_ANY_OTHER;
}
