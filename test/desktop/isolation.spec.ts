import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect, test } from './support/app';

test('the page has no Node, runs only its own scripts, and is served nothing beside itself', async ({
  launch,
}) => {
  const { page } = await launch({ args: [] });
  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual([
    'undefined',
    'undefined',
  ]);
  await expect(page.addScriptTag({ content: 'window.ran = true' })).rejects.toThrow(
    /Content Security Policy/,
  );
  const status = async (path) =>
    (await page.goto(`app://coppice/${path}`).catch(() => undefined))?.status();
  expect(await status('icon.svg')).toBe(200);
  expect(await status('..%2fmain/desktop.cjs')).not.toBe(200);
});

test('only web links are opened, outside the window, and no other page is heard', async ({
  launch,
  screen,
}) => {
  const { page, world } = await launch({
    files: { '../bin/xdg-open': '#!/bin/sh\necho "$1" >> "$HOME/opened"\n', '../opened': '' },
    prepare(world) {
      chmodSync(world.path('../bin/xdg-open'), 0o755);
      world.environment.PATH = world.path('../bin') + delimiter + world.environment.PATH;
    },
  });
  const elsewhere = `${world.model.url}/v1/models`;
  await page.evaluate((elsewhere) => {
    location.href = elsewhere;
    for (const address of ['file:///nowhere', 'app://other/', elsewhere]) window.open(address);
  }, elsewhere);
  await expect.poll(() => world.read('../opened')).toBe(`${elsewhere}\n`);
  expect(
    page
      .context()
      .pages()
      .map((each) => each.url()),
  ).toEqual(['app://coppice/']);

  await page.evaluate(() => window.coppiceDesktop.copy('ours'));
  // Only a debugger can take the window there.
  await page.goto(elsewhere);
  await page.evaluate(() => window.coppiceDesktop.copy('theirs'));
  expect(await screen.clipboard()).toBe('ours');
});
