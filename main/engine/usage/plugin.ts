import type { Plugin } from '../../core/plugin';
import type { Workspace } from '../workspace';

export function usagePlugin(_workspace: Workspace): Plugin {
  return (api) =>
    api.registerCommand({
      name: 'usage',
      description: 'Show tokens and cost',
      run: () => ({ action: { type: 'open', screen: 'usage' } }),
    });
}
