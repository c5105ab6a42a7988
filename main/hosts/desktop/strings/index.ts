import type { Language } from '../../../../language/languages';
import { loadTranslator, untranslated } from '../../../../language/translator';
import { chinese } from './chinese';
import { english, type Strings } from './english';
import { japanese } from './japanese';

/** The words of menus, the tray and dialogs. */
export let strings = english;
/** For the engine's messages. */
export let say = untranslated;

export async function speak(language: Language): Promise<void> {
  strings = { en: english, ja: japanese, 'zh-CN': chinese }[language];
  say = await loadTranslator(language);
}

export function role<Role extends keyof Strings['roles']>(name: Role) {
  return { role: name, label: strings.roles[name] };
}
