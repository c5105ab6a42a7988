/** The languages that Coppice speaks, each under the name that it has for itself. */
export const LANGUAGE_NAMES = { en: 'English', ja: '日本語', 'zh-CN': '简体中文' } as const;

export type Language = keyof typeof LANGUAGE_NAMES;

export const LANGUAGES = Object.keys(LANGUAGE_NAMES) as Language[];

const FORMS: Record<Language, RegExp> = {
  en: /^(en(-.+)?|english|c|posix)$/,
  ja: /^(ja(-.+)?|jp|japanese|日本語)$/,
  // Taiwan, Hong Kong and Macao write Traditional Chinese, unless the tag says otherwise.
  'zh-CN': /^(zh(-(cn|sg|my|hans(-.+)?))?|chinese|中文|简体中文)$/,
};

/** Takes a tag (`zh-Hans`), a POSIX locale (`ja_JP.UTF-8`) or a name (`Japanese`). */
export function parseLanguage(written: string): Language | undefined {
  const tag = written
    .trim()
    .toLowerCase()
    .replace(/[.@].*/s, '')
    .replaceAll('_', '-');
  return LANGUAGES.find((language) => FORMS[language].test(tag));
}

/** The first of a system's or a browser's languages that Coppice speaks. */
export function firstSpoken(preferred: readonly string[]): Language {
  return preferred.map(parseLanguage).find(Boolean) ?? 'en';
}
