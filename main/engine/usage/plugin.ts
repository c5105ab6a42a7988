import type { Plugin } from '../../core/plugin';
import type { Workspace } from '../workspace';
import { watchBudget } from './budget';
import { modelCommand } from './model-command';

export function usagePlugin(workspace: Workspace): Plugin {
  return (api) => {
    api.registerCommand({
      name: 'usage',
      description: 'Show tokens and cost, and set a budget',
      run: () => ({ action: { type: 'open', screen: 'usage' } }),
    });
    api.registerCommand(modelCommand(workspace));
    watchBudget(api, workspace);
  };
}
