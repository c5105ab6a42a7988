// A string that is added, changed or removed fails here until every language has followed.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import chineseMessages from '../../language/chinese.json';
import japaneseMessages from '../../language/japanese.json';
import { chinese } from '../../renderer/locale/chinese';
import { english } from '../../renderer/locale/english';
import { japanese } from '../../renderer/locale/japanese';
import { REPOSITORY } from '../support/world';
import { isForPeople } from './audience';
import staysEnglish from './stays-english.json';
import { templatesIn } from './templates';

const MAIN = join(REPOSITORY, 'main');
const LANGUAGES = [
  { name: 'japanese', words: japanese, messages: japaneseMessages },
  { name: 'chinese', words: chinese, messages: chineseMessages },
];

/** What the window sends to the model, and the names of products. */
const ENGLISH_IN_THE_WINDOW =
  /^(plan\.revise|terminal\.quoted|name|setup\.providers\.(?!openai-codex).*|endpoints\.apis\.(?!plugin).*)$/;

const templates = globSync('**/*.ts', { cwd: MAIN }).flatMap((path) => {
  const file = path.replaceAll('\\', '/');
  return templatesIn(file, readFileSync(join(MAIN, file), 'utf8')).map((template) => ({
    file,
    text: template.text,
    isForPeople: isForPeople(file, template),
  }));
});
const inSource = new Set(templates.map(({ text }) => text));
const placeholders = (text) => [...new Set(text.match(/\{>?\d\}/g))].sort();

/** Each string's path, and how many values it takes. */
function shapeOf(words, path = '') {
  if (typeof words !== 'object')
    return [typeof words === 'string' ? path : `${path}/${words.length}`];
  return Object.entries(words).flatMap(([key, each]) =>
    shapeOf(each, path ? `${path}.${key}` : key),
  );
}

test.for(LANGUAGES)('the window has every string in $name', ({ words }) => {
  const wanted = shapeOf(english).filter((path) => !ENGLISH_IN_THE_WINDOW.test(path.split('/')[0]));
  expect(shapeOf(words).sort()).toEqual(wanted.sort());
});

test.for(LANGUAGES)('the engine has every message in $name', ({ name, messages }) => {
  const missing = templates
    .filter(({ text, isForPeople }) => isForPeople && !staysEnglish.includes(text))
    .filter(({ text }) => !Object.hasOwn(messages.written, text))
    .map(({ file, text }) => `${file}: ${text}`);
  const remedy = `Add these to language/${name}.json. If no person reads them, to test/language/stays-english.json`;
  expect(missing, remedy).toEqual([]);
});

test('no entry has outlived its text', () => {
  const listed = [
    ...LANGUAGES.flatMap(({ messages }) => Object.keys(messages.written)),
    ...staysEnglish,
  ];
  expect(listed.filter((text) => !inSource.has(text))).toEqual([]);
});

test('each translation has the values of its template, and all agree on which are messages', () => {
  const [one, other] = LANGUAGES.map(({ messages }) => ({
    ...messages.assembled,
    ...messages.written,
  }));
  expect(Object.keys(one).sort()).toEqual(Object.keys(other).sort());
  const wrong = Object.keys(one).filter((template) => {
    const marks = placeholders(one[template]);
    const values = marks.map((mark) => mark.replace('>', '')).sort();
    return (
      `${marks}` !== `${placeholders(other[template])}` ||
      `${values}` !== `${placeholders(template)}`
    );
  });
  expect(wrong).toEqual([]);
});

test('templates are read as the sentences that a person will see', () => {
  const source = [
    'function fail(name, error, isNew) {',
    "  const what = isNew ? 'made' : 'opened';",
    '  return `${name} cannot be ${what}: ${error}. ` + \'Try "a. B" again.\';',
    '}',
  ].join('\n');
  expect([...new Set(templatesIn('a.ts', source).map(({ text }) => text))]).toEqual([
    '{0} cannot be made: {1}.',
    'Try "a. B" again.',
    '{0} cannot be opened: {1}.',
  ]);
});
