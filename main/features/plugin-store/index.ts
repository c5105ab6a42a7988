import { msg } from '../../core/text/phrase';
import { opening, type EngineApi, type Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { loadConfiguration } from '../../platform/config/configuration';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { withoutKeys } from '../../platform/secrets/known-keys';
import { pluginCommands } from './contract';

export function createPluginStore(engine: EngineApi): Feature {
  const { home, projects, sessions } = engine;

  async function workspaceAt(folder = home.userFolder) {
    const project = await projects.identify(folder);
    return sessions.workspace(project.id, project.folder);
  }

  const commands = commandRoutes(pluginCommands, {
    async 'plugin/list'({ folder, afresh }) {
      const workspace = await workspaceAt(folder);
      const { settings } = await workspace.reloadConfiguration();
      await workspace.plugins.update({ afresh });
      const { provenanceOf } = await import('../../engine/plugins/install/installer');
      return Promise.all(
        workspace.plugins.statuses.map(async (status) => ({
          ...status,
          ...(await provenanceOf(status.path)),
          values: settings.plugins?.settings?.[status.name] ?? {},
        })),
      );
    },

    'plugin/search': async ({ words }) => (await installer(engine)).registry.search(words),

    async 'plugin/offer'({ source, folder }) {
      const { parseSource } = await import('../../engine/plugins/install/sources');
      return (await installer(engine)).offer(parseSource(home.expand(source.trim()), folder));
    },

    'plugin/offerUpdate': async ({ name }) => (await installer(engine)).offerUpdate(name),

    'plugin/readOffer': async ({ offerId, path }) => (await installer(engine)).read(offerId, path),

    async 'plugin/install'({ offerId }) {
      await (await installer(engine)).install(offerId);
      await reloadIdle(engine);
    },

    'plugin/decline': async ({ offerId }) => (await installer(engine)).decline(offerId),

    async 'plugin/remove'({ name }) {
      await (await installer(engine)).remove(name);
      if (!Object.hasOwn(engine.plugins, name)) await setDisabled(home.settingsFile, name, false);
      await reloadIdle(engine);
    },

    async 'plugin/enable'({ name, enabled, folder }) {
      const workspace = await workspaceAt(folder);
      const ofProject = home.projectSettingsFile(workspace.projectId);
      const { origin } = workspace.plugins.statuses.find((each) => each.name === name) ?? {};
      // In other projects, the name of this one's plugin would be unknown.
      const file = origin === 'project' ? ofProject : home.settingsFile;
      for (const each of enabled ? [home.settingsFile, ofProject] : [file])
        await setDisabled(each, name, !enabled);
      await reloadIdle(engine);
    },

    async 'plugin/configure'({ name, key, value }) {
      await saveSetting(home.settingsFile, ['plugins', 'settings', name, key], value);
      await reloadIdle(engine);
    },
  });

  return {
    name: 'plugin-store',
    commands,
    plugin: (api) =>
      api.registerCommand(opening('plugins', 'plugins', msg`Find, install and set up plugins`)),
  };
}

async function setDisabled(file: string, name: string, isDisabled: boolean): Promise<void> {
  const { disabled = [] } = (await readSettingsFile(file)).settings.plugins ?? {};
  if (disabled.includes(name) === isDisabled) return;
  const others = disabled.filter((each) => each !== name);
  await saveSetting(file, ['plugins', 'disabled'], isDisabled ? [...others, name] : others);
}

/** Under the user's own settings: no project has a say in where plugins come from. */
async function installer({ home, environment, models }: EngineApi) {
  const [{ Installer }, { DEFAULT_REGISTRY, NpmRegistry }, configuration] = await Promise.all([
    import('../../engine/plugins/install/installer'),
    import('../../engine/plugins/install/npm-registry'),
    loadConfiguration(home, environment),
  ]);
  const address =
    configuration.settings.plugins?.registry ?? environment.npm_config_registry ?? DEFAULT_REGISTRY;
  const registry = new NpmRegistry(address, models.network.fetchFor(configuration));
  return new Installer(home.root, withoutKeys(environment, configuration), registry);
}

/** Workspaces with a running agent follow at their next run. */
async function reloadIdle({ sessions }: EngineApi): Promise<void> {
  const loaded = [...sessions.loaded.values()];
  const idle = new Set(loaded.map(({ workspace }) => workspace));
  for (const { workspace, isRunning } of loaded) if (isRunning) idle.delete(workspace);
  await Promise.allSettled([...idle].map((workspace) => workspace.reloadConfiguration()));
}
