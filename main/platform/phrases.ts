// Phrases on their way out: to a wire or a file, as `language/encoding.ts` lays down, or to a person.
import { replacePhrases, type EncodedPhrase, type PhraseTree } from '../../language/encoding';
import type { Language } from '../../language/languages';
import { loadTranslator } from '../../language/translator';
import { isObject } from '../core/json';
import { isPhrase, Phrase, type Plain, type Words } from '../core/text/phrase';

export function inEnglish<Data>(data: Data, tree = phrasesIn(data)): Plain<Data> {
  return replacePhrases(data, tree, (_encoded, phrase) => String(phrase)) as Plain<Data>;
}

/** The record in English, and if it has phrases, their templates under `phrases`. */
export function encoded<Data extends object>(record: Data) {
  const phrases = phrasesIn(record);
  const plain = phrases ? { ...(inEnglish(record, phrases) as object), phrases } : record;
  return plain as Plain<Data> & { phrases?: PhraseTree };
}

/** The English counts: a template that is damaged, or gives another text, is dropped. */
export function decoded<Data>(record: Data): Data {
  if (!isObject(record) || !isObject(record.phrases)) return record;
  const { phrases, ...data } = record;
  return replacePhrases(data, phrases as PhraseTree, (given, english) => {
    const phrase = decode(given);
    return String(phrase) === english ? phrase : english;
  }) as Data;
}

/** For what a host shows itself. The page translates its own. */
export async function speakerOf(language: Language): Promise<(words: Words) => string> {
  if (language === 'en') return String;
  const translate = await loadTranslator(language);
  return (words) => (isPhrase(words) ? translate(encode(words)) : words);
}

function encode({ template, values }: Phrase): EncodedPhrase {
  return [template, ...values.map((value) => (isPhrase(value) ? encode(value) : value))];
}

function decode([template, ...values]: unknown[]): Phrase {
  const text = (value: unknown) => (typeof value === 'string' ? value : '');
  const words = values.map((value) => (Array.isArray(value) ? decode(value) : text(value)));
  return new Phrase(text(template), words);
}

function phrasesIn(data: unknown): PhraseTree | undefined {
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data)) return undefined;
  if (isPhrase(data)) return encode(data);
  let tree: Record<string, PhraseTree> | undefined;
  for (const key in data) {
    const inner = phrasesIn(data[key as keyof object]);
    if (inner) (tree ??= {})[key] = inner;
  }
  return tree;
}
