import type { Plugin } from '../../core/plugin';
import type { Workspace } from '../../engine/workspace/workspace';
import { watchBudget } from './budget';

export function usagePlugin(workspace: Workspace): Plugin {
  return (api) => {
    api.registerCommand({
      name: 'usage',
      description: 'Show tokens and cost, and set a budget',
      run: () => ({ action: { type: 'open', screen: 'usage' } }),
    });
    watchBudget(api, workspace);
  };
}
