import { firstSpoken, LANGUAGES, parseLanguage, type Language } from '../../../language/languages';
import { msg, type Words } from '../../core/text/phrase';
import type { Environment, Home } from './home';
import { readSettingsFile } from './settings-file';

export interface LanguageChoice {
  /** `null` leaves it to the system, or to the browser. */
  language: Language | null;
  warnings: Words[];
}

/** `COPPICE_LANG`, else `lang`. It is the person's, so no project has a say in it. */
export async function chosenLanguage(
  home: Home,
  environment: Environment,
): Promise<LanguageChoice> {
  const written = environment.COPPICE_LANG?.trim();
  const given = written ? parseLanguage(written) : undefined;
  if (given) return { language: given, warnings: [] };
  // Whatever needs the other settings reports what is wrong with the file.
  const saved = await readSettingsFile(home.settingsFile).catch(() => undefined);
  return {
    language: parseLanguage(saved?.settings.lang ?? '') ?? null,
    warnings: written ? [msg`COPPICE_LANG is ignored. ${unknownLanguage(written)}`] : [],
  };
}

export function unknownLanguage(written: string): Words {
  return msg`"${written.slice(0, 40)}" is not one of ${LANGUAGES.join(', ')}.`;
}

export function systemLanguage(environment: Environment): Language {
  const named = environment.LC_ALL || environment.LC_MESSAGES || environment.LANG;
  if (named) return firstSpoken([named]);
  // On Linux, Intl knows no more than the variables, and is slow to start.
  return process.platform === 'linux'
    ? 'en'
    : firstSpoken([Intl.DateTimeFormat().resolvedOptions().locale]);
}
