import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assistant, exchange, saveSession, user } from '../features/history/support';
import { says } from '../support/world';
import { expect, test } from './window';

const filler = (length) =>
  Array.from({ length }, (_, index) => [user, assistant][index % 2](`Line ${index}`));
const padding = 'padding\n'.repeat(150);

/** The line of the marked match, if the user can see it. */
const matchInView = (page) =>
  page.evaluate(() => {
    const [range] = CSS.highlights.get('found-here') ?? [];
    const box = range?.getBoundingClientRect();
    const there = box && document.elementFromPoint(box.x + 2, box.y + box.height / 2);
    if (!there?.contains(range.startContainer)) return null;
    return range.startContainer.data.slice(range.startOffset).split('\n')[0];
  });

test('a search opens another project at the hit, and find reaches every match', async ({
  open,
  page,
}) => {
  const lines = [...padding.split('\n'), 'osprey in a diff'].map((line) => `+${line}`);
  const hunks = [{ oldStart: 0, oldLines: 0, newStart: 1, newLines: lines.length, lines }];
  const view = { type: 'diff', path: 'a.txt', hunks, added: lines.length, removed: 0 };
  const bodies = [
    user(`${padding}osprey in a paste`),
    ...exchange('read', { path: 'a.txt' }, 'Nothing'),
    ...exchange('read', { path: 'b.txt' }, `${padding}osprey in a result`),
    ...filler(500),
    ...exchange('write', { path: 'a.txt' }, 'Written', { view }),
    assistant('An **osprey** and an osprey at the end'),
  ];
  const window = await open({
    prepare: (world) => saveSession(world, 'Birds', bodies, { project: join(world.root, 'far') }),
  });
  await window.send('/search osprey in a result');
  await expect(page.getByRole('dialog').getByRole('option').first()).toContainText('Birds');
  await page.keyboard.press('Enter');
  await expect.poll(() => matchInView(page)).toBe('osprey in a result');

  const bar = page.getByRole('search');
  await page.reload();
  await expect(window.log).toContainText('at the end');
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('OSPREY');
  await expect(bar).toContainText('3 of 5');
  await expect.poll(() => matchInView(page)).toBe('osprey in a diff');
  for (const [key, place, line] of [
    ['Enter', 4, 'osprey'],
    ['Enter', 5, 'osprey at the end'],
    ['Enter', 1, 'osprey in a paste'],
    ['F3', 2, 'osprey in a result'],
    ['Shift+Enter', 1, 'osprey in a paste'],
  ]) {
    await page.keyboard.press(key);
    await expect(bar).toContainText(`${place} of 5`);
    await expect.poll(() => matchInView(page)).toBe(line);
  }
  await page.keyboard.press('Escape');
  await expect(window.composer).toBeFocused();
  expect(await page.evaluate(() => CSS.highlights.size)).toBe(0);
});

test('a session is renamed, exported, archived and deleted from its menu', async ({
  open,
  page,
}) => {
  let saved;
  const window = await open({
    script: [says('Sea birds')],
    prepare: (world) => (saved = saveSession(world, 'Birds', [user('Look'), assistant('Seen')])),
  });
  const item = window.sidebar.getByRole('button', { name: /birds/i });
  const choose = async (name) => {
    await item.click({ button: 'right' });
    await page.getByRole('menuitem', { name }).click();
  };
  await choose('Rename');
  await window.button('Ask the model').click();
  await expect(page.getByRole('textbox', { name: 'Title' })).toHaveValue('Sea birds');
  await page.keyboard.press('Enter');
  await expect(item).toContainText('Sea birds');

  const download = page.waitForEvent('download');
  await choose('Export');
  expect(readFileSync(await (await download).path(), 'utf8')).toMatch(/^# Sea birds\n[^]*Seen\n$/);

  await choose('Archive');
  await expect(item).toBeHidden();
  await window.button('1 archived').click();
  await item.click();
  await expect(window.log).toContainText('Seen');
  await window.send('/delete');
  await expect(page.getByRole('dialog')).toContainText('“Sea birds” and its saved output');
  expect(existsSync(saved.path)).toBe(true);
  await window.button('Delete').click();
  await expect(item).toBeHidden();
  await expect(window.composer).toBeVisible();
  expect(existsSync(saved.path)).toBe(false);
});
