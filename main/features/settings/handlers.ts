import { dirname, join, relative } from 'node:path';
import { CoppiceError } from '../../core/errors';
import { isObject } from '../../core/json';
import type { CommandHandlers, Request } from '../../engine/api/feature';
import { configurationFor, refreshWatchedSessions } from '../../engine/workspace/configuration';
import { mergeSettings } from '../../platform/config/configuration';
import { DEFAULT_SETTINGS, settingsSchema } from '../../platform/config/schema';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { writeAtomically } from '../../platform/files/atomic-write';
import { editorFor, startEditor } from '../../platform/processes/editor';
import { knownKeys, withoutKeys } from '../../platform/secrets/known-keys';
import type { settingsCommands, SettingsView } from './contract';

export const settingsHandlers: CommandHandlers<typeof settingsCommands> = {
  'settings/read': ({ folder }, request) => viewOf(folder, request),

  async 'settings/save'({ folder, key, value }, request) {
    const file = await fileFor(folder, request);
    if (value !== undefined) await refuseIfWrong(file, key, value);
    await saveSetting(file, key, value);
    request.sharing.savedRules.forget();
    refreshWatchedSessions(request);
    await request.updates.publish();
    return viewOf(folder, request);
  },

  async 'settings/edit'({ folder }, request) {
    const { SCHEMA_FILE, settingsJsonSchemaText } =
      await import('../../platform/config/json-schema');
    const [file, schema] = [await fileFor(folder, request), join(request.home.root, SCHEMA_FILE)];
    await writeAtomically(schema, settingsJsonSchemaText());
    // A file that is broken is the one that most needs opening.
    const saved = await readSettingsFile(file).catch(() => undefined);
    const route = relative(dirname(file), schema).replaceAll('\\', '/');
    if (saved && !saved.settings.$schema) await saveSetting(file, ['$schema'], `./${route}`);
    const configuration = await configurationFor({}, request).catch(() => undefined);
    const { environment: whole } = request;
    const environment = configuration ? withoutKeys(whole, configuration) : whole;
    const command = configuration?.settings.editor?.command;
    await startEditor(await editorFor({ path: file, line: 1 }, command, environment), environment);
  },
};

async function fileFor(folder: string | undefined, { home, projects }: Request): Promise<string> {
  return folder
    ? home.projectSettingsFile((await projects.identify(folder)).id)
    : home.settingsFile;
}

async function viewOf(folder: string | undefined, request: Request): Promise<SettingsView> {
  const file = await fileFor(folder, request);
  const { layers } = await configurationFor({ folder }, request);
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
    throw new CoppiceError('usage', `${item}: ${issue.message}.`);
  }
  const { settings } = await readSettingsFile(file);
  const before = key.reduce<unknown>(
    (held, each) => (isObject(held) ? held[each] : null),
    settings,
  );
  const text = JSON.stringify(before ?? null);
  // The window was shown it masked, and would write the mask over the key.
  if (knownKeys.mask(text) !== text)
    throw new CoppiceError('usage', `${name} holds a key. Change it in ${file}.`);
}
