// How long the Files pane waits for the engine in a large repository.
import { expect, test } from 'vitest';
import { edit, search } from '../features/files/support';
import { startAgent } from '../support/agent';
import { eventsOf } from '../support/guests';

const FILES = 50_000;

test('nothing that Files asks takes seconds among 50,000 files', { timeout: 600_000 }, async () => {
  const pathOf = (index) =>
    (index % 5 ? `src/${index % 50}/${index % 2500}/` : 'flat/') + `file-${index}.ts`;
  const agent = await startAgent({ git: false });
  const { world, client, id: sessionId } = agent;
  for (let index = 0; index < FILES; index++)
    world.write(pathOf(index), `export const n = ${index % 500};\n`);
  world.git('init', '-q');
  world.commit();
  await agent.call('files/read', { path: pathOf(1) });

  const steps = {
    'the top folder': () => eventsOf(client, 'files/folder', { sessionId, path: '.' }),
    'a folder of 10,000': () => eventsOf(client, 'files/folder', { sessionId, path: 'flat' }),
    "git's marks": () => eventsOf(client, 'files/marks', { sessionId }),
    'go to file, first letters': () => agent.call('files/find', { words: 'fi' }),
    'go to file, further letters': () => agent.call('files/find', { words: 'fi4999' }),
    search: async () => expect((await search(client, sessionId, '= 499;')).files).toHaveLength(100),
    'open and save': async () =>
      expect(await edit(agent, pathOf(1), 'const', 'let')).not.toBeNull(),
  };
  const times = {};
  for (const [name, step] of Object.entries(steps)) {
    const start = performance.now();
    await step();
    times[name] = Math.round(performance.now() - start);
  }
  console.log('Milliseconds:', times);
  expect(Math.max(...Object.values(times))).toBeLessThan(2000);
});
