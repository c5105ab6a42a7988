import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffRows } from '../../renderer/changes/diff-rows';
import { revealHidden } from '../../renderer/ui/format';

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

test('characters that hide or reorder a command are spelled out', () => {
  expect(revealHidden('ls\r\u202erm\n\tあ')).toBe('ls⟨U+000D⟩⟨U+202E⟩rm\n\tあ');
});
