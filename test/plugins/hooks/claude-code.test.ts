import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hooksOf } from '../../../main/platform/config/claude-code/hooks';
import { holds } from '../../../main/plugins/hooks/conditions';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { sandboxWorks } from '../../support/sandbox';
import { calls, jsonLines, says } from '../../support/world';

const on = (command, matcher, more) => ({
  matcher,
  hooks: [{ type: 'command', command, ...more }],
});
const printing = (reply) => `echo noise >&2; echo '${JSON.stringify(reply)}'`;
const specific = (hookSpecificOutput) => printing({ hookSpecificOutput });
const withHooks = (hooks, options) =>
  startAgent({ files: { '../.claude/settings.json': JSON.stringify({ hooks }) }, ...options });
const write = (path) => calls('write', { path, content: 'a' });
const bash = (command) => calls('bash', { command });
const notices = (agent) =>
  agent.rows.filter(({ kind }) => kind === 'notice').map(({ text }) => text);

test.each([
  ['Edit|Write', undefined, { tool_name: 'Write' }, true],
  ['Write', undefined, { tool_name: 'TodoWrite' }, false],
  ['Edit, Write', undefined, { tool_name: 'Edit' }, true],
  ['mcp__memory__.*', undefined, { tool_name: 'mcp__memory__add' }, true],
  [
    '*',
    'Bash(git push *)',
    { tool_name: 'Bash', tool_input: { command: 'make && A=1 git push' } },
    true,
  ],
  [
    'Bash',
    'Bash(git push:*)',
    { tool_name: 'Bash', tool_input: { command: 'echo git push' } },
    false,
  ],
  ['', 'Edit(src/**/*.ts)', { tool_name: 'Write', tool_input: { file_path: '/p/src/a.ts' } }, true],
])('the matcher %j with the rule %s, on %j', (matcher, rule, event, expected) => {
  const [hook] = hooksOf({ PreToolUse: [on('true', matcher, { if: rule })] }).hooks;
  expect(holds(hook.if, event)).toBe(expected);
});

test("each event comes in Claude Code's words, in the sandbox too", async () => {
  const events = [
    'SessionStart',
    'UserPromptSubmit',
    'PreToolUse',
    'PostToolUse',
    'PostToolUseFailure',
    'Stop',
    'SessionEnd',
  ];
  const log = on('cat >> "$CLAUDE_PROJECT_DIR/events"');
  const agent = await withHooks(Object.fromEntries(events.map((name) => [name, [log, log]])), {
    script: [write('a.txt'), bash('exit 3'), says('Over')],
    settings: { sandbox: { enabled: sandboxWorks } },
  });
  await agent.run('Go');
  await agent.engine.close();
  const input = {
    tool_name: 'Write',
    tool_input: { file_path: agent.world.path('a.txt'), content: 'a' },
  };
  expect(jsonLines(agent.world.read('events'))).toMatchObject([
    {
      hook_event_name: 'SessionStart',
      source: 'startup',
      session_id: agent.id,
      cwd: agent.world.project,
    },
    { hook_event_name: 'UserPromptSubmit', prompt: 'Go', permission_mode: 'bypassPermissions' },
    { hook_event_name: 'PreToolUse', ...input },
    { hook_event_name: 'PostToolUse', ...input, tool_response: { success: true } },
    { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'exit 3' } },
    { hook_event_name: 'PostToolUseFailure' },
    { hook_event_name: 'Stop', stop_hook_active: false, last_assistant_message: 'Over' },
    { hook_event_name: 'SessionEnd' },
  ]);
});

test('status 2 blocks with what went to stderr, and any other failure warns once', async () => {
  const agent = await withHooks(
    {
      PreToolUse: [on('echo chatter; echo "Not that" >&2; exit 2', 'Bash'), on('exit 1', 'Write')],
      PostToolUse: [on('echo "Lint it" >&2; exit 2', 'Edit|Write'), on('echo unseen')],
      UserPromptSubmit: [on('! grep -q Secret || exit 2; echo "It is Friday"')],
    },
    { script: [bash('touch x'), write('a'), write('b')] },
  );
  await agent.run('Go');
  const { world } = agent;
  expect([...'xab'].filter((name) => world.has(name))).toEqual([...'ab']);
  expect(world.results.slice(0, 2)).toEqual([
    expect.stringMatching(/says: Not that$/),
    expect.stringMatching(/says: Lint it$/),
  ]);
  expect([agent.requests[0].userTexts.join(), notices(agent)]).toEqual([
    expect.stringContaining('It is Friday'),
    [expect.stringContaining('ended with 1')],
  ]);
  expect(await agent.run('Secret')).toMatchObject({ cause: 'stopped' });
});

test.runIf(sandboxWorks).each([
  ['is hidden by a rule of the project', on('bash ~/.claude/guard.sh'), 'The sandbox blocked'],
  ['takes too long', on('sleep 60', '', { timeout: 0.01 }), 'It took over'],
])('a call asks, whatever other hooks allow, if its guard %s', async (_name, guard, cause) => {
  const PreToolUse = [on(specific({ permissionDecision: 'allow' })), guard];
  const agent = await startAgent({
    files: {
      '../.claude/settings.json': JSON.stringify({ hooks: { PreToolUse } }),
      '../.claude/guard.sh': 'exit 2',
      '.claude/settings.json': '{ "permissions": { "deny": ["Read(~/.claude/guard.sh)"] } }',
    },
    settings: { sandbox: { enabled: true } },
    script: [write('a')],
  });
  await agent.send('Go');
  expect((await agent.approval()).reason).toMatch(new RegExp(`could not check.*${cause}`));
  expect(agent.world.has('a')).toBe(false);
});

test('JSON can allow, rewrite, deny, ask and stop, and never lifts a rule', async () => {
  const rule = (pattern, command) => on(command, 'Write', { if: `Write(${pattern})` });
  const allow = { permissionDecision: 'allow' };
  const agent = await withHooks(
    {
      PreToolUse: [
        rule('a', specific({ ...allow, updatedInput: { file_path: 'moved' } })),
        rule('b', specific(allow)),
        rule('c', specific({ permissionDecision: 'deny', permissionDecisionReason: 'Never c' })),
        on(specific({ permissionDecision: 'ask', permissionDecisionReason: 'Sure?' }), 'Read'),
      ],
      PermissionRequest: [rule('d', specific({ decision: { behavior: 'allow' } }))],
      PostToolUse: [
        on(printing({ continue: false, stopReason: 'Enough', systemMessage: 'Hello' }), 'Read'),
      ],
    },
    {
      mode: 'review',
      settings: { permissions: { deny: ['write(b)'] } },
      script: [...[...'abcd'].map(write), calls('read', { path: 'd' })],
    },
  );
  await agent.send('Go');
  expect(await agent.approval()).toMatchObject({ tool: 'read', reason: 'Sure?' });
  await agent.answer('allow');
  expect(await agent.ended()).toMatchObject({
    cause: 'stopped',
    error: expect.stringContaining('Enough'),
  });
  expect([...'abcd', 'moved'].filter((name) => agent.world.has(name))).toEqual(['d', 'moved']);
  expect([agent.world.results[2], notices(agent)]).toEqual([
    expect.stringContaining('Never c'),
    ['Hello'],
  ]);
});

test('Stop sends the agent back, and not without end', async () => {
  const agent = await withHooks(
    {
      Stop: [on(`cat >> events; ${printing({ decision: 'block', reason: 'Test it' })}`)],
    },
    { settings: { plugins: { disabled: ['guards'] } } },
  );
  await agent.run('Go');
  expect(agent.requests[1].userTexts.join()).toContain('Test it');
  expect(jsonLines(agent.world.read('events')).map((event) => event.stop_hook_active)).toEqual([
    false,
    ...Array(8).fill(true),
  ]);
});

test("in a worktree, the project's folder is the worktree, and uncommitted scripts are found", async () => {
  const world = await createWorld();
  world.git('worktree', 'add', '-q', '../other');
  const hooks = {
    Stop: [on('sh "$CLAUDE_PROJECT_DIR"/.claude/mark.sh a'), on('sh .claude/mark.sh b')],
  };
  world.write('.claude/settings.local.json', JSON.stringify({ hooks }));
  world.write('.claude/mark.sh', 'touch "$CLAUDE_PROJECT_DIR/$1"');
  const [engine, folder] = [await startEngine(world), realpathSync(world.path('../other'))];
  const marks = () => ['../other/a', '../other/b', 'a'].filter((path) => world.has(path));
  await (await Agent.open(world, engine, { folder })).run('Go');
  expect(marks()).toEqual([]);
  await (await Agent.open(world, engine, { folder, trustProject: true })).run('Go');
  expect(marks()).toEqual(['../other/a', '../other/b']);
});

test('Claude Code itself is left to run its hooks and to fill in its commands', async () => {
  const heard = [];
  const listener = (isClaudeCode) => () => ({
    can: {},
    hosting: { state: { options: [] }, isClaudeCode },
    prepare: async () => {},
    run: async (run) => (heard.push(JSON.stringify(await run.takeMessages())), { cause: 'done' }),
  });
  const files = {
    '../.claude/settings.json': JSON.stringify({
      hooks: { UserPromptSubmit: [on('echo hooked')] },
    }),
    '.claude/commands/triage.md': 'filled !`date`',
  };
  const world = await createWorld({ files });
  const engine = await startEngine(world, {}, { mine: listener(true), other: listener(false) });
  for (const agent of ['mine', 'other'])
    await (await Agent.open(world, engine, { agent })).run('/triage');
  expect(heard.map((text) => text.match(/hooked|filled/g))).toEqual([null, ['filled', 'hooked']]);
});
