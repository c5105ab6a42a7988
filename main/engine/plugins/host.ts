import { join } from 'node:path';
import type { Dispose } from '../../core/emitter';
import type { PluginHost } from '../../core/plugin-host';
import { renamePatiently } from '../../platform/files/rename';
import { createProcessAccess } from '../../platform/processes/access';
import { knownKeys, withoutKeys } from '../../platform/secrets/known-keys';
import { guardedProcesses } from '../../platform/secrets/tool-guards';
import type { Workspace } from '../workspace/workspace';

interface Owner {
  name: string;
  /** Aborts when the plugin is taken down. */
  signal: AbortSignal;
  own: (dispose: Dispose) => Dispose;
  report: (error: unknown) => void;
}

export function hostFor(workspace: Workspace, { name, signal, own, report }: Owner): PluginHost {
  const { home, models } = workspace.engine;
  const environment = () => withoutKeys(workspace.environment, workspace.configuration);
  return {
    get folders() {
      return {
        home: home.root,
        user: home.userFolder,
        project: workspace.projectFolder,
        settings: workspace.configuration.trust.folders,
        data: join(home.root, 'plugin-data', name),
      };
    },
    isProjectTrusted: () => ['trusted', 'vouched'].includes(workspace.configuration.trust.state),
    settingsLayers: () => structuredClone(workspace.configuration.layers),
    onSettingsRead: (listener) =>
      own(
        workspace.reloaded.on(() => {
          try {
            listener();
          } catch (error) {
            report(error);
          }
        }),
      ),
    environment,
    variable: (variable) => workspace.configuration.variables.get(variable),
    rename: (from, to) => renamePatiently(from, to),
    keepSecret: (secret, value) => knownKeys.learn(secret, value),
    fetch: (input, init) => models.network.fetchFor(workspace.configuration)(input, init),
    shell(command, { variables, unsandboxed, ...options }) {
      const { cwd, sandbox, configuration } = workspace;
      const processes = createProcessAccess({
        cwd,
        signal,
        environment: { ...environment(), ...variables },
        shellPath: configuration.settings.shell?.path,
        confine: sandbox.confining({ signal }),
      });
      return guardedProcesses(processes).shell(command, {
        ...options,
        unsandboxed: unsandboxed === true || configuration.settings.worktree?.sandbox === false,
      });
    },
  };
}
