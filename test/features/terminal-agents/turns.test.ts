import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sendSignal } from '../../../main/platform/processes/trees';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { guestOf } from '../../support/guests';
import { REPOSITORY } from '../../support/world';
import { startProject } from '../../support/worktrees';

const SCRIPT = join(REPOSITORY, 'test/support/terminal-agent.mjs');
const agents = {
  small: {
    kind: 'terminal',
    command: process.execPath,
    args: [SCRIPT],
    resumeArgs: [SCRIPT, '--again'],
  },
};
const linesOf = (world, name) =>
  world.has(`../${name}`) ? world.read(`../${name}`).trim().split('\n') : [];
const living = (world) =>
  linesOf(world, 'pids').filter((pid) => sendSignal(Number(pid), 0) && !isZombie(pid));
const isZombie = (pid) =>
  existsSync(`/proc/${pid}`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

async function start({ name = 'small', ...options } = {}) {
  const project = await startProject({ settings: { agents }, ...options });
  const tree = await project.make('one');
  const agent = await Agent.open(project.world, project.engine, {
    folder: tree.folder,
    agent: name,
  });
  const standings = [];
  await project.call('project/add');
  await project.client.subscribe('overview', {}, ({ sessions = [] }) =>
    standings.push(
      ...sessions.filter(({ id }) => id === agent.id).map(({ standing }) => standing.label),
    ),
  );
  const type = (data) =>
    project.client.call('terminal/write', {
      terminalId: agent.state.hosted.program.terminalId,
      data,
    });
  async function enter(line) {
    const ends = () => agent.events.filter((event) => event.type === 'run_end').length;
    const before = ends();
    await type(`${line}\r`);
    await expect.poll(ends).toBe(before + 1);
  }
  const read = (path) => readFileSync(tree.at(path), 'utf8');
  return { ...project, tree, agent, type, enter, read, standing: () => standings.at(-1) };
}

test('each entered line is a turn that is checked, can be undone, and lands', async () => {
  const { world, agent, call, enter, read, standing } = await start({
    worktree: { check: 'grep one a.txt' },
  });
  await agent.call('terminalAgent/start');
  await agent.ended();
  await enter('WRITE a.txt one');
  await expect.poll(standing).toBe('Checks pass');
  expect(agent.state.title).toBe('WRITE a.txt one');
  await enter('WRITE a.txt two');
  await expect.poll(standing).toBe('Checks fail');

  const undone = await agent.call('restore/apply', { target: { type: 'undo' } });
  expect([undone.subject, undone.files, read('a.txt')]).toEqual([
    'WRITE a.txt two',
    [{ path: 'a.txt', outcome: 'restored', doubtful: false }],
    'one\n',
  ]);
  expect(await call('landing/land', { names: ['one'], message: 'One' })).toMatchObject([
    { state: 'landed' },
  ]);
  expect([world.read('a.txt'), linesOf(world, 'heard').length]).toEqual(['one\n', 2]);
  await call('landing/clear', { names: ['one'] });
  expect(living(world)).toEqual([]);
});

test('a question holds up the turn and the next message, and a bell calls until it is seen', async () => {
  const name = `run:KEY="my hunter2" "${process.execPath}" "${SCRIPT}" --key hunter2`;
  const { world, agent, type, read, standing } = await start({ name });
  await agent.send('ASK WRITE b.txt b');
  await expect.poll(standing).toBe('Has a question');
  expect(await agent.send('BELL\nand \x1b[A more')).toEqual({ outcome: 'queued' });
  const [guest, seen] = [await guestOf(agent, 'driver'), []];
  await guest.subscribe('session', { sessionId: agent.id }, (event) => seen.push(event));
  await guest.subscribe('overview', {}, (event) => seen.push(event));
  expect(JSON.stringify(seen)).toContain('"agent":"node"');
  expect(JSON.stringify(seen)).not.toContain('hunter2');
  await expect(guest.call('session/send', { sessionId: agent.id, text: '!ls' })).rejects.toThrow(
    'only the owner may type',
  );
  await type('y\r');
  await expect.poll(standing).toBe('Waits for your reply');
  expect([read('b.txt'), linesOf(world, 'heard')]).toEqual([
    'b\n',
    ['ASK WRITE b.txt b', 'BELL and [A more'],
  ]);
  await agent.call('terminalAgent/seen');
  await expect.poll(standing).toBe('Done');

  await agent.run('ODDLY');
  const withholds = () => agent.state.hosted.program.withholds;
  await agent.send('Never mind');
  await expect.poll(withholds).toBe(true);
  await agent.call('terminalAgent/settle', { typesIt: false });
  await agent.ended();
  await agent.send('Later');
  await expect.poll(() => [withholds(), standing()]).toEqual([true, 'Has a question']);
  await type('no\r');
  await agent.ended();
  expect(linesOf(world, 'heard').slice(2)).toEqual(['ODDLY', 'Approved by <no>', 'Later']);
});

test('it waits for trust, races, shows in the forecast, and takes over with a summary', async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'true' }] }] };
  const { world, agent, call, read } = await start({
    files: { 'a.txt': 'a\n', '.claude/settings.json': JSON.stringify({ hooks }) },
    worktree: { check: 'grep raced a.txt' },
  });
  const race = { prompt: 'WRITE a.txt raced', models: ['test/scripted'], agents: ['small'] };
  await expect(call('race/start', race)).rejects.toThrow('.claude/settings.json');
  await expect(agent.send('Go')).rejects.toThrow('.claude/settings.json');
  expect(linesOf(world, 'pids')).toEqual([]);
  await agent.call('agent/trust', { fingerprint: agent.state.hosted.obstacle.trust.fingerprint });

  const [{ id: raceId }] = await Promise.all([
    call('race/start', race),
    agent.run('WRITE a.txt mine'),
  ]);
  const { attempts } = await call('race/result', { raceId });
  expect(attempts.map(({ model, passed }) => `${model} ${passed}`)).toEqual([
    'small true',
    'test/scripted false',
  ]);
  await call('race/decide', { raceId, winner: attempts[0].name });
  expect(world.read('a.txt')).toBe('raced\n');
  expect((await call('conflicts/list')).conflicts).toMatchObject([{ files: ['a.txt'] }]);

  const { folder, summary } = await agent.call('agent/summary');
  expect(summary).toContain('- a.txt');
  expect(agent.state.hosted.program.isAlive).toBe(true);
  await agent.call('session/stop');
  const next = await Agent.open(world, agent.engine, { folder, agent: 'small' });
  await next.run(`${summary}\n\nWRITE a.txt next`);
  expect(read('a.txt')).toBe('next\n');
});

test('a conflict is handed back by typing it in, and what changes between turns is in doubt', async () => {
  const { world, agent, tree, call } = await start({ worktree: { handBackRounds: 1 } });
  await agent.run('WRITE a.txt mine');
  tree.write('notes.txt', 'by hand');
  const { files } = await agent.call('restore/preview', { target: { type: 'undo' } });
  expect(files.map(({ path, doubtful }) => [path, doubtful])).toEqual([
    ['a.txt', false],
    ['notes.txt', true],
  ]);
  world.write('a.txt', 'theirs\n');
  world.commit();
  expect(await call('landing/land', { names: ['one'], message: 'Mine' })).toMatchObject([
    { state: 'landed', round: 1 },
  ]);
  expect(world.read('a.txt')).toBe('both\n');
});

test('Stop, a crash and a quit leave no process, and it starts again after each', async () => {
  const { world, engine, agent, tree, enter } = await start();
  await agent.run('DAEMON');
  expect(living(world)).toHaveLength(2);
  await agent.call('session/stop');
  expect([living(world), agent.state.hosted.program.isAlive]).toEqual([[], false]);

  await agent.run('DAEMON');
  await enter('CRASH');
  expect([agent.state.status, agent.rows.at(-1).error, living(world)]).toEqual([
    'failed',
    'small ended with the status 3.',
    [],
  ]);

  await agent.run('DAEMON');
  await engine.close();
  expect(living(world)).toEqual([]);
  const next = await Agent.open(world, await startEngine(world), {
    folder: tree.folder,
    resume: agent.id,
  });
  await next.call('terminalAgent/start');
  await next.ended();
  const { terminalId } = next.state.hosted.program;
  let screen;
  await next.client.subscribe('terminal', { terminalId }, (event) => (screen ??= event.screen));
  expect([screen, linesOf(world, 'heard').length]).toEqual([
    expect.stringContaining('Started with <--again>'),
    4,
  ]);
});

test('a typed command runs headless, and one that is killed with Coppice leaves nothing', async () => {
  const world = await createWorld({ files: { 'a.txt': 'a\n' } });
  const flags = ['--agent', `run:"${process.execPath}" "${SCRIPT}"`, '--worktree', 'w'];
  const { status, stdout, stderr } = await world.run(['-p', 'WRITE a.txt b', ...flags]);
  expect([status, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('Finished.'),
    expect.stringContaining('do not hold'),
  ]);
  const missing = await world.run(['-p', 'Go', '--agent', 'run:no-such-program']);
  expect([missing.status, missing.stderr]).toEqual([1, expect.stringContaining('status 127')]);

  const killed = world.start(['-p', 'DAEMON', ...flags]);
  killed.child.stdin.end();
  await expect.poll(() => linesOf(world, 'pids'), { interval: 5 }).toHaveLength(3);
  await killed.stop('SIGKILL');
  await expect.poll(() => living(world)).toEqual([]);
});
