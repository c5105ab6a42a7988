import type { Home } from './home';
import { DEFAULT_PREFERENCES, type Preferences } from './schema';
import { readSettingsFile } from './settings-file';

/** Throws for a file that cannot be read. */
export async function readPreferences(home: Home): Promise<Preferences> {
  const { settings } = await readSettingsFile(home.settingsFile);
  const { theme, motion, notifications, ambiguousWidth } = { ...DEFAULT_PREFERENCES, ...settings };
  return { theme, motion, notifications, ambiguousWidth };
}

/** Whatever needs the other settings reports what is wrong with the file. */
export function preferencesOrDefaults(home: Home): Promise<Preferences> {
  return readPreferences(home).catch(() => DEFAULT_PREFERENCES);
}
