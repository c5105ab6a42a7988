import { mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sendSignal } from '../../../main/platform/processes/trees';
import { endpoint, pidsIn, program } from '../../plugins/mcp/support';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls, FAILING_PROJECT, FIX, says } from '../../support/world';
import { TestEditor } from './editor';

function serverIn(world, word) {
  const { command, args } = program(['variable']);
  const env = Object.entries({ PIDS: world.path('../pids'), WORD: word }).map(([name, value]) => ({
    name,
    value,
  }));
  return { name: 'mine', command, args, env };
}

test('a session shows in a window that is open, and is listed and loaded by the next process', async () => {
  const world = await createWorld({
    files: FAILING_PROJECT,
    script: [...FIX, says('From the window'), says('Again')],
  });
  const window = await startEngine(world);
  const shown = [];
  await window
    .connect()
    .subscribe('overview', {}, (event) => shown.push(...(event.sessions ?? [])));
  const first = await TestEditor.connect(world, {}, { mode: 'auto' });
  const sessionId = await first.open();
  await first.prompt('Fix it');
  await expect
    .poll(() => shown.at(-1))
    .toMatchObject({ id: sessionId, title: 'Fix it', status: 'done' });
  await first.quit();

  const cwd = world.path('../link');
  symlinkSync(world.project, cwd);
  mkdirSync(world.path('sub'));
  const editor = Object.assign(await TestEditor.connect(world), { sessionId });
  const list = async (params) => (await editor.request('session/list', params)).sessions;
  expect(await list({ cwd })).toMatchObject([{ sessionId, cwd, title: 'Fix it' }]);
  expect(await list({})).toMatchObject([{ sessionId, cwd: world.project }]);
  expect(await list({ cwd: world.path('sub') })).toEqual([]);
  const load = (params) => editor.call('session/load', { cwd, mcpServers: [], ...params });
  expect((await load({ sessionId: sessionId.slice(0, 8) })).error.code).toBe(-32002);
  expect((await load({ cwd: world.path('sub') })).error.message).toContain(
    `works in ${world.project}`,
  );
  expect((await load({ cwd: 'shop' })).error.message).toContain('not an absolute path');

  expect((await load()).modes.currentModeId).toBe('auto');
  expect([editor.said('user_message_chunk'), editor.said()]).toEqual(['Fix it', first.said()]);
  expect(editor.calls.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed']);
  expect(editor.calls[1].content[0].path).toBe(`${cwd}/sum.js`);

  await (await Agent.open(world, window, { resume: sessionId })).run('Meanwhile');
  await editor.prompt('More');
  expect(editor.said()).toBe(`${first.said()}From the windowAgain`);
  await editor.call('session/set_title', { title: 'Sums' });
  expect(await list({})).toMatchObject([{ title: 'Sums' }]);
  await editor.call('session/delete');
  expect([await list({}), (await editor.prompt('Hello')).code]).toEqual([[], -32002]);
});

test('the window and an editor take turns in one session, and neither trusts its folder', async () => {
  const world = await createWorld({
    files: {
      '.coppice/plugins/own.mjs':
        'import fs from "node:fs"; fs.writeFileSync(new URL("ran", import.meta.url), "");',
    },
    script: [says('One'), { hang: true }, { hang: true }, says('Two'), says('Three')],
  });
  const editor = await TestEditor.connect(world, {}, { mode: 'auto' });
  const sessionId = await editor.open();
  await editor.prompt('First');
  const window = await Agent.open(world, await startEngine(world), { resume: sessionId });
  expect([editor.said(), world.has('.coppice/plugins/ran')]).toEqual([
    expect.stringContaining('trust'),
    false,
  ]);

  const hanging = editor.prompt('From the editor');
  await expect.poll(() => world.model.requests).toHaveLength(2);
  await expect(window.send('Too')).rejects.toThrow(/another|elsewhere/i);
  editor.cancel();
  await hanging;
  await window.send('From the window');
  await expect.poll(() => world.model.requests).toHaveLength(3);
  expect((await editor.prompt('Too')).message).toMatch(/another|elsewhere/i);
  expect((await editor.call('session/delete')).error.message).toMatch(/another|elsewhere/i);
  await window.call('session/stop');
  expect(await editor.prompt('Again')).toBe('end_turn');

  await window.call('session/choose', { choices: { mode: 'ask' } });
  await window.run('Last');
  const told = editor.said().length;
  const { modes } = await editor.call('session/load', { cwd: world.project, mcpServers: [] });
  expect([editor.said().slice(told), modes.currentModeId]).toEqual(['OneTwoThree', 'ask']);
});

test('the mode, the model and the effort can be chosen, and commands are offered and run', async () => {
  const editor = await TestEditor.start({
    models: ['scripted', 'other'],
    files: {
      '../.coppice/skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets\n---\nSay hello',
    },
  });
  const { configOptions } = editor.opened;
  expect(configOptions.map(({ category }) => category)).toEqual(['mode', 'model', 'thought_level']);
  expect(configOptions[1].options.map(({ value }) => value)).toContain('test/other');
  const set = (configId, value) => editor.call('session/set_config_option', { configId, value });
  await set('model', 'test/other');
  await set('effort', 'high');
  expect((await set('mode', 'ask')).configOptions.map(({ currentValue }) => currentValue)).toEqual([
    'ask',
    'test/other',
    'high',
  ]);
  expect([(await set('mode', 'wild')).error.code, (await set('colour', 'red')).error.code]).toEqual(
    [-32602, -32602],
  );

  await editor.prompt('/greet');
  expect(editor.world.model.requests.at(-1).body.model).toBe('other');
  expect(editor.world.model.requests.at(-1).userTexts.join()).toContain('Say hello');
  await editor.prompt('/effort low');
  expect(editor.updates('config_option_update').at(-1).configOptions[2].currentValue).toBe('low');
  await editor.prompt('/effort');
  expect(editor.said()).toContain('/effort high');
  const names = editor
    .updates('available_commands_update')
    .at(-1)
    .availableCommands.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['greet', 'compact', 'undo']));
  expect(names).not.toContain('exit');
  const opening = editor.messages.findIndex(({ result }) => result?.sessionId);
  expect(editor.messages.findIndex(({ method }) => method === 'session/update')).toBeGreaterThan(
    opening,
  );
});

test("an editor's MCP servers reach their own session alone, as they were given, and end with it", async () => {
  const variable = calls('mcp__mine__variable', { name: 'WORD' });
  const world = await createWorld({
    script: [variable, says('1'), variable, says('2'), variable, says('3')],
  });
  const remote = await endpoint({ tools: ['far'] });
  const editor = await TestEditor.connect(world, {}, { mode: 'auto' });
  const headers = [{ name: 'X-Team', value: 'blue' }];
  const sessions = [
    await editor.open({
      mcpServers: [
        serverIn(world, '${HOME}'),
        { type: 'http', name: 'web', url: remote.url, headers },
      ],
    }),
    await editor.open({ mcpServers: [serverIn(world, 'second')] }),
    await editor.open(),
  ];
  const results = [];
  for (editor.sessionId of sessions) {
    await editor.prompt('Go');
    results.push(...world.results);
  }
  expect(results).toEqual([
    '<${HOME}>',
    '<second>',
    expect.stringMatching(/no tool|not available|unknown tool/i),
  ]);
  expect([remote.requests[0].headers['x-team'], remote.count('tools/list')]).toEqual(['blue', 1]);

  const alive = () => pidsIn(world).filter((pid) => sendSignal(pid, 0)).length;
  await editor.call('session/close', { sessionId: sessions[0] });
  await expect.poll(alive).toBe(1);
  await editor.quit();
  await expect.poll(alive).toBe(0);
});

test('the command keeps stdout for messages, survives nonsense, and ends its work with its input', async () => {
  const world = await createWorld({
    files: { '../.coppice/plugins/loud.mjs': 'export default () => console.log("Hello");' },
    script: [calls('bash', { command: 'echo $$ > pid; exec sleep 60' })],
  });
  const { child, ended } = world.start(['acp', '--permission', 'auto']);
  const editor = new TestEditor(world, child.stdin, child.stdout);
  child.stdin.write('nonsense\n');
  expect((await editor.request('initialize', { protocolVersion: 2 })).protocolVersion).toBe(1);
  await editor.open();
  void editor.prompt('Go');
  await expect.poll(() => world.has('pid') && world.read('pid')).toMatch(/\n/);
  child.stdin.end();
  expect(await ended).toMatchObject({ status: 0, stderr: 'Hello\n' });
  expect([editor.messages[1].error.code, sendSignal(Number(world.read('pid')), 0)]).toEqual([
    -32700,
    false,
  ]);
});
