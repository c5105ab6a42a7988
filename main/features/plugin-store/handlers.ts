import type { CommandHandlers, Request } from '../../engine/api/feature';
import { loadConfiguration } from '../../platform/config/configuration';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { withoutKeys } from '../../platform/secrets/known-keys';
import type { pluginCommands } from './contract';

export const pluginHandlers: CommandHandlers<typeof pluginCommands> = {
  async 'plugin/list'({ folder, afresh }, { home, projects, sessions }) {
    const project = await projects.identify(folder ?? home.userFolder);
    const workspace = await sessions.workspace(project.id, project.folder);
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

  'plugin/search': async ({ words }, request) => (await installer(request)).registry.search(words),

  async 'plugin/offer'({ source, folder }, request) {
    const { parseSource } = await import('../../engine/plugins/install/sources');
    return (await installer(request)).offer(
      parseSource(request.home.expand(source.trim()), folder),
    );
  },

  'plugin/offerUpdate': async ({ name }, request) => (await installer(request)).offerUpdate(name),

  'plugin/readOffer': async ({ offerId, path }, request) =>
    (await installer(request)).read(offerId, path),

  async 'plugin/install'({ offerId }, request) {
    await (await installer(request)).install(offerId);
    await reloadIdle(request);
  },

  'plugin/decline': async ({ offerId }, request) => (await installer(request)).decline(offerId),

  async 'plugin/remove'({ name }, request) {
    await (await installer(request)).remove(name);
    await reloadIdle(request);
  },

  async 'plugin/enable'({ name, enabled }, request) {
    const file = request.home.settingsFile;
    const { disabled = [] } = (await readSettingsFile(file)).settings.plugins ?? {};
    const others = disabled.filter((each) => each !== name);
    await saveSetting(file, ['plugins', 'disabled'], enabled ? others : [...others, name]);
    await reloadIdle(request);
  },

  async 'plugin/configure'({ name, key, value }, request) {
    await saveSetting(request.home.settingsFile, ['plugins', 'settings', name, key], value);
    await reloadIdle(request);
  },
};

/** Under the user's own settings: no project has a say in where plugins come from. */
async function installer({ home, environment, models }: Request) {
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

/** The others follow at their next run. */
async function reloadIdle({ sessions }: Request): Promise<void> {
  const loaded = [...sessions.loaded.values()];
  const idle = new Set(loaded.map(({ workspace }) => workspace));
  for (const { workspace, isRunning } of loaded) if (isRunning) idle.delete(workspace);
  await Promise.allSettled([...idle].map((workspace) => workspace.reloadConfiguration()));
}
