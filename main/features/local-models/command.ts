import type { Plugin } from '../../core/plugin';

export const setupCommand: Plugin = (api) =>
  api.registerCommand({
    name: 'setup',
    description: 'Set up a model on this computer',
    run: () => ({ action: { type: 'open', screen: 'setup' } }),
  });
