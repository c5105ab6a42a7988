import { LANGUAGE_NAMES, parseLanguage, type Language } from '../../../language/languages';
import type { Command } from '../../core/commands';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError, msg } from '../../core/text/phrase';
import { saying } from '../../engine/api/feature';
import type { Environment, Home } from '../../platform/config/home';
import {
  chosenLanguage,
  unknownLanguage,
  type LanguageChoice,
} from '../../platform/config/language';
import { saveSetting } from '../../platform/config/settings-file';

/** Tells windows and menus which language to speak. The engine itself keeps to English. */
export class LanguageSetting {
  readonly #changed = new Emitter<LanguageChoice>();
  #hasBeenChosen = false;

  constructor(
    private readonly home: Home,
    private readonly environment: Environment,
  ) {}

  /** Reads the setting afresh, and so tells everyone of an edit to the file. */
  async follow(listener: (choice: LanguageChoice) => void): Promise<Dispose> {
    const stop = this.#changed.on(listener);
    await this.#publish();
    return stop;
  }

  async choose(language: Language | null): Promise<void> {
    await saveSetting(this.home.settingsFile, ['lang'], language ?? undefined);
    this.#hasBeenChosen = true;
    await this.#publish();
  }

  async #publish(): Promise<void> {
    // A choice made now is newer than the variable that this process was started with.
    const environment = this.#hasBeenChosen ? {} : this.environment;
    this.#changed.emit(await chosenLanguage(this.home, environment));
  }
}

const SYSTEM = 'system';

export function languageCommand(setting: LanguageSetting): Command {
  return {
    name: 'language',
    description: msg`Change the language of the window, the menus and the command line`,
    argumentHint: '[language]',
    complete: () => [
      ...Object.entries(LANGUAGE_NAMES).map(([value, name]) => ({
        value,
        label: `${value} ${name}`,
      })),
      { value: SYSTEM, description: msg`As the system` },
    ],
    async run(written) {
      if (!written) return { action: { type: 'compose', text: '/language ' } };
      const language = written.toLowerCase() === SYSTEM ? null : parseLanguage(written);
      if (language === undefined) throw new CoppiceError('usage', unknownLanguage(written));
      await setting.choose(language);
      return saying(msg`The language is saved.`);
    },
  };
}
