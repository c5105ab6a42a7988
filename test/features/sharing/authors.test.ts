import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportPart, planExport } from '../../../main/features/history/export';
import { describeSession } from '../../../main/engine/log/listing';
import { Agent, startAgent, startEngine } from '../../support/agent';
import { eventsOf, guestOf } from '../../support/guests';
import { jsonLines, says } from '../../support/world';
import { startCast, task } from '../subagents/support';

const signed = (rows) =>
  rows.flatMap(({ kind, action, author }) => (author ? `${action ?? kind} ${author}` : []));

async function exported({ state: { path } }) {
  const { parts } = await planExport(await describeSession(path));
  return (await Promise.all(parts.map((span) => exportPart(path, span)))).join('');
}

test('a stop and a going on have their author, for all who watch and in the export', async () => {
  const agent = await startAgent({ git: false, script: () => ({ hang: true }) });
  const [guest, { id: sessionId }] = [await guestOf(agent, 'driver'), agent];
  const asked = (count) => expect.poll(() => agent.requests).toHaveLength(count);
  await agent.send('Work');
  await asked(1);
  await guest.call('session/stop', { sessionId });
  await guest.call('session/continue', { sessionId });
  await asked(2);
  await agent.call('session/stop');
  await agent.call('session/continue');
  await asked(3);

  const all = ['end guest:Kim', 'continue guest:Kim', 'end owner', 'continue owner'];
  const [{ page }] = await eventsOf(guest, 'session', { sessionId });
  expect([signed(agent.rows), signed(page.rows)]).toEqual([all, all]);
  await agent.engine.close();
  expect(await exported(agent)).toMatch(
    /Stopped by Kim \(guest\)[^]*Continued by Kim \(guest\)[^]*Stopped by owner/,
  );

  // Closing is nobody's stop.
  const { rows } = await Agent.open(agent.world, await startEngine(agent.world), { latest: true });
  expect([signed(rows), rows.at(-1).cause]).toEqual([all, 'aborted']);
});

test('so has what a guest does to a subagent, also in its own transcript', async () => {
  const agent = await startCast({ Lead: [task('Dig'), says('Waiting.')], Dig: [{ hang: true }] });
  const guest = await guestOf(agent, 'driver');
  const first = { sessionId: agent.id, number: 1 };
  await agent.send('Lead');
  await agent.asked('Dig');
  await guest.call('subagent/background', first);
  await agent.ended();
  await guest.call('subagent/message', { ...first, text: 'Deeper' });
  await guest.call('subagent/stop', first);

  expect(signed(agent.rows)).toEqual(['background_task guest:Kim', 'stop_task guest:Kim']);
  expect(agent.rows.at(-1).text).toContain('before it read a message from Kim (guest): Deeper');
  expect(await exported(agent)).toContain('Task 1 was stopped by Kim (guest).');
  const childLog = agent.state.path.replace(/\.jsonl$/, `/agents/${agent.id}.1.jsonl`);
  const ends = jsonLines(readFileSync(childLog, 'utf8')).filter(({ type }) => type === 'run_end');
  expect(ends).toMatchObject([{ cause: 'aborted', author: 'guest:Kim' }]);
});
