import { dirname, join, relative } from 'node:path';
import { Emitter } from '../../core/emitter';
import { isObject } from '../../core/json';
import { expectation } from '../../core/text/issues';
import { CoppiceError } from '../../core/text/phrase';
import {
  configurationFor,
  refreshWatchedSessions,
  type EngineApi,
  type Feature,
} from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { mergeSettings } from '../../platform/config/merge';
import { preferencesOrDefaults } from '../../platform/config/preferences';
import { DEFAULT_SETTINGS, settingsSchema } from '../../platform/config/schema';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { writeAtomically } from '../../platform/files/atomic-write';
import { editorFor, startEditor } from '../../platform/processes/editor';
import { knownKeys, withoutKeys } from '../../platform/secrets/known-keys';
import { settingsCommands, settingsTopics, type SettingsView } from './contract';
import { followExtensions, rereadExtensions } from './extensions';
import { languageCommand, LanguageSetting } from './language';
import { followPreferences } from './preferences';

export function createSettings(engine: EngineApi): Feature {
  const { home, environment } = engine;
  const language = new LanguageSetting(home, environment);

  const saved = new Emitter();

  const commands = commandRoutes(settingsCommands, {
    'language/choose': (params) => language.choose(params.language),
    'preferences/read': () => preferencesOrDefaults(home),
    'extensions/reread': (place) => rereadExtensions(place, engine),
    'settings/read': ({ folder }) => viewOf(folder, engine),

    async 'settings/save'({ folder, key, value }) {
      const file = await fileFor(folder, engine);
      if (value !== undefined) await refuseIfWrong(file, key, value);
      await saveSetting(file, key, value);
      await engine.settingsSaved();
      refreshWatchedSessions(engine);
      return viewOf(folder, engine);
    },

    async 'settings/edit'({ folder }) {
      const { SCHEMA_FILE, settingsJsonSchemaText } =
        await import('../../platform/config/json-schema');
      const [file, schema] = [await fileFor(folder, engine), join(home.root, SCHEMA_FILE)];
      await writeAtomically(schema, settingsJsonSchemaText());
      // A file that is broken is the one that most needs opening.
      const saved = await readSettingsFile(file).catch(() => undefined);
      const route = relative(dirname(file), schema).replaceAll('\\', '/');
      if (saved && !saved.settings.$schema) await saveSetting(file, ['$schema'], `./${route}`);
      const configuration = await configurationFor({}, engine).catch(() => undefined);
      const inherited = configuration ? withoutKeys(environment, configuration) : environment;
      const command = configuration?.settings.editor?.command;
      await startEditor(await editorFor({ path: file, line: 1 }, command, inherited), inherited);
    },
  });

  const topics = topicRoutes(settingsTopics, {
    language: (_params, emit) => language.follow(emit),
    preferences: (_params, emit) => followPreferences(home, saved, emit),
    extensions: (place, emit) => followExtensions(place, engine, emit),
  });

  return {
    name: 'settings',
    commands,
    topics,
    settingsSaved: () => saved.emit(),
    plugin: (api) => api.registerCommand(languageCommand(language)),
  };
}

async function fileFor(folder: string | undefined, { home, projects }: EngineApi): Promise<string> {
  return folder
    ? home.projectSettingsFile((await projects.identify(folder)).id)
    : home.settingsFile;
}

async function viewOf(folder: string | undefined, engine: EngineApi): Promise<SettingsView> {
  const file = await fileFor(folder, engine);
  const { layers } = await configurationFor({ folder }, engine);
  const weaker = layers.filter((layer) => layer.file !== file).map(({ settings }) => settings);
  const { settings: own, warnings } = await readSettingsFile(file);
  return { file, own, inherited: mergeSettings([DEFAULT_SETTINGS, ...weaker]), warnings };
}

async function refuseIfWrong(file: string, key: string[], value: unknown): Promise<void> {
  const name = key.join('.');
  const alone = key.reduceRight((inner, each) => ({ [each]: inner }), value);
  const [issue] = settingsSchema.safeParse(alone).error?.issues ?? [];
  if (issue) {
    const item = Array.isArray(value) ? `"${String(value[Number(issue.path.at(-1))])}"` : name;
    throw CoppiceError.usage`${item}: ${expectation(issue)}.`;
  }
  const { settings } = await readSettingsFile(file);
  const before = key.reduce<unknown>(
    (held, each) => (isObject(held) ? held[each] : null),
    settings,
  );
  const text = JSON.stringify(before ?? null);
  // The window was shown it masked, and would write the mask over the key.
  if (knownKeys.mask(text) !== text)
    throw CoppiceError.usage`${name} holds a key. Change it in ${file}.`;
}
