import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { guestOf } from '../../support/guests';
import { calls, says } from '../../support/world';

const isSide = (request) => request.toolNames.length === 0;
const sent = (request) => JSON.stringify(request.body);
const notesOf = async (agent) => (await agent.call('memory/list')).notes.map(({ text }) => text);
const never = () => new Promise(() => undefined);
const TIDYING = { memory: { tidy: true } };
const LEARNS = says(JSON.stringify({ add: [{ text: 'Prefers short answers', scope: 'user' }] }));

async function promptOfNewSession({ world, engine }, params) {
  await (await Agent.open(world, engine, params)).run('Hello');
  return world.model.requests.findLast((request) => !isSide(request)).system;
}

describe('"Remember"', () => {
  test('is on disk when the turn ends, though the side request never answers', async () => {
    const agent = await startAgent({
      script: (request) => (isSide(request) ? never() : says('Ok')),
    });
    await agent.run('Remember: deploys go through the kestrel script.');
    expect(await notesOf(agent)).toEqual(['Remember: deploys go through the kestrel script.']);
    expect(agent.rows[1].text).toMatch(/^Saved to memory for this project/);
    expect(sent(agent.requests[0])).toContain('has saved to memory');
    expect(await promptOfNewSession(agent)).toContain('kestrel');
    expect(agent.world.git('status', '--porcelain')).toBe('');
  });

  test('is saved when the model fails, in plan mode, and without a session', async () => {
    const world = await createWorld({ script: () => ({ status: 400 }) });
    const params = { unsaved: true, choices: { mode: 'plan' } };
    const agent = await Agent.open(world, await startEngine(world), params);
    expect((await agent.run('记住：部署用 kestrel')).cause).toBe('error');
    expect(await notesOf(agent)).toEqual(['记住：部署用 kestrel']);
  });

  test('a question, a guest and a refused message save nothing, and ask nothing', async () => {
    const guard = (api) =>
      api.on('user_prompt', ({ content }) =>
        /osprey/.test(content[0].text) ? { deny: 'No' } : {},
      );
    const agent = await startAgent({ plugins: { guard } });
    await agent.run('Do you remember the kestrel script?');
    await agent.run('Remember: osprey.');
    const guest = await guestOf(agent, 'driver');
    await guest.call('session/send', { sessionId: agent.id, text: 'Remember: heron.' });
    await agent.ended();
    expect([await notesOf(agent), agent.requests.filter(isSide)]).toEqual([[], []]);
  });

  test('"Remember that" keeps what it points at', async () => {
    const note = 'The dev server uses port 8443.';
    const script = [says('It uses port 8443.'), says('Ok'), says(JSON.stringify({ text: note }))];
    const agent = await startAgent({ script });
    await agent.run('Which port does the dev server use?');
    await agent.run('Remember that.');
    await expect.poll(() => notesOf(agent)).toEqual([note]);
  });

  test('a key reaches neither a note nor its name', async () => {
    const world = await createWorld();
    world.environment.TEST_KEY = 'sk-test-4f9a1c7e2b8d4e6f9a0b';
    const agent = await Agent.open(world, await startEngine(world));
    await agent.run(`Remember: ${world.environment.TEST_KEY} is the key`);
    await agent.send(`/memory add ${world.environment.TEST_KEY} again`);
    const { project } = (await agent.call('memory/list')).folders;
    const files = readdirSync(project).map(
      (name) => name + readFileSync(join(project, name), 'utf8'),
    );
    expect(files.filter((file) => /is the key|again/.test(file))).toHaveLength(2);
    expect(files.join()).not.toContain('4f9a1c7e');
  });

  test('a failure to save is told to the user and the model', async () => {
    const agent = await startAgent();
    agent.world.write('../.coppice/memory', 'a file in the way');
    expect((await agent.run('Remember for all projects: tabs.')).cause).toBe('done');
    expect(agent.rows).toContainEqual(expect.objectContaining({ level: 'error' }));
    expect(sent(agent.requests[0])).toContain('could not save');
  });

  test("a worktree shares the project's notes, and another project only the user's", async () => {
    const agent = await startAgent();
    await agent.run('Remember: kestrel.\nRemember for all projects: osprey.');
    agent.world.git('worktree', 'add', '-q', '../tree');
    agent.world.write('../other/a.txt', '');
    const inTree = await promptOfNewSession(agent, { folder: agent.world.path('../tree') });
    const inOther = await promptOfNewSession(agent, { folder: agent.world.path('../other') });
    expect(inTree).toMatch(/kestrel.*osprey/s);
    expect(inOther.match(/kestrel|osprey/g)).toEqual(['osprey']);
  });

  test('with memory off, nothing is saved or given', async () => {
    const agent = await startAgent({ settings: { memory: { enabled: false } } });
    await agent.send('/memory add osprey');
    await agent.run('Remember: kestrel.');
    expect(await notesOf(agent)).toEqual(['osprey']);
    expect(agent.requests[0].system).not.toContain('osprey');
  });
});

describe('tidying', () => {
  const fiveTurns = async (agent) => {
    for (const turn of [1, 2, 3, 4, 5])
      await agent.run(`Turn ${turn}: I prefer short answers. @a.txt`);
  };

  test('comes every fifth turn, and sees only what the user typed', async () => {
    const script = (request, index) =>
      isSide(request) ? LEARNS : index === 0 ? calls('read', { path: 'a.txt' }) : says('heron');
    const agent = await startAgent({ script, settings: TIDYING, files: { 'a.txt': 'osprey' } });
    await fiveTurns(agent);
    await expect.poll(() => notesOf(agent)).toEqual(['Prefers short answers']);
    for (const turn of [6, 7, 8, 9, 10]) await agent.run(`Turn ${turn}`);
    await expect.poll(() => agent.requests.filter(isSide).length).toBe(2);
    const [first, second] = agent.requests.filter(isSide).map(sent);
    expect(first.match(/Turn \d+|osprey|heron/g)).toEqual([1, 2, 3, 4, 5].map((n) => `Turn ${n}`));
    expect(second.match(/Turn \d+/g)).toEqual([6, 7, 8, 9, 10].map((n) => `Turn ${n}`));
  });

  test.each([
    ['hangs', never],
    ['fails', () => ({ status: 500 })],
  ])('one that %s disturbs nothing', async (_name, answer) => {
    const script = (request) => (isSide(request) ? answer() : says('Ok'));
    const agent = await startAgent({ script, settings: TIDYING });
    await fiveTurns(agent);
    await expect.poll(() => agent.requests.some(isSide)).toBe(true);
    expect(await agent.run('Six')).toEqual({ cause: 'done' });
    await agent.engine.close();
    expect(agent.requests.filter(isSide)).toHaveLength(1);
    expect(agent.rows.filter(({ kind }) => kind === 'notice')).toEqual([]);
  });

  test.each([
    ['turned off', {}, {}],
    ['without a session', TIDYING, { unsaved: true }],
  ])('%s, there is none', async (_name, settings, params) => {
    const world = await createWorld({ settings });
    const engine = await startEngine(world);
    await fiveTurns(await Agent.open(world, engine, { ...params, unattended: true }));
    await engine.close();
    expect(world.model.requests).toHaveLength(5);
  });

  test('a chain of headless runs is tidied before the fifth ends, and only then', async () => {
    const script = (request) => (isSide(request) ? LEARNS : says('Ok'));
    const world = await createWorld({ script, settings: TIDYING });
    const counts = [];
    for (const turn of [1, 2, 3, 4, 5, 6]) {
      const engine = await startEngine(world);
      const agent = await Agent.open(world, engine, { latest: turn > 1, unattended: true });
      await agent.run('I prefer short answers.');
      await engine.close();
      counts.push(world.model.requests.filter(isSide).length);
    }
    expect(counts).toEqual([0, 0, 0, 0, 1, 1]);
    expect(readdirSync(join(world.home, 'memory')).join()).toContain('prefers-short-answers');
  });

  test('one that closing broke off is made up for by the next headless run', async () => {
    let answer = never;
    const script = (request) => (isSide(request) ? answer() : says('Ok'));
    const first = await startAgent({ script, settings: TIDYING });
    await fiveTurns(first);
    await expect.poll(() => first.requests.some(isSide)).toBe(true);
    await first.engine.close();
    answer = () => LEARNS;
    await first.world.run(['-p', 'Six', '-c']);
    expect((await first.world.run(['-p', '/memory'])).stdout).toContain('Prefers short answers');
  });
});

test('with -p an order counts in any paragraph, unless text was piped in', async () => {
  const world = await createWorld();
  await world.run(['-p', 'Fix the build.\n\nRemember: deploys use kestrel.']);
  await world.run(['-p', 'Read this.'], { stdin: 'Remember: deploys use magpie.' });
  const notes = readdirSync(world.home, { recursive: true }).filter((name) => /\.md$/.test(name));
  expect(notes.join()).toContain('kestrel');
  expect(notes.join()).not.toContain('magpie');
});

test('/memory lists and deletes, and recall finds what the index leaves out', async () => {
  const settings = { modelOverrides: { 'test/scripted': { contextWindow: 8192 } } };
  const agent = await startAgent({ settings, script: [calls('recall', { query: 'deploy' })] });
  await agent.send(`/memory add To deploy, ${'wait and '.repeat(300)}run kestrel.`);
  await agent.run('Ship it');
  expect(agent.requests[0].system).not.toContain('kestrel');
  expect(agent.world.results[0]).toContain('run kestrel');

  expect((await agent.send('/memory')).action).toEqual({ type: 'open', screen: 'memory' });
  const [[name]] = (await agent.send('/memory list')).view.rows;
  await expect(agent.send('/memory delete ../config.json')).rejects.toThrow('no note');
  await agent.send(`/memory delete ${name}`);
  expect(await notesOf(agent)).toEqual([]);
});
