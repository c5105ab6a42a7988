// The language that this process speaks to the person at its terminal.
import type { Language } from '../../../language/languages';
import { loadTranslator, untranslated } from '../../../language/translator';
import { Home, type Environment } from '../../platform/config/home';
import { chosenLanguage, systemLanguage } from '../../platform/config/language';

let language: Language = 'en';

/** For Coppice's own words only, never for the user's, a model's or a program's. */
export let say = untranslated;

/** Returns the warnings. */
export async function startSpeaking(environment: Environment): Promise<string[]> {
  const choice = await chosenLanguage(new Home(environment), environment);
  language = choice.language ?? systemLanguage(environment);
  say = await loadTranslator(language);
  return choice.warnings;
}

export const speaksEnglish = () => language === 'en';

/** English is written in many ways, so there the system's own stays. */
export function dateAndTime(time: number): string {
  return new Date(time).toLocaleString(speaksEnglish() ? undefined : language);
}
