import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffRows } from '../../renderer/changes/diff-rows';
import { revealHidden } from '../../renderer/ui/format';
import { loadHighlighter } from '../../renderer/ui/highlight.svelte';

await loadHighlighter();

const lines = fc.array(fc.constantFrom('let a = 1;', '/* open', 'close */', '`<b>', '&amp;`', ''), {
  minLength: 1,
});
const ENTITIES = { lt: '<', gt: '>', amp: '&', quot: '"' };
const textOf = (html) =>
  html.replace(/<[^>]*>/g, '').replace(/&(\w+);/g, (_entity, name) => ENTITIES[name]);

test('each side of a split diff shows its own file, line for line, in balanced HTML', () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const { hunks } = structuredPatch(
        'a',
        'a',
        `${before.join('\n')}\n`,
        `${after.join('\n')}\n`,
        '',
        '',
        { context: 99 },
      );
      fc.pre(hunks.length > 0);
      const rows = diffRows('a.js', hunks, 'split');
      for (const [side, expected] of [
        ['left', before],
        ['right', after],
      ]) {
        const shown = rows.flatMap((row) => row[side] ?? []);
        expect(shown.map(({ number, html }) => [number, textOf(html())])).toEqual(
          expected.map((text, index) => [index + 1, text]),
        );
        for (const { html } of shown)
          expect(html().split('<span').length).toBe(html().split('</span').length);
      }
    }),
  );
});

const marksIn = (before, after) =>
  diffRows('a.js', structuredPatch('a', 'a', `${before}\n`, `${after}\n`).hunks, 'unified').flatMap(
    ({ line }) =>
      line
        ? textOf(line.html().replaceAll('<mark>', '[').replaceAll('</mark>', ']')).replaceAll(
            '][',
            '',
          )
        : [],
  );

test.for([
  [
    'a word',
    'let total = a < b;',
    'let sum = a < b;',
    ['let [total] = a < b;', 'let [sum] = a < b;'],
  ],
  ['after an entity', 'a && b("x")', 'a && b("y")', ['a && b("[x]")', 'a && b("[y]")']],
  ['Japanese', '// 今日は晴れ', '// 今日は曇り', ['// 今日は[晴れ]', '// 今日は[曇り]']],
  ['an emoji', 'say(😀, 1)', 'say(😁, 1)', ['say([😀], 1)', 'say([😁], 1)']],
  ['indentation', 'go();', '  go();', ['go();', '[  ]go();']],
  [
    'a line that is put before',
    'run(first);',
    'prepare\nrun(second);',
    ['run([first]);', 'prepare', 'run([second]);'],
  ],
  ['lines with nothing in common', 'alpha beta', 'gamma delta', ['alpha beta', 'gamma delta']],
])('changed words are marked: %s', ([, before, after, expected]) => {
  expect(marksIn(before, after)).toEqual(expected);
});

test('revealed lines and gaps account for every line of both files, in order', () => {
  const fate = fc.constantFrom(...'kkkkkkkkkkkkkkkkkk-+');
  const stretch = fc.record({ from: fc.integer({ min: 1, max: 80 }), length: fc.nat(30) });
  fc.assert(
    fc.property(
      fc.array(fate, { minLength: 30, maxLength: 80 }),
      fc.array(stretch),
      (fates, asked) => {
        const without = (sign) =>
          fates.flatMap((each, index) => (each === sign ? [] : `line ${index}`));
        const [before, after] = [without('+'), without('-')];
        const { hunks } = structuredPatch(
          'a',
          'a',
          `${before.join('\n')}\n`,
          `${after.join('\n')}\n`,
          '',
          '',
          { context: 3 },
        );
        fc.pre(hunks.length > 0);
        const rowsWith = (revealed) =>
          diffRows('a', hunks, 'split', { context: { lines: after, revealed } });
        const rows = rowsWith(asked.map(({ from, length }) => ({ from, to: from + length })));
        const old = rows.flatMap(({ gap, left }) =>
          gap ? before.slice(gap.from - 1, gap.to) : (left?.text ?? []),
        );
        expect(old).toEqual(before);
        for (const { left, right } of rows)
          expect([left?.text, right?.text]).toEqual([
            before[left?.number - 1],
            after[right?.number - 1],
          ]);
        const all = rowsWith([{ from: 1, to: Infinity }]);
        expect(all.flatMap(({ right }) => right?.text ?? [])).toEqual(after);
      },
    ),
  );
});

test('characters that hide or reorder a command are spelled out', () => {
  expect(revealHidden('ls\r\u202erm\n\tあ')).toBe('ls⟨U+000D⟩⟨U+202E⟩rm\n\tあ');
});
