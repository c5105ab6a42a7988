import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { saveSession } from '../features/history/support';
import { App, createBenchWorld, LONG, percentile, report } from './app/app';
import { conversationOf, LAST_WEEK, projectOf } from './app/material';

const [SHORT, LONGEST] = [500, 50_000];
const ROUNDS = 3;

test('open a session of 50,000 entries', LONG, async () => {
  const world = await createBenchWorld({ files: projectOf(200) });
  const save = (title, length) =>
    saveSession(world, title, conversationOf(length, `End of ${title}`), { at: LAST_WEEK });
  // Each is opened once, so that none is in the engine's memory.
  const order = Array.from({ length: ROUNDS }, () => [SHORT, LONGEST]).flat();
  const sizes = order.map((length, index) => statSync(save(`Log ${index}`, length).path).size);
  save('Warm-up', SHORT);
  const app = await App.open(world);
  const nodes = () => app.page.evaluate(() => document.querySelectorAll('*').length);
  async function open(title) {
    const [shown, ready] = await app.profiled('open', () =>
      app.timeUntil(
        () => app.sidebar.getByTitle(title, { exact: true }).click(),
        ['[role=log] p', `End of ${title}`],
        [`section:has([role=log]):has(textarea)`, `End of ${title}`],
      ),
    );
    await app.settled();
    return { shown, ready, nodes: await nodes() };
  }

  await open('Warm-up');
  const runs = [];
  for (const [index, length] of order.entries())
    runs.push({ length, ...(await open(`Log ${index}`)) });
  let mostNodes = 0;
  await app.log.hover();
  for (let turn = 0; turn < 40; turn++) {
    await app.page.mouse.wheel(0, -4000);
    await app.page.waitForTimeout(50);
    mostNodes = Math.max(mostNodes, await nodes());
  }

  const median = (length, figure) =>
    percentile(
      runs.filter((run) => run.length === length).map((run) => run[figure]),
      0.5,
    );
  report(`Open a session of 50,000 entries (${Math.round(sizes[1] / 2 ** 20)} MB)`, {
    'on screen with 500, ms': median(SHORT, 'shown'),
    'on screen with 50,000, ms': median(LONGEST, 'shown'),
    'ready for a message with 500, ms': median(SHORT, 'ready'),
    'ready for a message with 50,000, ms': median(LONGEST, 'ready'),
    'elements with 500': median(SHORT, 'nodes'),
    'elements with 50,000': median(LONGEST, 'nodes'),
    'most elements while scrolling back': mostNodes,
  });
  expect.soft(median(LONGEST, 'shown')).toBeLessThanOrEqual(2 * median(SHORT, 'shown'));
  expect.soft(mostNodes).toBeLessThan(3 * median(SHORT, 'nodes'));
});
