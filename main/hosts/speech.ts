// The language that this process speaks at its terminal, and in its menus and dialogs.
import type { Language } from '../../language/languages';
import type { AmbiguousWidth } from '../../language/widths';
import { msg, type Words } from '../core/text/phrase';
import { Home, type Environment } from '../platform/config/home';
import { chosenLanguage, systemLanguage } from '../platform/config/language';
import { preferencesOrDefaults } from '../platform/config/preferences';
import { speakerOf } from '../platform/phrases';

let language: Language = 'en';

/** As the user's terminal draws them. */
export let ambiguousWidth: AmbiguousWidth = 'narrow';

export let say: (words: Words) => string = String;

/** For commander and Electron, which take only strings. */
export const t = (...template: Parameters<typeof msg>) => say(msg(...template));

export async function speak(wanted: Language): Promise<void> {
  language = wanted;
  const speaker = await speakerOf(wanted);
  if (language === wanted) say = speaker;
}

/** For the command line. Returns the warnings. */
export async function startSpeaking(environment: Environment): Promise<Words[]> {
  const home = new Home(environment);
  const [choice, preferences] = await Promise.all([
    chosenLanguage(home, environment),
    preferencesOrDefaults(home),
  ]);
  ({ ambiguousWidth } = preferences);
  await speak(choice.language ?? systemLanguage(environment));
  return choice.warnings;
}

export const speaksEnglish = () => language === 'en';

/** English is written in many ways, so there the system's own stays. */
export function dateAndTime(time: number): string {
  return new Date(time).toLocaleString(speaksEnglish() ? undefined : language);
}
