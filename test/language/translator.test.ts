import fc from 'fast-check';
import { expect, test } from 'vitest';
import catalogue from '../../language/japanese.json';
import { firstSpoken, parseLanguage } from '../../language/languages';
import { splitSentences } from '../../language/sentences';
import { loadTranslator, translatorOf } from '../../language/translator';
import { systemLanguage } from '../../main/platform/config/language';
import { widthOf, wrapped } from '../../main/hosts/cli/columns';

const SEEDED = { seed: 11, numRuns: 200 };

const translate = translatorOf({
  'Stopped.': '停止。',
  'it is over 1 MB': '1 MB 超',
  'Cannot read {0}: {1}.': '{0} を読めません: {>1}。',
  'Mail from {0}: {1}': '{0} から: {1}',
  'Its report:': '報告:',
  'Saved the note “{0}”': '「{0}」を保存',
  '{0} is working.': '{0} は作業中。',
  Goal: '目標',
});

test.for([
  ['Cannot read /a b/c: it is over 1 MB. Stopped.', '/a b/c を読めません: 1 MB 超。停止。'],
  ['Not in the catalogue. Stopped.\n  Stopped.', 'Not in the catalogue. 停止。\n  停止。'],
  ['a.json:3: "x": it is over 1 MB.', 'a.json:3: "x": 1 MB 超。'],
  ['kim is working.', 'kim は作業中。'],
])('a message is translated sentence by sentence: %j', ([english, japanese]) => {
  expect(translate(english)).toBe(japanese);
});

test.for([
  ['Mail from kim: Stopped. Stopped.\nStopped.', 'kim から: Stopped. Stopped.\nStopped.'],
  ['Its report:\nStopped.', '報告:\nStopped.'],
  ['Saved the note “Stopped. $& {0}”', '「Stopped. $& {0}」を保存'],
  ['Goal: Stopped. Stopped.', '目標: Stopped. Stopped.'],
  ['The new parser is working.', 'The new parser is working.'],
  ['constructor', 'constructor'],
])("someone else's words stay as they are: %j", ([english, japanese]) => {
  expect(translate(english)).toBe(japanese);
});

test('verbatim parts stay, even if they are words of the catalogue', () => {
  expect(translate('Stopped.\n0 is working.\n1', ['0 is working.', '1', '0'])).toBe(
    '停止。\n0 is working.\n1',
  );
});

test('a text that matches nothing comes back whole', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aB.:?"“” \n\t{0}…') });
  fc.assert(
    fc.property(text, (each) => {
      expect(splitSentences(each).join('')).toBe(each);
      expect(translate(each)).toBe(each);
    }),
    SEEDED,
  );
});

test('no template of the catalogue is hidden by another', async () => {
  const say = await loadTranslator('ja');
  const filled = (text) => text.replace(/\{>?(\d)\}/g, 'v$1');
  const hidden = Object.entries({ ...catalogue.assembled, ...catalogue.written })
    .filter(([template, translation]) => say(filled(template)) !== filled(translation))
    .map(([template]) => template);
  expect(hidden).toEqual([]);
});

test('a language is known by the forms that people and systems write', () => {
  const forms = {
    ja: ['ja', 'JA', 'ja-JP', 'ja_JP.UTF-8', '日本語'],
    'zh-CN': ['zh', 'zh-CN', 'zh_CN.GB18030', 'zh-Hans', 'zh-Hans-HK'],
    en: ['en', 'en_GB@euro', 'C.UTF-8', 'POSIX'],
  };
  for (const [language, written] of Object.entries(forms))
    expect(written.map(parseLanguage)).toEqual(written.map(() => language));
  expect(['zh-TW', 'zh-Hant', 'jav', 'fr', ''].filter(parseLanguage)).toEqual([]);
  expect(firstSpoken(['fr', 'ja', 'en'])).toBe('ja');
  expect(systemLanguage({ LC_ALL: '', LC_MESSAGES: 'zh_CN', LANG: 'ja_JP' })).toBe('zh-CN');
  expect(systemLanguage({ LC_ALL: 'C', LANG: 'ja_JP' })).toBe('en');
});

test('wide text is wrapped by columns, loses nothing and starts no line with a full stop', () => {
  expect(widthOf('aあ漢、ｱe\u0301')).toBe(9);
  const word = fc.constantFrom('あ', '漢字。', '（注）', ' --flag', 'ab');
  fc.assert(
    fc.property(fc.array(word, { maxLength: 40 }), (words) => {
      const text = words.join('').replace(/(ab)+/g, 'ab');
      const lines = wrapped(text, 20).split('\n');
      expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
      expect(lines.filter((line) => widthOf(line) > 20 || /^[。）]/.test(line))).toEqual([]);
    }),
    SEEDED,
  );
});
