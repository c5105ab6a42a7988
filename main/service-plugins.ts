import { contextCommands } from './agents/coppice/context/commands';
import type { Plugin } from './core/plugin';
import { permissionCommands } from './engine/permissions/commands';
import type { Workspace } from './engine/workspace/workspace';
import { historyPlugin } from './features/history/plugin';
import { instructionsPlugin } from './features/instructions/plugin';
import { jobsPlugin } from './features/jobs/plugin';
import { setupCommand } from './features/local-models/command';
import { memoryPlugin } from './features/memory/plugin';
import { languagePlugin } from './features/settings/language';
import { subagentsPlugin } from './features/subagents/plugin';
import { teamsPlugin } from './features/teams/plugin';
import { restoreCommands } from './features/undo/commands';
import { modelCommand } from './features/usage/model-command';
import { usagePlugin } from './features/usage/plugin';
import { worktreeCommand } from './features/worktrees/commands';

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
