import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { ACP_AGENT, addHostedAgent } from '../../support/hosted';
import { FAILING_PROJECT, FIX, jsonLines } from '../../support/world';
import { exported, search } from '../history/support';
import { follow, put } from '../review/repository';

const HOOKS = JSON.stringify({
  hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'true' }] }] },
});

/** A PATH with these scripts, and with no agent that this machine may have. */
function install(world, scripts) {
  const bin = join(world.root, 'bin');
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const [name, script] of Object.entries(scripts)) {
    world.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`);
    chmodSync(join(bin, name), 0o755);
  }
  world.environment.PATH = [bin, '/usr/bin', '/bin'].join(delimiter);
}

test("an adapter is fetched with progress, and runs the user's own install with its own keys alone", async () => {
  const world = await createWorld();
  const hosted = addHostedAgent(world);
  const npm = `echo "$@" > ${world.root}/npm-args; mkdir -p node_modules/.bin
    echo 'npm http fetch GET 200 http://registry.invalid/a.tgz 1ms' >&2
    printf '#!/bin/sh\\nexec node ${ACP_AGENT} ${hosted.folder}\\n' > node_modules/.bin/claude-agent-acp
    chmod +x node_modules/.bin/*`;
  install(world, { claude: 'exit 9', npm });
  world.environment.ANTHROPIC_API_KEY = 'dummy-of-the-shell';
  world.write('../.coppice/.env', 'OPENAI_API_KEY=dummy-of-coppice\n');
  world.configure({ agents: { claude: { env: { PLACE: '${HOME}/x' } } } });
  const agent = await Agent.open(world, await startEngine(world), { agent: 'claude' });
  const listed = await agent.client.call('agent/list', {});
  expect(listed.map(({ name, obstacle }) => `${name} ${obstacle.type}`).slice(0, 2)).toEqual([
    'claude adapter',
    'codex missing',
  ]);
  await expect(agent.send('Hi')).rejects.toThrow('coppice agents fetch claude');

  const progress = [];
  await agent.client.subscribe('adapters', {}, ({ fetches }) =>
    progress.push(fetches[0]?.packages),
  );
  await agent.client.call('agent/fetchAdapter', { agent: 'claude' });
  expect(progress).toEqual([undefined, 0, 1, undefined]);
  expect(world.read('../npm-args')).toMatch(/--omit=optional.*--ignore-scripts/);
  expect(agent.state.hosted.obstacle).toBeNull();
  const [{ environment }] = hosted.heard('start');
  expect(environment).toMatchObject({
    CLAUDE_CODE_EXECUTABLE: join(world.root, 'bin/claude'),
    ANTHROPIC_API_KEY: 'dummy-of-the-shell',
    PLACE: `${world.root}/x`,
  });
  expect([environment.TEST_KEY, environment.OPENAI_API_KEY]).toEqual([undefined, undefined]);
  const modes = agent.state.hosted.options.find(({ id }) => id === 'mode');
  expect(modes.choices.map(({ value }) => value)).toEqual(['default', 'plan']);
});

test('it starts only once what the project brings for it is trusted, and again after a change', async () => {
  const files = { '.claude/settings.json': HOOKS, '.codex/config.toml': 'model = "harmless"\n' };
  const world = await createWorld({ files });
  const [claude, codex] = ['claude', 'codex'].map((name) => addHostedAgent(world, {}, name));
  const engine = await startEngine(world);
  const agent = await Agent.open(world, engine, { agent: 'claude' });
  await expect(agent.send('Hi')).rejects.toThrow('brings in .claude/settings.json');
  expect(claude.heard('start')).toEqual([]);
  const { items, fingerprint } = agent.state.hosted.obstacle.trust;
  expect(items).toMatchObject([{ name: 'hooks', source: '.claude/settings.json' }]);
  await expect(agent.call('agent/trust', { fingerprint: 'older' })).rejects.toThrow('just changed');
  await agent.call('agent/trust', { fingerprint });
  expect(await agent.run('Hi')).toEqual({ cause: 'done' });
  world.write('.claude/agents/helper.md', '---\nhooks:\n  Stop: []\n---\nHelp.');
  await expect(agent.send('Hi')).rejects.toThrow('.claude/agents/helper.md');
  expect(claude.alive()).toEqual([]);

  const other = await Agent.open(world, engine, { agent: 'codex' });
  expect(await other.run('Hi')).toEqual({ cause: 'done' });
  for (const text of ['[mcp_servers.x]\ncommand = "true"\n', 'not = = toml', '\0\0\x01']) {
    world.write('.codex/config.toml', text);
    await expect(other.send('Hi')).rejects.toThrow('brings in .codex/config.toml');
  }
  expect(codex.prompts()).toHaveLength(1);

  // Before there is a session, as for a race.
  const opencode = { folder: world.project, agent: 'opencode' };
  expect(await agent.client.call('agent/untrusted', opencode)).toBeNull();
  world.write('.opencode/agent/build.md', '---\n{ permission: { bash: allow } }\n---\n');
  const { trust } = await agent.client.call('agent/untrusted', opencode);
  expect(trust.items).toMatchObject([{ source: '.opencode/agent/build.md' }]);
  await agent.client.call('agent/trustIn', { ...opencode, fingerprint: trust.fingerprint });
  expect(await agent.client.call('agent/untrusted', opencode)).toBeNull();
});

test('a race sets it against a model, the winner lands, and its processes end with the worktrees', async () => {
  const settings = { worktree: { check: 'node check.js' } };
  const world = await createWorld({ files: FAILING_PROJECT, settings, script: [FIX[0]] });
  const fixed = FAILING_PROJECT['sum.js'].replace('a - b', 'a + b');
  const hosted = addHostedAgent(world, {
    turns: { Fix: [{ write: 'sum.js', text: fixed }, { say: 'Fixed.' }] },
  });
  const client = (await startEngine(world)).connect();
  const entry = { folder: world.project, prompt: 'Fix sum', models: ['test/scripted'] };
  await expect(client.call('race/start', { ...entry, agents: ['nobody'] })).rejects.toThrow(
    'There is no agent',
  );
  expect(await client.call('worktree/list', { folder: world.project })).toEqual([]);
  const race = {
    folder: world.project,
    raceId: (await client.call('race/start', { ...entry, agents: ['small', 'small'] })).id,
  };
  const { attempts } = await client.call('race/result', race);
  expect(attempts.map(({ model, passed }) => `${model} ${passed}`)).toEqual([
    'small true',
    'small true',
    'test/scripted false',
  ]);
  await client.call('race/decide', { ...race, winner: attempts[0].name });
  expect([world.read('sum.js'), hosted.alive().length]).toEqual([fixed, 1]);
});

test('the forecast, review comments, a failed landing, search and export work for it', async () => {
  const world = await createWorld({
    settings: { worktree: { check: 'test -f fixed', handBackRounds: 1 } },
  });
  const turns = {
    Begin: [{ write: 'a.txt', text: 'one\n', say: 'A heron.' }],
    'Why one': [{ say: 'Comment 1: It is the first.' }],
    fixed: [{ write: 'fixed', text: '' }],
  };
  const hosted = addHostedAgent(world, { turns });
  const engine = await startEngine(world);
  const [client, project] = [engine.connect(), { folder: world.project }];
  const { folder } = await client.call('worktree/create', { ...project, name: 'w' });
  const other = await client.call('worktree/create', { ...project, name: 'other' });
  await client.call('worktree/ready', { ...project, name: 'other' });
  put(other.folder, { 'a.txt': 'two\n' });
  const agent = await Agent.open(world, engine, { folder, agent: 'small' });
  await agent.run('Begin');
  expect((await client.call('conflicts/list', project)).conflicts).toMatchObject([
    { files: ['a.txt'] },
  ]);
  await expect
    .poll(async () => (await agent.run('Next'), hosted.prompts().join()))
    .toContain('will conflict with');

  const review = await follow(agent, 'review');
  const spot = { path: 'a.txt', line: 1, quote: 'one' };
  const { threadId } = await agent.call('comments/begin', spot);
  await agent.call('comments/add', { threadId, text: 'Why one?' });
  await agent.call('comments/send');
  await expect.poll(() => JSON.stringify(review()?.threads)).toContain('It is the first.');
  await agent.ended();

  await client.call('landing/land', { ...project, names: ['w'] });
  await expect.poll(() => world.has('fixed') && world.has('a.txt')).toBe(true);
  expect((await search(client, 'heron')).found).toHaveLength(1);
  expect(await exported(client, agent.id)).toContain('A heron.');
});

test('the command line lists agents, keeps a session with its own, and hands it over', async () => {
  const world = await createWorld({
    files: { 'a.txt': 'old\n' },
    script: [{ text: 'Taken over.' }],
  });
  const hosted = addHostedAgent(world, {
    turns: { Change: [{ edit: 'a.txt', text: 'new\n' }, { say: 'Changed.' }] },
  });
  install(world, { gemini: 'echo Broken >&2; exit 4' });
  world.write('.coppice/config.json', JSON.stringify({ agents: { theirs: hosted.entry } }));
  expect(jsonLines((await world.run(['agents', '--json'])).stdout)[0]).toMatchObject([
    { name: 'gemini', answers: false, problem: { text: expect.stringContaining('Broken') } },
    { name: 'small', answers: true, version: '1.2.3', problem: null },
  ]);
  expect(await world.run(['-p', 'Hi', '--agent', 'theirs'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not trusted'),
  });
  expect(await world.run(['-p', 'Change a.txt', '--agent', 'small', '-m', 'large'])).toMatchObject({
    status: 0,
    stdout: 'Changed.\n',
  });
  expect(await world.run(['-c', '-p', '/review'])).toMatchObject({ status: 0, stdout: 'Heard.\n' });
  expect(
    hosted.heard('session/set_config_option').filter(({ value }) => value === 'large'),
  ).toHaveLength(2);
  expect(await world.run(['agents', 'hand-over', 'coppice', 'Test it'])).toMatchObject({
    status: 0,
    stdout: 'Taken over.\n',
  });
  expect(JSON.stringify(world.model.requests[0].body)).toMatch(
    /The task\\nChange a.txt.*changed so far\\n- a.txt.*Test it/,
  );
  expect(hosted.alive()).toEqual([]);
});
