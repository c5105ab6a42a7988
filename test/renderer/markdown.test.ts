import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MarkdownRenderer } from '../../renderer/conversation/markdown';
import { loadHighlighter } from '../../renderer/ui/highlight.svelte';

const PARTS = [
  ...['\n', '\n\n', '\n\n', '\r\n', 'word', '  ', '    ', '- ', '1. ', '> ', '# ', '===', '---'],
  ...['```', '`', '*', '| a | b |', '|-|-|', '<div>', '</div>', '<!--', '-->', '[a]', '[a]: x.ts'],
];

// This comes first, while there is no highlighter.
test('code is plain until the highlighter has come, and is then coloured', async () => {
  const renderer = new MarkdownRenderer();
  const text = `\`\`\`js\nconst a = '<b>';\n\`\`\`\n\n${'More.\n\n'.repeat(4)}`;
  expect(renderer.render(text)[0][0]).toContain('const a = &#39;&#60;b&#62;');
  await loadHighlighter();
  expect(renderer.render(text)[0][0]).toContain('hljs-keyword');
});

test('a text that has grown is rendered as if it had come at once', () => {
  const parts = fc.array(fc.constantFrom(...PARTS), { maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(parts, (all) => {
      const text = all.join('');
      const renderer = new MarkdownRenderer();
      for (let end = 0; end < text.length; end++) renderer.render(text.slice(0, end));
      expect(renderer.render(text)).toEqual(new MarkdownRenderer().render(text));
    }),
  );
});

test.each([
  ['listing', '```js\n/*\n', 'a comment\n', '*/\n```'],
  ['list', '', '1. an item\n', ''],
  ['table', '| a |\n| - |\n', '| a row |\n', ''],
])('a growing %s changes only in its last pieces', (_kind, start, line, end) => {
  const renderer = new MarkdownRenderer();
  const upTo = (lines) => start + line.repeat(lines);
  let before = renderer.render(upTo(99)).flat();
  for (let lines = 100; lines < 125; lines++) {
    const pieces = renderer.render(upTo(lines)).flat();
    const changed = pieces.filter((html, index) => html !== before[index]);
    expect(changed.join('').length).toBeLessThan(1000);
    before = pieces;
  }
  const whole = upTo(125) + end;
  expect(renderer.render(whole)).toEqual(new MarkdownRenderer().render(whole));
});

test('a comment keeps its colour from piece to piece while a listing grows', async () => {
  await loadHighlighter();
  const code = 'let a = 1;\n'.repeat(25);
  const text = `\`\`\`js\n${code}/*\n${code}*/\n${code}`;
  const renderer = new MarkdownRenderer();
  for (let end = 0; end < text.length; end += 7) renderer.render(text.slice(0, end));
  const [grown, closed] = [renderer.render(text), new MarkdownRenderer().render(`${text}\`\`\``)];
  expect(grown).toEqual(closed);
});
