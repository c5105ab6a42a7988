import { THINKING_LEVELS } from '../../core/models';
import { MODES } from '../../core/permissions';
import type { ExperimentalApi } from '../../core/plugin';
import { isInside } from '../../platform/files/real-path';
import { listenOnLoopback } from '../../platform/network/loopback';
import { startLongProcess } from '../../platform/processes/long-process';
import { withoutKeys } from '../../platform/secrets/known-keys';
import { inWorker } from '../../platform/workers/pool';
import { listSessions } from '../log/listing';
import type { Workspace } from '../workspace/workspace';

export type SessionApi = Pick<
  ExperimentalApi,
  | 'listTools'
  | 'loadTools'
  | 'changedFiles'
  | 'canSearchWeb'
  | 'askWithSearch'
  | 'callTool'
  | 'agentOf'
>;

export function experimentalApi(
  workspace: Workspace,
  sessionApi: SessionApi,
): Omit<ExperimentalApi, 'setListing'> {
  return {
    ...sessionApi,
    modes: MODES,
    thinkingLevels: THINKING_LEVELS,
    listCommands: () =>
      [...workspace.registry.commands.byName.values()]
        .map((it) => ({ ...it, description: String(it.description), label: it.description }))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    async listModels() {
      const providers = await workspace.engine.models.statuses(workspace.configuration);
      return providers.flatMap(({ name, models }) => models.map(({ id }) => `${name}/${id}`));
    },
    async listSessions() {
      const saved = await listSessions(workspace.sessionsFolder);
      return saved.map(({ id, title, updatedAt }) => ({ id, title, updatedAt }));
    },
    claudeFolder: () => workspace.claudeFolder,
    pluginFolders: () => workspace.plugins.folders,
    onOccupancy: (listener) => workspace.registry.onOccupancy(listener),
    listenOnLoopback,
    inWorker,
    async startProcess(program, args, options) {
      // A process that runs elsewhere may serve others too, and must not end with this worktree.
      const isHere = isInside(workspace.checkout?.path ?? workspace.cwd, options.cwd);
      const { environment } = isHere ? workspace : workspace.engine;
      const inherited = withoutKeys(environment, workspace.configuration);
      const { sandbox } = workspace;
      const folder = options.sandboxed ? await sandbox.temporaryFolder() : undefined;
      const confining = (signal: AbortSignal) => sandbox.confining({ signal });
      return startLongProcess(
        program,
        args,
        options,
        inherited,
        folder ? { folder, confining } : undefined,
      );
    },
  };
}
