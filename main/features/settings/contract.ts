import * as z from 'zod';
import { LANGUAGES } from '../../../language/languages';
import type { Listings } from '../../core/listings';
import type { Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';
import type { LanguageChoice } from '../../platform/config/language';
import type { Preferences, Settings } from '../../platform/config/schema';

export interface SettingsView {
  file: string;
  /** What that file says. */
  own: Settings;
  /** What holds where it says nothing: the defaults and the weaker layers. */
  inherited: Settings;
  warnings: Words[];
}

/** A kind is missing where its plugin is turned off. */
export type Extensions = Partial<Listings>;

/** The session's folder, else this one, else the user's home. */
const place = { sessionId: z.optional(id), folder: z.optional(path) };

/** With a folder, the user's settings for its project. Without, those for all projects. */
const layer = { folder: z.optional(path) };

export const settingsCommands = {
  /** Saves it. `null` leaves it to the system. */
  'language/choose': define()('owner', () => ({ language: z.nullable(z.enum(LANGUAGES)) })),
  'preferences/read': define<Preferences>()('owner', {}),
  /** Reads the settings again, so that new servers start, unless an agent is at work there. */
  'extensions/reread': define()('owner', place),
  'settings/read': define<SettingsView>()('owner', layer),
  /** Refuses a value that would not be read back. Without a value, removes the setting. */
  'settings/save': define<SettingsView>()('owner', () => ({
    ...layer,
    key: z.array(z.string().min(1).max(200)).min(1).max(4),
    value: z.optional(z.unknown()),
  })),
  /** Opens the file in the user's editor, with the schema beside it. */
  'settings/edit': define()('owner', layer),
};

/** Each event is the whole. */
export const settingsTopics = {
  language: define<LanguageChoice>()('owner', {}),
  preferences: define<Preferences>()('owner', {}),
  extensions: define<Extensions>()('owner', place),
};
