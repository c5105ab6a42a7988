import { assistant, saveSession, user } from '../features/history/support';
import { expect, test } from './window';

test('a long session opens, and a reply grows in it without being drawn anew', async ({ open }) => {
  const lines = Array.from({ length: 45 }, (_, index) => (index % 10 ? `let a${index};` : ''));
  const items = Array.from({ length: 25 }, (_, index) => `${index + 1}. item ${index} in a.txt`);
  const text = `${items.join('\n')}\n\n\`\`\`js\n${lines.join('\n')}\n\`\`\`\n\nThe end`;
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const pauseAt = Math.ceil(text.indexOf('a25') / 20);
  const beforeChunk = (index) => index > pauseAt && released;
  const filler = Array.from({ length: 3000 }, (_, index) =>
    [user, assistant][index % 2](`Line ${index} ${'.'.repeat(100)}`),
  );
  const content = [{ type: 'text', text: 'Lines' }];
  const sizes = { tokensBefore: 90_000, tokensAfter: 100 };
  filler.splice(2990, 0, { type: 'compaction', kept: 0, content, summary: 'Lines', ...sizes });
  const window = await open({
    files: { 'a.txt': '' },
    script: [{ text, chunkChars: 20, chunkDelayMs: 2, beforeChunk }],
    prepare: (world) => saveSession(world, 'Long', filler, { at: Date.now() - 2 * 86_400_000 }),
  });
  const { log } = window;
  await window.sidebar.getByTitle('Long', { exact: true }).click();
  await expect(log).toContainText('Line 2999');
  await expect(window.composer).toBeFocused();
  await window.send('Write');
  await expect(log).toContainText('a22');
  const early = await log.locator('pre .lines').first().elementHandle();
  release();

  await expect(log).toContainText('The end');
  await expect(window.button('Stop')).toBeHidden();
  expect(await early.evaluate(({ isConnected }) => isConnected)).toBe(true);
  expect(await log.locator('pre > code').textContent()).toBe(lines.join('\n'));
  await expect(log.locator('ol > li > a')).toHaveCount(items.length);
  await expect(log.locator('ol')).toHaveCount(1);
  expect(await log.locator('*').count()).toBeLessThan(1500);
});
