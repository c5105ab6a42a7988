import type { Language } from '../../language/languages';
import type { Backend } from '../backend/backend.svelte';
import type { TopicEvent } from '../backend/contract';
import { loadLanguage, ownLanguage } from '../locale';

/** A server that does not answer must not keep the page blank. */
const PATIENCE_MS = 1500;
const RETURNS_KEY = 'returnsToAppearance';

let choice = $state.raw<TopicEvent<'language'>>({ language: null, warnings: [] });

let followed: Backend | undefined;

export const languageSetting = {
  get chosen() {
    return choice.language;
  },
  /** The window's language is that of its own machine, whichever one's settings are open. */
  choose: (language: Language | null) => followed?.call('language/choose', { language }),
};

/**
 * Loads the owner's language. Modules read their words as they load, so a change reloads the page,
 * which keeps its drafts and its place.
 */
export async function followLanguage(backend: Backend): Promise<void> {
  followed = backend;
  const wanted = () => choice.language ?? ownLanguage();
  const page: { language?: Language } = {};
  await new Promise<unknown>((settle) => {
    setTimeout(settle, PATIENCE_MS);
    const hear = (event: typeof choice) => {
      settle((choice = event));
      if (page.language && page.language !== wanted()) reload();
    };
    backend.subscribe('language', {}, hear, settle);
  });
  page.language = wanted();
  await loadLanguage(page.language);
}

/** Asks again, since the first answer came before there was a language to translate them into. */
export function onLanguageWarning(backend: Backend, report: (warning: string) => void): void {
  if (choice.warnings.length === 0) return;
  const hear = ({ warnings }: typeof choice) => {
    stop();
    warnings.forEach((warning) => report(warning));
  };
  const stop = backend.subscribe('language', {}, hear, report);
}

function reload(): void {
  if (document.querySelector('[data-language-control]')) sessionStorage.setItem(RETURNS_KEY, '');
  location.reload();
}

/** Whether the page has just been reloaded from under the control. True only once. */
export function returnsToAppearance(): boolean {
  const returns = sessionStorage.getItem(RETURNS_KEY) !== null;
  sessionStorage.removeItem(RETURNS_KEY);
  return returns;
}
