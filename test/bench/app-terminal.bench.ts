import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { App, createBenchWorld, LONG, report } from './app/app';
import { code } from './app/material';
import { memoryOf } from './app/processes';

test('cat of 100 MB in the terminal', LONG, async () => {
  const world = await createBenchWorld();
  const piece = code(10_000);
  world.write('../flood.txt', piece.repeat(Math.ceil((100 * 2 ** 20) / piece.length)));
  const app = await App.open(world);
  const memory = () => [app.enginePids, app.browserPids].map(memoryOf);
  const [before, heapsBefore] = [memory(), await app.heaps()];
  let peaks = before;
  const timer = setInterval(
    () => (peaks = memory().map((size, at) => Math.max(size, peaks[at]))),
    500,
  );

  let [typed, seconds] = ['', 0];
  const { tasks, longestFrame } = await app.smoothness(() =>
    app.profiled('terminal', async () => {
      const start = performance.now();
      await app.type('cat ../flood.txt; echo ended-$((1 + 1))');
      await app.composer.click();
      while (!(await app.screen.textContent()).includes('ended-2')) {
        await app.page.keyboard.type('more ', { delay: 80 });
        typed += 'more ';
      }
      seconds = (performance.now() - start) / 1000;
    }),
  );
  clearInterval(timer);
  expect(await app.composer.inputValue()).toBe(typed);
  const heaps = await app.heaps();

  await app.type("PS1='stopped-$? '; cat ../flood.txt ../flood.txt");
  await sleep(2000);
  const interrupt = () => app.page.keyboard.press('Control+c');
  const [stopped] = await app.timeUntil(interrupt, ['.xterm-rows', 'stopped-130']);

  const kept = heaps.engine + heaps.window - heapsBefore.engine - heapsBefore.window;
  report('cat of 100 MB in the terminal', {
    'time, s': seconds,
    'tasks over 50 ms': tasks.length,
    'longest time between frames, ms': longestFrame,
    'Ctrl+C to the prompt, ms': stopped,
    "engine's growth at the peak, MB": peaks[0] - before[0],
    "window's growth at the peak, MB": peaks[1] - before[1],
    'heap kept by both, MB': kept,
  });
  expect.soft(Math.max(0, ...tasks)).toBeLessThan(100);
  expect.soft(stopped).toBeLessThan(500);
  expect.soft(kept).toBeLessThan(20);
});
