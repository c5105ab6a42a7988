import { expect, test } from 'vitest';
import { SessionLog } from '../../../main/engine/log/log';
import { Agent, startEngine } from '../../support/agent';
import { calls, says, TINY_PNG } from '../../support/world';
import { filesOf, sent, startLongAgent } from './support';

const TURNS = 110;
const FIRST = `The first message. ${'It is long. '.repeat(40)}The end of it.`;

test('what has left memory can still be paged to, forked and rewound to', async () => {
  const agent = await startLongAgent({
    window: 16_000,
    files: filesOf(TURNS),
    steps: (_request, index) =>
      index % 2 === 0 ? calls('read', { path: `f${index / 2}.txt` }) : says(`Read ${index >> 1}.`),
  });
  await agent.run(FIRST, [{ type: 'image', mediaType: 'image/png', data: TINY_PNG }]);
  for (let turn = 1; turn < TURNS; turn++) await agent.run(`Turn ${turn}`);
  const { usage, path } = agent.state;
  await agent.engine.close();

  const inMemory = JSON.stringify((await SessionLog.open(path)).branch);
  expect(inMemory).not.toContain('marker-1\\n');
  expect(inMemory).toContain(`marker-${TURNS - 1}`);

  const resumed = await Agent.open(agent.world, await startEngine(agent.world), { latest: true });
  expect(resumed.state.usage).toEqual(usage);
  const rows = [...resumed.rows];
  for (let before = resumed.events[0].page.earlier; before;) {
    const page = await resumed.call('session/page', { before });
    rows.unshift(...page.rows);
    before = page.earlier;
  }
  expect(rows).toEqual(agent.rows);
  expect((await resumed.call('session/image', rows[0].images[0])).data).toBe(TINY_PNG);
  expect((await resumed.call('session/fork', { entryId: rows[0].id })).draft.text).toBe(FIRST);

  const third = rows.find(({ text }) => text === 'Turn 2');
  const { sessionId } = await resumed.call('session/fork', { entryId: third.id });
  const fork = await Agent.open(agent.world, resumed.engine, { resume: sessionId });
  await resumed.call('restore/apply', { target: { type: 'rewind', entryId: third.id } });
  for (const session of [fork, resumed]) {
    const next = agent.main.length;
    await session.run('Another way');
    expect(sent(agent.main[next])).toMatch(/The end of it.*marker-0.*Read 0.*marker-1.*Another/);
  }
}, 120_000);
