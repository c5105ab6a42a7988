import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { saveSession } from '../features/history/support';
import { App, createBenchWorld, LONG, report } from './app/app';
import { conversationOf, LAST_WEEK } from './app/material';

const SESSIONS = 1000;

test('search across 1,000 sessions', LONG, async () => {
  const world = await createBenchWorld();
  let bytes = 0;
  for (let age = 0; age < SESSIONS; age++) {
    const bird = age === SESSIONS - 1 ? 'kestrel' : age % 50 === 49 ? 'osprey' : 'sparrow';
    const bodies = conversationOf(100, `It was the ${bird} again`);
    const { path } = saveSession(world, `Work ${age}`, bodies, { at: LAST_WEEK - age * 60_000 });
    bytes += statSync(path).size;
  }
  const app = await App.open(world);
  await app.send('/search');
  await app.page.getByRole('dialog').getByRole('option').first().waitFor();
  async function search(word) {
    await app.settled();
    await app.page.keyboard.press('ControlOrMeta+a');
    const type = () => app.page.keyboard.type(word, { delay: 30 });
    const sight = ['[role=option] mark', word];
    return (await app.profiled(`search-${word}`, () => app.timeUntil(type, sight)))[0];
  }

  const figures = {
    'first result for a word in one session of 50, ms': await search('osprey'),
    'first result for a word in most, ms': await search('sparrow'),
    'first result for a word in the oldest alone, ms': await search('kestrel'),
  };
  report(
    `Search across 1,000 sessions (${Math.round(bytes / 2 ** 20)} MB), from the last key`,
    figures,
  );
  for (const time of Object.values(figures)) expect.soft(time).toBeLessThan(300);
});
