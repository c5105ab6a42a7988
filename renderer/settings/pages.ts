import { t, type Catalogue } from '../locale';

export type Page = keyof Catalogue['settings']['pages'];

export interface Field {
  /** The setting, such as `permissions.mode`. */
  key: keyof Catalogue['settings']['fields'];
  kind: 'switch' | 'text' | 'number' | 'list' | 'model' | 'choice' | 'mode';
  choices?: string[];
  ofNumbers?: boolean;
  /** Only the user's settings for all projects can hold this field. */
  isGeneral?: boolean;
}

export const pageNames = () => Object.keys(t.settings.pages) as Page[];

export const FIELDS: Record<Page, Field[]> = {
  providers: [],
  models: [
    { key: 'model', kind: 'model' },
    { key: 'thinking', kind: 'choice', choices: ['off', 'low', 'medium', 'high', 'xhigh', 'max'] },
    { key: 'judgeModel', kind: 'model' },
    { key: 'maxTurns', kind: 'number' },
    { key: 'maxRetries', kind: 'number' },
    { key: 'budget.perRun', kind: 'number' },
    { key: 'budget.perDay', kind: 'number' },
    { key: 'subagents.maxParallel', kind: 'number' },
    { key: 'subagents.background', kind: 'switch' },
  ],
  permissions: [
    { key: 'permissions.mode', kind: 'mode' },
    { key: 'permissions.allow', kind: 'list' },
    { key: 'permissions.ask', kind: 'list' },
    { key: 'permissions.deny', kind: 'list' },
    { key: 'sandbox.enabled', kind: 'switch' },
    { key: 'sandbox.strict', kind: 'switch' },
    { key: 'sandbox.allowWrite', kind: 'list' },
    { key: 'sandbox.allowedDomains', kind: 'list' },
    { key: 'sandbox.localPorts', kind: 'list', ofNumbers: true },
    { key: 'sandbox.credentials', kind: 'list' },
    { key: 'sandbox.allowRead', kind: 'list' },
    { key: 'sandbox.allowVariables', kind: 'list' },
    { key: 'trustedProjects', kind: 'list', isGeneral: true },
  ],
  worktrees: [
    { key: 'worktree.setup', kind: 'text' },
    { key: 'worktree.install', kind: 'choice', choices: ['sandboxed', 'always', 'never'] },
    { key: 'worktree.run', kind: 'text' },
    { key: 'worktree.check', kind: 'text' },
    { key: 'worktree.sandbox', kind: 'switch' },
    { key: 'worktree.method', kind: 'choice', choices: ['merge', 'squash'] },
    { key: 'worktree.handBackRounds', kind: 'number' },
    { key: 'worktree.link', kind: 'list' },
    { key: 'worktree.copy', kind: 'list' },
    { key: 'worktree.protected', kind: 'list' },
  ],
  extensions: [{ key: 'tools.disabled', kind: 'list' }],
  appearance: [
    { key: 'ambiguousWidth', kind: 'choice', choices: ['narrow', 'wide'], isGeneral: true },
  ],
  general: [
    { key: 'editor.command', kind: 'text' },
    { key: 'instructionFiles', kind: 'switch' },
    { key: 'otherAgentFiles', kind: 'switch' },
    { key: 'memory.enabled', kind: 'switch' },
    { key: 'history.keepDays', kind: 'number' },
    { key: 'updateCheck', kind: 'switch', isGeneral: true },
  ],
};

/** Of its fields, and of the rows that have components of their own. */
export function labelsOf(page: Page): string[] {
  const { fields, mcp, skills, hooks, language, theme, motion, notifications } = t.settings;
  const others: Partial<Record<Page, string[]>> = {
    extensions: [mcp.title, skills.title, hooks.title],
    appearance: [language, theme, motion],
    general: [notifications.title],
  };
  return [...(others[page] ?? []), ...FIELDS[page].map(({ key }) => fields[key][0])];
}
