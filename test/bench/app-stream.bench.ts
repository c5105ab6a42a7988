import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { saveSession } from '../features/history/support';
import { App, createBenchWorld, LONG, percentile, report } from './app/app';
import { conversationOf, LAST_WEEK, pathOf, projectOf } from './app/material';

const TOKEN_CHARACTERS = 4;
const TOKEN_EVERY_MS = 2;
const now = () => performance.timeOrigin + performance.now();

/** About 10,000 tokens: prose, a long list, a table and a long listing. Each line has a mark. */
function reply() {
  let marks = 0;
  const lines = (count, make) =>
    Array.from({ length: count }, (_, index) => make(`mark${marks++}x`, index)).join('\n');
  const prose = (mark, index) =>
    `The **discount** in \`${pathOf(index)}\` is taken off before the tax, ${mark} and not after.${index % 4 === 3 ? '\n' : ''}`;
  return [
    lines(80, prose),
    lines(100, (mark) => `- \`total\` rounds each *item* by itself, ${mark} which loses a cent`),
    `| Cart | Before | After |\n| - | - | - |\n${lines(60, (mark) => `| ${mark} | 10.01 | **10.00** |`)}`,
    `\`\`\`ts\n${lines(300, (mark) => `export const ${mark} = (cart) => total(cart.items, 'EUR') * 1.19; // gross`)}\n\`\`\``,
    lines(20, prose),
  ].join('\n\n');
}

/** Notes when each mark is first painted. */
function watchMarks() {
  const paintedAt = [];
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: last }) => {
    while (paintedAt.length <= last) paintedAt.push(performance.timeOrigin + performance.now());
  };
  // This observer is the last to run before each frame is painted, and the message comes after.
  const pixel = document.body.appendChild(document.createElement('div'));
  pixel.style.position = 'fixed';
  new ResizeObserver(() => {
    const blocks = [...document.querySelectorAll('[role=log] .markdown')].at(-1)?.children ?? [];
    const text = [...blocks].slice(-2).map((block) => block.textContent.slice(-300));
    port2.postMessage(Number([...text.join().matchAll(/mark(\d+)x/g)].at(-1)?.[1] ?? -1));
  }).observe(pixel);
  requestAnimationFrame(function resize() {
    pixel.style.width = pixel.style.width === '1px' ? '2px' : '1px';
    requestAnimationFrame(resize);
  });
  return paintedAt;
}

test('stream 500 tokens a second into a long conversation while typing', LONG, async () => {
  const text = reply();
  const sentAt = [];
  async function beforeChunk(index) {
    const early = sentAt[0] + index * TOKEN_EVERY_MS - now();
    if (early > 0) await sleep(early);
    sentAt[index] = now();
  }
  const step = { text, chunkChars: TOKEN_CHARACTERS, beforeChunk };
  const script = ({ toolNames }) => (toolNames.length > 0 ? step : undefined);
  const world = await createBenchWorld({ files: projectOf(200), script });
  saveSession(world, 'Long', conversationOf(5100, 'That is all'), { at: LAST_WEEK });
  const app = await App.open(world);
  await app.sidebar.getByTitle('Long', { exact: true }).click();
  await app.log.getByText('That is all').waitFor();
  await app.settled();

  // The first chunk holds only the role.
  const marks = [...text.matchAll(/mark\d+x/g)];
  const chunks = marks.map((mark) => Math.ceil((mark.index + mark[0].length) / TOKEN_CHARACTERS));
  const painted = await app.page.evaluateHandle(watchMarks);
  let typed = '';
  const { tasks, longestFrame } = await app.smoothness(() =>
    app.profiled('stream', async () => {
      await app.send('Explain all of it');
      while (sentAt.length <= chunks.at(-1)) {
        await app.page.keyboard.type('and then ', { delay: 80 });
        typed += 'and then ';
      }
      await app.button('Stop').waitFor({ state: 'detached' });
      await sleep(500);
    }),
  );

  expect(await app.composer.inputValue()).toBe(typed);
  const delays = (await painted.jsonValue()).map((time, mark) => time - sentAt[chunks[mark]]);
  expect(delays).toHaveLength(marks.length);
  expect(percentile(delays, 0)).toBeGreaterThan(0);
  report('Stream 500 tokens a second into a long conversation while typing', {
    'tokens a second': (1000 * sentAt.length) / (sentAt.at(-1) - sentAt[0]),
    'tasks over 50 ms': tasks.length,
    'longest time between frames, ms': longestFrame,
    'token to screen at the median, ms': percentile(delays, 0.5),
    'token to screen at p95, ms': percentile(delays, 0.95),
  });
  expect.soft(tasks).toEqual([]);
  expect.soft(percentile(delays, 0.95)).toBeLessThan(50);
});
