import { firstSpoken, type Language } from '../../language/languages';
import { loadTranslator, type Translate } from '../../language/translator';
import { english } from './english';

export type Catalogue = typeof english;

/** Every word that the window shows of its own. Modules may read it while they load. */
export let t: Catalogue = english;
/** For the engine's phrases. English needs none. */
export let translate: Translate | undefined;
export let language: Language = 'en';

/** The browser's, or in the app the system's. */
export const ownLanguage = () => firstSpoken(navigator.languages);

/** To be called once, before the modules of the app are loaded. */
export async function loadLanguage(wanted: Language): Promise<void> {
  if (wanted === 'en') return;
  try {
    const [words, phrases] = await Promise.all([wordsIn(wanted), loadTranslator(wanted)]);
    [t, translate, language] = [filledIn(english, words) as Catalogue, phrases, wanted];
    document.documentElement.lang = wanted;
  } catch (error) {
    // A catalogue could not be fetched, and English is better than a blank page.
    console.error(error);
  }
}

async function wordsIn(wanted: Language): Promise<object> {
  if (wanted === 'ja') return (await import('./japanese')).japanese;
  return (await import('./chinese')).chinese;
}

/** What a translation lacks stays English. */
function filledIn(original: unknown, translated: unknown): unknown {
  if (!isGroup(original) || !isGroup(translated)) return translated ?? original;
  const entries = Object.entries(original).map(([key, each]) => [
    key,
    filledIn(each, translated[key]),
  ]);
  return Object.fromEntries(entries);
}

function isGroup(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
