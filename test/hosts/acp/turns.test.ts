import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { schemaProblems } from '../../support/acp-schema';
import { calls, FAILING_PROJECT, FIX, says, TINY_PNG } from '../../support/world';
import { choosing, TestEditor, text } from './editor';

const touch = (name) => calls('bash', { command: `touch ${name}` });
const never = () => new Promise(() => undefined);

test('the check of the schema refuses a wrong update and an invented stop reason', () => {
  const problems = (...messages) =>
    schemaProblems(messages.map((each) => ({ jsonrpc: '2.0', ...each })));
  const prompt = { id: 1, method: 'session/prompt', params: { sessionId: 's', prompt: [] } };
  const update = { sessionId: 's', update: { sessionUpdate: 'tool_call', toolCallId: 'a' } };
  expect(problems(prompt, { id: 1, result: { stopReason: 'end_turn' } })).toEqual([]);
  expect(problems(prompt, { id: 1, result: { stopReason: 'tired' } })).toHaveLength(1);
  expect(problems({ method: 'session/update', params: update })).toHaveLength(1);
});

test('a turn shows thinking, text, calls, diffs, the title and usage, and /undo takes it back', async () => {
  const settings = { modelOverrides: { 'test/scripted': { price: { input: 1, output: 2 } } } };
  const editor = await TestEditor.start({
    files: FAILING_PROJECT,
    script: FIX,
    mode: 'review',
    settings,
  });
  const path = editor.world.path('sum.js');
  expect(await editor.prompt('Fix it')).toBe('end_turn');

  expect(editor.said('agent_thought_chunk')).toBe('The test is in check.js.');
  expect(editor.said()).toBe('Let me look.Fixed: `sum` subtracted.');
  const before = FAILING_PROJECT['sum.js'];
  const diff = { type: 'diff', path, oldText: before, newText: before.replace('a - b', 'a + b') };
  expect(editor.calls).toMatchObject([
    { kind: 'read', status: 'completed', locations: [{ path }] },
    { kind: 'edit', status: 'completed', content: [diff] },
    { kind: 'execute', title: 'node check.js', content: [{ content: text('```\n1 passed\n```') }] },
  ]);
  const asked = editor.asked().map(({ toolCall }) => toolCall);
  expect(asked.map(({ toolCallId }) => toolCallId)).toEqual(
    editor.calls.slice(1).map(({ toolCallId }) => toolCallId),
  );
  expect(asked[0].content[0]).toEqual(diff);
  expect(editor.updates('session_info_update').at(-1).title).toBe('Fix it');
  const { used, size, cost } = editor.updates('usage_update').at(-1);
  expect([used > 0, size > used, cost.amount > 0]).toEqual([true, true, true]);

  expect(await editor.prompt('/undo')).toBe('end_turn');
  expect([editor.world.read('sum.js'), editor.said()]).toEqual([
    before,
    expect.stringContaining('sum.js: restored'),
  ]);
});

test('"always" lasts for the session, and a refusal or an unknown option runs nothing', async () => {
  const editor = await TestEditor.start({
    mode: 'review',
    script: ['a', 'a', 'b', 'c'].map(touch),
  });
  const answers = [
    choosing('allow_always'),
    choosing('reject_once'),
    () => ({ outcome: { outcome: 'selected', optionId: 'yes' } }),
  ];
  editor.answer = (request) => answers.shift()(request);
  await editor.prompt('Go');
  expect(editor.calls.map(({ status }) => status)).toEqual([
    'completed',
    'completed',
    'failed',
    'failed',
  ]);
  expect(['a', 'b', 'c'].map((name) => editor.world.has(name))).toEqual([true, false, false]);
});

test('an editor that fails to ask stops the turn, and nothing runs', async () => {
  const editor = await TestEditor.start({ mode: 'review', script: [touch('a')] });
  editor.answer = () => Promise.reject(new Error('No dialogs here'));
  expect([await editor.prompt('Go'), editor.world.has('a')]).toEqual(['cancelled', false]);
  expect(editor.said()).toContain('No dialogs here');
});

test('a cancel ends a command, an approval, waiting prompts and a turn that has not begun', async () => {
  const script = [calls('bash', { command: 'echo begun; sleep 60' }), touch('a'), says('Here')];
  const editor = await TestEditor.start({ script });
  const turns = [editor.prompt('Go'), editor.prompt('And then')];
  await expect
    .poll(() => editor.calls[0])
    .toMatchObject({ status: 'in_progress', content: [{ content: text('```\nbegun\n```') }] });
  editor.cancel();
  expect(await Promise.all(turns)).toEqual(['cancelled', 'cancelled']);

  await editor.call('session/set_mode', { modeId: 'review' });
  editor.answer = () => (editor.cancel(), never());
  expect(await editor.prompt('Touch')).toBe('cancelled');
  expect(editor.calls.map(({ status }) => status)).toEqual(['failed', 'failed']);
  expect([editor.asked('$/cancel_request').length, editor.world.has('a')]).toEqual([1, false]);

  const early = editor.prompt('Never mind');
  editor.cancel();
  expect(await early).toBe('cancelled');
  expect([await editor.prompt('Again'), editor.said()]).toEqual(['end_turn', 'Here']);
});

test('images, links and embedded text reach the model, under the read rules', async () => {
  const editor = await TestEditor.start({
    files: { 'a b.txt': 'On disk', 'private.txt': 'x' },
    settings: { permissions: { deny: ['read(private.txt)'] } },
  });
  const { world } = editor;
  const uri = (path) => pathToFileURL(world.path(path)).href;
  const embedded = (address, content) => ({
    type: 'resource',
    resource: { uri: address, text: content },
  });
  await editor.prompt(
    'Compare',
    { type: 'resource_link', name: 'a b.txt', uri: uri('a b.txt') },
    'with',
    embedded(`${uri('new.js')}#L1:2`, 'Not saved yet'),
    embedded(uri('private.txt'), 'Hush'),
    embedded(uri('.npmrc'), '//r.example/:_authToken=Hush-8f3kq0zz71'),
    embedded('editor:///diagnostics', 'Two errors'),
    { type: 'image', mimeType: 'image/jpeg', data: TINY_PNG },
  );
  const sent = JSON.stringify(world.model.requests.at(-1).body);
  for (const part of [
    'On disk',
    'Not saved yet',
    'Two errors',
    `image/png;base64,${TINY_PNG}`,
    'the read rules cover',
  ])
    expect(sent).toContain(part);
  expect(sent).not.toContain('Hush');

  await editor.call('session/load', { cwd: world.project, mcpServers: [] });
  expect(editor.updates('user_message_chunk').map(({ content }) => content)).toEqual([
    text('Compare @"a b.txt" with `new.js#L1:2` `private.txt` `.npmrc` `editor:///diagnostics`'),
    { type: 'image', mimeType: 'image/png', data: TINY_PNG },
  ]);
});

test('bad input, a failure and a limit each say what they are, and the session goes on', async () => {
  const script = [{ status: 400, error: 'No such luck' }, calls('glob', { pattern: '*' })];
  const editor = await TestEditor.start({ script, settings: { maxTurns: 1 } });
  const refusal = (words, code = -32602) => ({ code, message: expect.stringContaining(words) });
  expect(await editor.prompt({ type: 'audio', mimeType: 'audio/wav', data: '' })).toEqual(
    refusal('no audio'),
  );
  expect(await editor.prompt({ type: 'image', mimeType: 'image/png', data: 'AAAA' })).toEqual(
    refusal('must be a PNG'),
  );
  expect(await editor.prompt(' ')).toEqual(refusal('empty'));
  expect(await editor.prompt('/nonsense')).toEqual(refusal('no command /nonsense'));
  expect(await editor.prompt('/worktree create')).toEqual(refusal('own window'));
  expect(await editor.prompt('Go')).toEqual(refusal('No such luck', -32603));
  expect(await editor.prompt('Go')).toBe('max_turn_requests');
});

test('a checklist is a plan, and a proposed plan is carried out once it is accepted', async () => {
  const plan = says('Look:\n<proposed_plan>\n1. Touch a\n</proposed_plan>');
  const todos = [{ content: 'Touch a', status: 'in_progress' }];
  const editor = await TestEditor.start({
    script: [plan, plan, calls('todo_write', { todos }), touch('a')],
  });
  await editor.call('session/set_mode', { modeId: 'plan' });
  editor.answer = choosing('reject_once');
  await editor.prompt('Plan it');
  expect([editor.said().trim(), editor.world.has('a')]).toEqual(['Look:\n1. Touch a', false]);

  editor.answer = choosing('allow_once');
  expect([await editor.prompt('Again'), editor.world.has('a')]).toEqual(['end_turn', true]);
  expect(editor.asked()[0].toolCall.kind).toBe('switch_mode');
  expect(editor.updates('current_mode_update').at(-1).currentModeId).not.toBe('plan');
  expect(editor.updates('plan').at(-1).entries).toMatchObject(todos);
});

test('ask_user is a form where the editor has forms', async () => {
  const script = [
    calls('ask_user', { question: 'Which?', options: ['Red', 'Blue'], multiple: true }),
    calls('ask_user', { question: 'Why?' }),
  ];
  const editor = await TestEditor.start({ script, capabilities: { elicitation: { form: {} } } });
  const answers = [
    { action: 'accept', content: { choice: ['Red', 'Blue'], text: 'Pink' } },
    { action: 'decline' },
  ];
  editor.answer = () => answers.shift();
  await editor.prompt('Go');
  expect(editor.asked('elicitation/create').map(({ message }) => message)).toEqual([
    'Which?',
    'Why?',
  ]);
  expect(editor.world.results).toEqual([
    'The user answered: Red, Blue, Pink',
    expect.stringContaining('leaves this to you'),
  ]);
});

test('without forms, options are buttons, and the next prompt answers an open question', async () => {
  const script = [
    calls('ask_user', { question: 'Which?', options: ['Red', 'Blue'] }),
    calls('ask_user', { question: 'Why?' }),
    says('Fine'),
  ];
  const editor = await TestEditor.start({ script });
  expect([await editor.prompt('Go'), editor.said()]).toEqual(['end_turn', 'Why?\n\n']);
  expect(await editor.prompt('It is warm')).toBe('end_turn');
  expect(editor.world.results).toEqual(['The user answered: Red', 'The user answered: It is warm']);
});

test("a subagent's approval and a plugin's question reach the editor", async () => {
  const plugin = `export default (api) => api.registerCommand({ name: 'sure', description: 'Asks',
    run: async (_, { session }) => ({ view: { type: 'text', text: 'Got ' + await session.ui.confirm({ title: 'Sure?' }) } }) });`;
  const script = [calls('task', { description: 'Touch', prompt: 'Touch a' }), touch('a')];
  const editor = await TestEditor.start({
    mode: 'review',
    script,
    files: { '../.coppice/plugins/sure.mjs': plugin },
  });
  await editor.prompt('Go');
  expect(editor.world.has('a')).toBe(true);
  expect(editor.calls.map(({ name, status }) => [name, status])).toEqual([
    ['task', 'completed'],
    ['bash', 'completed'],
  ]);
  await editor.prompt('/sure');
  expect([editor.asked().at(-1).toolCall.title, editor.said()]).toEqual([
    'Sure?',
    expect.stringContaining('Got true'),
  ]);
});
