import { expect, test } from 'vitest';
import { App, createBenchWorld, LONG, percentile, report } from './app/app';
import { code, projectOf } from './app/material';

const editEvery = (lines, text) =>
  text
    .split('\n')
    .map((line, index) => (index % lines === 5 ? line.replace('EUR', 'CHF') : line))
    .join('\n');

test.for([
  ['2,000 files', projectOf(2000), 20],
  ['one 20,000-line file with 400 edits', { 'prices.ts': code(20_000) }, 50],
])('a diff of %s', LONG, async ([name, files, lines]) => {
  const world = await createBenchWorld({ files });
  const app = await App.open(world);
  const toggle = () => app.button('Show or hide: Changes').click();
  await toggle();
  for (const [path, text] of Object.entries(files)) world.write(path, editEvery(lines, text));
  // So that nothing of the diff is known yet.
  await app.server.stop();
  const { page } = app;
  await page.goto('about:blank');
  await app.start();

  const [first] = await app.profiled(`diff-${lines}`, () =>
    app.timeUntil(toggle, ['[aria-label=Changes] .line', 'CHF']),
  );
  await app.changes.hover();
  const blank = [];
  const { tasks, frameP95 } = await app.smoothness(() =>
    app.profiled(`scroll-${lines}`, async () => {
      for (let turn = 0; turn < 200; turn++) {
        await page.mouse.wheel(0, 120);
        if (turn % 10 === 9) blank.push(await app.changes.getByText('Loading').count());
      }
    }),
  );
  const scrolled = await app.changes.evaluate((pane) =>
    Math.max(...[...pane.querySelectorAll('div')].map(({ scrollTop }) => scrollTop)),
  );
  expect(scrolled).toBeGreaterThan(10_000);
  report(`A diff of ${name}`, {
    'first screen, ms': first,
    'time between frames while scrolling at p95, ms': frameP95,
    'tasks over 50 ms while scrolling': tasks.length,
    'files still loading while scrolling, at the median': percentile(blank, 0.5),
  });
  expect.soft(first).toBeLessThan(1000);
  // No more than one frame in a row is lost.
  expect.soft(frameP95).toBeLessThan(34);
  expect.soft(tasks).toEqual([]);
});
