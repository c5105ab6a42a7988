import { t, type Catalogue } from '../locale';

export type Page = keyof Catalogue['settings']['pages'];

export interface Field {
  /** The setting, such as `permissions.mode`. */
  key: keyof Catalogue['settings']['fields'];
  kind: 'switch' | 'text' | 'number' | 'list' | 'model' | 'choice';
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
    {
      key: 'permissions.mode',
      kind: 'choice',
      choices: ['plan', 'ask', 'review', 'edits', 'agent', 'auto'],
    },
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
  appearance: [],
  general: [
    { key: 'editor.command', kind: 'text' },
    { key: 'instructionFiles', kind: 'switch' },
    { key: 'memory.enabled', kind: 'switch' },
    { key: 'history.keepDays', kind: 'number' },
    { key: 'updateCheck', kind: 'switch', isGeneral: true },
  ],
};
