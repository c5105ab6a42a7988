// What release 0.1.0 stored must open whole in every later one. Its files here never change.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Agent, startEngine } from '../../support/agent';
import { eventsOf, Socket } from '../../support/guests';
import { startServer } from '../../../main/hosts/server/server';
import { undo } from '../../support/undo';
import { calls, says } from '../../support/world';
import { cast, does, heardBy, mail, task } from '../../features/teams/support';
import { archiveOf, worldOf } from '../support';

async function open(script) {
  const world = await worldOf('0.1.0', script);
  await extract({ file: archiveOf('0.1.0'), cwd: world.root });
  const facts = JSON.parse(world.read('../facts.json'));
  // Or the invitation would have expired, and old checkpoints been dropped.
  vi.useFakeTimers({ toFake: ['Date'], now: facts.at + 1000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const engine = await startEngine(world);
  return { world, engine, facts, resume: (id) => Agent.open(world, engine, { resume: id }) };
}

describe.runIf(process.platform === 'linux')('the home of 0.1.0', () => {
  test('a session goes on, with its settings, its comments, its plugin and its undo', async () => {
    const { world, facts, resume } = await open([
      does(
        ['count_lines', { path: 'price.txt' }],
        ['bash', { command: 'echo forbidden' }],
        ['write', { path: 'vault/a', content: '' }],
        ['read', { path: 'secret.txt' }],
      ),
    ]);
    const plugin = readFileSync(join(import.meta.dirname, 'sample-plugin.ts'), 'utf8');
    expect(world.read('../.coppice/plugins/sample.ts')).toBe(plugin);
    const agent = await resume(facts.worker);
    expect(agent.state.warnings).toEqual([]);
    expect(JSON.stringify(agent.rows)).toMatch(/Raise the price.*Look first.*The price is 12/);
    expect(await agent.client.call('settings/read', { folder: world.project })).toMatchObject({
      own: { maxTurns: 77 },
      inherited: { model: 'openai-chat/scripted' },
    });
    const [{ threads }] = await eventsOf(agent.client, 'review', { sessionId: agent.id });
    expect(threads).toMatchObject([{ comments: [{ text: 'Is that in cents?' }] }]);
    await undo(agent);
    expect([world.read('price.txt'), world.has('made.txt')]).toEqual(['10\n', false]);

    expect(await agent.run('And now?')).toEqual({ cause: 'done' });
    expect(agent.requests[0].userTexts).toContain('Raise the price');
    expect(agent.requests[0].system).toContain('The sample plugin is on.');
    expect(world.results.slice(-4)).toEqual(
      ['1 lines', 'The sample says no', 'write(vault/**)', 'read(secret.txt)'].map((words) =>
        expect.stringContaining(words),
      ),
    );
    expect((await agent.send('/sample world')).view.text).toBe('Hello world: 2');
    await agent.call('session/choose', { choices: { model: 'sample/echo' } });
    await agent.run('Anyone?');
    expect(JSON.stringify(agent.rows.at(-1))).toContain('Echo');
  });

  test("a team goes on, hears no mail twice, and lands its member's work", async () => {
    const lead = [does(mail('ada', 'Finish it'))];
    const ada = [does(task({ id: 1, status: 'completed' })), says('Finished.')];
    const { world, facts, resume } = await open(cast({ lead, ada }));
    const leader = await resume(facts.leader);
    await leader.run('Have ada finish');
    await expect.poll(() => heardBy(world, 'lead')).toContain('Task 1 (completed');
    await leader.ended();
    expect(heardBy(world, 'lead').match(/The page is drafted/g)).toHaveLength(1);
    lead.push(calls('team_land', { member: 'ada' }));
    await leader.run('Land it');
    expect(world.read('page.txt')).toBe('page\n');
  });

  test('an invitation still lets its guest in', async () => {
    const { world, engine, facts } = await open();
    const place = { host: '127.0.0.1', port: 0, pageFolder: world.project };
    const server = await startServer(engine, place);
    onTestFinished(() => server.close());
    const guest = await Socket.open(`${server.origin}/#token=${facts.token}`);
    const { value } = await guest.ask('command', 'sharing/welcome');
    expect(value).toMatchObject({ name: 'Kim', role: 'reviewer' });
  });
});
