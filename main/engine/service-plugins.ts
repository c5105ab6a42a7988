import type { Plugin } from '../core/plugin';
import { subagentsPlugin } from './children/plugin';
import { contextCommands } from './context/commands';
import { historyPlugin } from './history/plugin';
import { jobsPlugin } from './jobs/plugin';
import { memoryPlugin } from './memory/plugin';
import { instructionsPlugin } from './instructions/plugin';
import { languagePlugin } from './language';
import { setupCommand } from './local/command';
import { permissionCommands } from './permissions/commands';
import { restoreCommands } from './restore/commands';
import { teamsPlugin } from './teams/plugin';
import { modelCommand } from './usage/model-command';
import { usagePlugin } from './usage/plugin';
import type { Workspace } from './workspace';
import { worktreeCommand } from './worktrees/commands';

/** The slash commands of the engine's own services, which need more than the plugin API gives. */
export function servicePlugins(workspace: Workspace): Record<string, Plugin> {
  return {
    permissions: permissionCommands(workspace),
    restore: restoreCommands,
    worktree: worktreeCommand(workspace),
    context: contextCommands,
    instructions: instructionsPlugin(workspace),
    memory: memoryPlugin(workspace),
    jobs: jobsPlugin(workspace),
    subagents: subagentsPlugin(workspace),
    teams: teamsPlugin(workspace),
    history: historyPlugin(workspace),
    plugins: (api) =>
      api.registerCommand({
        name: 'plugins',
        description: 'Find, install and set up plugins',
        run: () => ({ action: { type: 'open', screen: 'plugins' } }),
      }),
    sharing: (api) =>
      api.registerCommand({
        name: 'share',
        description: 'Invite teammates to watch, review or drive',
        run: () => ({ action: { type: 'open', screen: 'share' } }),
      }),
    language: languagePlugin(workspace),
    setup: setupCommand,
    models: (api) => api.registerCommand(modelCommand(workspace)),
    usage: usagePlugin(workspace),
  };
}
