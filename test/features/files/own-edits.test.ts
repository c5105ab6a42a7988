// What the user does in Files is theirs: undo leaves it, and the agent hears of it.
import { expect, test } from 'vitest';
import { startHosted } from '../../agents/acp/support';
import { Agent, startAgent, startEngine } from '../../support/agent';
import { bash, changedFiles, outcomes, undo } from '../../support/undo';
import { calls, says } from '../../support/world';
import { edit } from './support';

const lines = (...words) => `${words.join('\n\n\n')}\n`;
const FILES = {
  'both.txt': lines('one', 'two', 'three'),
  'mine.txt': 'old',
  'old/a.txt': 'a',
  'gone.txt': 'gone',
};
const WAIT = 'touch ~/started; until [ -e ~/go ]; do sleep 0.02; done';

async function workByHand(agent) {
  await edit(agent, 'both.txt', 'two', 'MINE');
  await edit(agent, 'mine.txt', 'old', 'new');
  await agent.call('files/create', { path: 'made/b.txt', kind: 'file' });
  await agent.call('files/rename', { path: 'old', to: 'moved' });
  await agent.call('files/delete', { path: 'gone.txt' });
}

async function expectOnlyTheAgentUndone(agent) {
  const { world } = agent;
  expect((await changedFiles(agent, 'turn')).map(({ path }) => path)).toEqual(['both.txt']);
  expect(outcomes(await undo(agent, { all: true }))).toEqual({ 'both.txt': 'merged' });
  expect([world.read('both.txt'), world.read('mine.txt')]).toEqual([
    lines('one', 'MINE', 'three'),
    'new',
  ]);
  const paths = ['made/b.txt', 'moved/a.txt', 'old', 'gone.txt'];
  expect(paths.map((path) => world.has(path))).toEqual([true, true, false, false]);
}

async function whileCommandRuns(command) {
  const agent = await startAgent({ files: FILES, script: [bash(command), says('Done')] });
  await agent.send('Go');
  await expect.poll(() => agent.world.has('../started')).toBe(true);
  const finish = () => (agent.world.write('../go', ''), agent.ended());
  return { agent, finish };
}

test('during a command, and from another process', async () => {
  const replace = (old) => `perl -pi -e s/${old}/AGENT/ both.txt`;
  const { agent, finish } = await whileCommandRuns(
    `${replace('one')}; ${WAIT}; ${replace('three')}`,
  );
  await workByHand(await Agent.open(agent.world, await startEngine(agent.world)));
  await finish();
  expect(agent.world.read('both.txt')).toBe(lines('AGENT', 'MINE', 'AGENT'));
  expect(agent.requests[1].userTexts.at(-1)).toContain(
    'The user edited both.txt, mine.txt; created made/b.txt; renamed old to moved; deleted gone.txt.',
  );
  await expectOnlyTheAgentUndone(agent);
});

test('undo brings back a save that the command has wiped out', async () => {
  const { agent, finish } = await whileCommandRuns(`${WAIT}; printf old > mine.txt`);
  await edit(agent, 'mine.txt', 'old', 'new');
  await finish();
  await undo(agent);
  expect(agent.world.read('mine.txt')).toBe('new');
});

test('during the turn of a hosted agent, which hears of it with the next', async () => {
  const steps = [
    { edit: 'both.txt', text: lines('AGENT', 'two', 'three') },
    { run: WAIT.replaceAll('~', '..') },
    { write: 'both.txt', text: lines('AGENT', 'MINE', 'AGENT') },
  ];
  const { world, hosted, agent } = await startHosted({ Go: steps }, { mode: 'auto', files: FILES });
  await agent.send('Go');
  await expect.poll(() => world.has('../started')).toBe(true);
  await workByHand(agent);
  world.write('../go', '');
  await agent.ended();
  await expectOnlyTheAgentUndone(agent);
  await agent.run('Again');
  await agent.run('And again');
  const isTold = hosted.prompts().map((text) => text.includes('The user edited both.txt'));
  expect(isTold).toEqual([false, true, false]);
});

test('while a job runs between turns', async () => {
  const script = [
    calls('job_start', { command: `echo ready; ${WAIT}` }),
    calls('write', { path: 'theirs.txt', content: '' }),
    says('Done'),
  ];
  const agent = await startAgent({ files: FILES, script });
  await agent.run('Go');
  await edit(agent, 'mine.txt', 'old', 'new');
  expect(outcomes(await undo(agent, { all: true }))).toEqual({ 'theirs.txt': 'removed' });
  expect(agent.world.read('mine.txt')).toBe('new');
});

test('a save wakes no agent, and one that has not begun is told nothing', async () => {
  const agent = await startAgent({ files: FILES, script: [says('One'), says('Two')] });
  await edit(agent, 'mine.txt', 'old', 'new');
  await agent.run('Go');
  await agent.call('files/delete', { path: 'gone.txt' });
  await agent.run('Again');
  const notes = agent.requests.map(({ userTexts }) => userTexts.join().match(/The user \w+ \S+/g));
  expect(notes).toEqual([null, ['The user deleted gone.txt.']]);
});
