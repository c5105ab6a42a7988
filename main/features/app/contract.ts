// The app itself: updates, the language, the command, the log.
import * as z from 'zod';
import { LANGUAGES } from '../../../language/languages';
import { define } from '../../engine/api/define';
import type { LanguageChoice } from '../../platform/config/language';

export interface UpdateStatus {
  current: string;
  /** `null` while no release address is configured. */
  latest: string | null;
  isNewer: boolean;
}

/** Each event is the whole of it. */
export interface UpdateNotice {
  current: string;
  /** A newer version that the user has not dismissed. */
  offered: string | null;
  canInstall: boolean;
  isInstalling: boolean;
}

export interface InstalledCommand {
  file: string;
  /** The folder that the user must still add to PATH. */
  missingFromPath: string | null;
}

export const appCommands = {
  'update/check': define<UpdateStatus>()('owner', {}),
  /** Downloads the update and restarts the app, which asks first if agents are working. */
  'update/install': define()('owner', {}),
  'update/dismiss': define()('owner', () => ({ version: z.string().max(100) })),
  /** Saves it. `null` leaves it to the system. */
  'language/choose': define()('owner', () => ({ language: z.nullable(z.enum(LANGUAGES)) })),
  /** Puts `coppice` on PATH. */
  'app/installCommand': define<InstalledCommand>()('owner', {}),
  /** A text for a bug report, with no key and no conversation in it. */
  'app/diagnostics': define<string>()('owner', {}),
  /** Logs an error of the page. */
  'app/log': define()('owner', () => ({ text: z.string().max(10_000) })),
};

export const appTopics = {
  update: define<UpdateNotice>()('owner', {}),
  /** Each event is the whole of it. */
  language: define<LanguageChoice>()('owner', {}),
};
