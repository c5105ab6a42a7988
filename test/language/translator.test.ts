import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstSpoken, parseLanguage } from '../../language/languages';
import { translatorOf } from '../../language/translator';
import { systemLanguage } from '../../main/platform/config/language';
import { widthOf, wrapped } from '../../main/hosts/cli/columns';

const SEEDED = { seed: 11, numRuns: 200 };

const translate = translatorOf({
  'Stopped.': '停止。',
  'it is over 1 MB': '1 MB 超',
  'Cannot read {0}: {1}.': '{1}: {0} を読めません。',
});

test.for([
  [['Cannot read {0}: {1}.', '/a b', ['it is over 1 MB']], '1 MB 超: /a b を読めません。'],
  [['{0} {1}\n  {2}', ['Stopped.'], ['Stopped.'], ['Stopped.']], '停止。停止。\n  停止。'],
  [['Not in the catalogue. {0}', ['Stopped.']], 'Not in the catalogue. 停止。'],
  [['constructor'], 'constructor'],
  // Someone else's words stay as they are, whatever they look like.
  [['Cannot read {0}: {1}.', '$& {1}', 'Stopped.'], 'Stopped.: $& {1} を読めません。'],
])('a phrase is translated by its template: %j', ([phrase, japanese]) => {
  expect(translate(phrase)).toBe(japanese);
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
