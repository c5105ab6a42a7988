// A string that is added, changed or removed fails here until every language has followed.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import chineseMessages from '../../language/chinese.json';
import japaneseMessages from '../../language/japanese.json';
import { msg } from '../../main/core/text/phrase';
import { chinese } from '../../renderer/locale/chinese';
import { english } from '../../renderer/locale/english';
import { japanese } from '../../renderer/locale/japanese';
import { REPOSITORY } from '../support/world';
import { templatesIn } from './templates';

const MAIN = join(REPOSITORY, 'main');
const LANGUAGES = [
  { name: 'japanese', words: japanese, phrases: japaneseMessages.phrases },
  { name: 'chinese', words: chinese, phrases: chineseMessages.phrases },
];

/** What the window sends to the model, and the names of products. */
const ENGLISH_IN_THE_WINDOW =
  /^(plan\.revise|terminal\.quoted|name|setup\.providers\.(?!openai-codex).*|endpoints\.apis\.(?!plugin).*)$/;

const templates = globSync('**/*.ts', { cwd: MAIN }).flatMap((file) =>
  templatesIn(readFileSync(join(MAIN, file), 'utf8')).map((text) => ({ file, text })),
);
const placeholders = (text) => [...new Set(text.match(/\{\d+\}/g))].sort().join();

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

test.for(LANGUAGES)('the engine has every phrase in $name', ({ name, phrases }) => {
  // One without letters only puts its values together.
  const missing = templates
    .filter(({ text }) => /[a-z]/i.test(text) && !Object.hasOwn(phrases, text))
    .map(({ file, text }) => `${file}: ${JSON.stringify(text)}`);
  expect(missing, `Add these to language/${name}.json`).toEqual([]);
});

test.for(LANGUAGES)('no entry in $name has outlived its template', ({ phrases }) => {
  const inSource = new Set(templates.map(({ text }) => text));
  expect(Object.keys(phrases).filter((text) => !inSource.has(text))).toEqual([]);
});

test.for(LANGUAGES)('each translation in $name has the values of its template', ({ phrases }) => {
  const wrong = Object.entries(phrases).filter(
    ([template, translation]) => placeholders(template) !== placeholders(translation),
  );
  expect(wrong).toEqual([]);
});

test('templates are read as they are at run time, and other texts are passed over', () => {
  const source = "f('Plain.', `Plain ${a}`, msg`${a} is\\n${b ? msg`new` : c}.`, t`A flag`)";
  const atRunTime = msg`${1} is\n${2}.`.template;
  expect(templatesIn(source)).toEqual([atRunTime, 'new', 'A flag']);
});
