import type { EncodedPhrase } from './encoding';
import type { Language } from './languages';

export type Translate = (phrase: EncodedPhrase) => string;

export async function loadTranslator(language: Exclude<Language, 'en'>): Promise<Translate> {
  const { default: catalogue } =
    language === 'ja' ? await import('./japanese.json') : await import('./chinese.json');
  return translatorOf(catalogue.phrases);
}

/** `catalogue` is by English template. One that it lacks stays English. */
export function translatorOf(catalogue: Record<string, string>): Translate {
  const translate: Translate = ([template, ...values]) => {
    const known = Object.hasOwn(catalogue, template) ? catalogue[template] : undefined;
    let text = '';
    // The number of a value is at each odd place.
    for (const [index, piece] of (known ?? template).split(/\{(\d+)\}/).entries()) {
      const value = index % 2 === 1 ? (values[Number(piece)] ?? '') : undefined;
      if (typeof value === 'string') text += value;
      else text = followedBy(text, value ? translate(value) : piece);
    }
    return text;
  };
  return translate;
}

/** Japanese and Chinese put no space after a full stop. */
function followedBy(text: string, more: string): string {
  const closesUp = /^ (?! )/.test(more) && (text.endsWith('。') || text.endsWith('？'));
  return text + (closesUp ? more.slice(1) : more);
}
