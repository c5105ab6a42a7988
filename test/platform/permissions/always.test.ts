import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { calls, jsonLines, says } from '../../support/world';

const bash = (command) => calls('bash', { command });
const table = async (agent, line) => (await agent.send(line)).view.rows;

function projectSettings({ world, state }) {
  return readFileSync(join(world.home, 'projects', state.projectId, 'config.json'), 'utf8');
}

test("a session's rule lasts through a restart, and stays with that session", async () => {
  const script = [bash('touch a'), says('.'), bash('touch a 2>&1'), says('.'), bash('touch a')];
  const first = await startAgent({ mode: 'edits', script });
  await first.send('Go');
  expect((await first.approval()).rules).toEqual(['bash(touch a)']);
  await first.answer('always', { scope: 'session' });
  await first.ended();

  const engine = await startEngine(first.world);
  const resumed = await Agent.open(first.world, engine, { resume: first.id });
  expect(await resumed.run('Again')).toEqual({ cause: 'done' });
  const other = await Agent.open(first.world, engine);
  await other.send('Go');
  expect((await other.approval()).reason).toContain('No rule allows "touch a"');
});

test('a widened rule is saved for the project, listed, and can be forgotten', async () => {
  const agent = await startAgent({ mode: 'edits', script: [bash('touch a'), bash('touch b')] });
  await agent.send('Go');
  await agent.answer('always', { scope: 'project', rules: ['bash(touch *)'] });
  await agent.ended();
  expect(JSON.parse(projectSettings(agent))).toEqual({ permissions: { allow: ['bash(touch *)'] } });
  expect(agent.world.git('status', '--porcelain')).toBe('?? a\n?? b\n');
  expect(await table(agent, '/permission')).toContainEqual([
    'allow',
    'bash(touch *)',
    expect.stringContaining(agent.state.projectId),
  ]);
  expect((await table(agent, '/permission forget bash(touch *)')).flat()).not.toContain('allow');
});

test.each([
  [['bash(touch'], 'is not a rule'],
  [['bash(tuch *)'], 'would not allow'],
  [[], 'would not allow'],
])('the rules %j are refused, and the call goes on waiting', async (rules, reason) => {
  const agent = await startAgent({ mode: 'edits', script: [bash('touch a')] });
  await agent.send('Go');
  await expect(agent.answer('always', { scope: 'project', rules })).rejects.toThrow(reason);
  await agent.answer('allow');
  await agent.ended();
  expect(agent.world.has('a')).toBe(true);
});

test('under an ask rule, "always" covers that very call and adds no rule', async () => {
  const settings = { permissions: { ask: ['bash(touch *)'] } };
  const agent = await startAgent({
    settings,
    script: ['a', 'a', 'b'].map((x) => bash(`touch ${x}`)),
  });
  await agent.send('Go');
  expect(await agent.approval()).toMatchObject({ rules: [], widerRules: [] });
  await agent.answer('always', { scope: 'session' });
  expect((await agent.approval()).args.command).toBe('touch b');
});

test('/permission test gives the verdict on each part, and runs nothing', async () => {
  const settings = { permissions: { mode: 'acceptEdits', allow: ['bash(touch *)'] } };
  const agent = await startAgent({ settings });
  await agent.send('/permission default');
  const rows = await table(agent, '/permission test touch a && mkdir b; git push -f');
  expect(rows.map(([verdict]) => verdict)).toEqual(['softDeny', 'allow', 'ask', 'softDeny']);
  expect([agent.state.mode, agent.world.has('a')]).toEqual(['review', false]);
  expect((await table(agent, '/presets')).map(([, state]) => state)).toEqual([
    'on',
    'off',
    'off',
    '',
  ]);
});

test('a rule that does not parse stops the run, with its line', async () => {
  const world = await createWorld({ settings: { permissions: { deny: ['bash(rm *'] } } });
  const { status, stderr } = await world.run(['-p', 'Go']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/config\.json:\d+.*tool\(pattern\)/)]);
});

test('a headless run tells the model which rule refused its call', async () => {
  const settings = { permissions: { mode: 'bypassPermissions', deny: ['bash(touch *)'] } };
  const world = await createWorld({ settings, script: [bash('ls && touch a')] });
  const { stdout } = await world.run(['-p', 'Go', '--output', 'jsonl']);
  const result = jsonLines(stdout).find(({ type }) => type === 'tool_result');
  expect(result.text).toMatch(/The rule bash\(touch \*\) \(.*config\.json\) denies "touch a"/);
  expect(world.has('a')).toBe(false);
});

test('requests for a domain share a question, and "always" can be saved', async () => {
  const agent = await startAgent({ script: [{ hang: true }] });
  await agent.send('Go');
  await expect.poll(() => agent.requests).toHaveLength(1);
  const session = await agent.engine.host.api.sessions.get(agent.id);
  const ask = (domain) =>
    session.approvals.askToOpen(
      { kind: 'domain', name: domain },
      {
        session,
        callId: 'a',
        signal: new AbortController().signal,
      },
    );
  const answers = Promise.all([ask('a.test'), ask('a.test')]);
  expect(await agent.approval()).toMatchObject({ tool: 'network', args: { domain: 'a.test' } });
  await agent.answer('always', { scope: 'project' });
  expect([...(await answers), await ask('a.test')]).toEqual([true, true, true]);
  expect(JSON.parse(projectSettings(agent))).toEqual({ sandbox: { allowedDomains: ['a.test'] } });
  const other = ask('b.test');
  await agent.answer('unattended');
  expect(await other).toBe(false);

  const refused = ask('c.test');
  await agent.answer('deny', { feedback: 'Use the mirror.' });
  expect(await refused).toBe(false);
  await agent.call('session/stop');
  await agent.run('Go on');
  expect(JSON.stringify(agent.requests.at(-1).body)).toContain(
    'c.test. They said: Use the mirror.',
  );
});

test('"always" for one call holds however the model describes it next', async () => {
  const touch = (description) => calls('bash', { command: 'touch a', description });
  const agent = await startAgent({ mode: 'review', script: [touch('Make a'), touch('Once more')] });
  await agent.send('Go');
  expect(await agent.approval()).toMatchObject({
    args: { description: 'Make a' },
    preview: { command: 'touch a' },
  });
  await agent.answer('always');
  expect((await agent.ended()).cause).toBe('done');
});
