import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askingConfig } from '../../../main/agents/acp/opencode';
import { agentsIn, findAgent, isClaudeCode } from '../../../main/agents/catalogue';
import { createWorld } from '../../support/agent';

test('opencode is told to ask wherever it would allow, and to go on refusing', async () => {
  const world = await createWorld({
    files: {
      '../.config/opencode/opencode.jsonc': `{ // Mine
        "tools": { "write": false },
        "permission": { "web*": "deny", "bash": { "rm *": "deny", "rm *.tmp": "allow" } } }`,
      'opencode.json': '{ "permission": { "bash": { "git *": "allow" }, "read": "allow" } }',
      '.opencode/opencode.json': '{ broken',
    },
  });
  const given = { model: 'a/b', permission: { read: { '*.pem': 'deny' } } };
  const { model, permission, agent } = await askingConfig(
    { OPENCODE_CONFIG_CONTENT: JSON.stringify(given) },
    { cwd: world.project, top: world.project, userFolder: join(world.project, '..') },
  );
  // The order counts.
  const last = Object.entries(permission).filter(([key]) => key.endsWith('?'));
  expect(JSON.stringify(last)).toBe(
    JSON.stringify([
      ['rea?', { '*': 'ask', '*.pem': 'deny' }],
      ['gre?', { '*': 'ask' }],
      ['edi?', { '*': 'deny' }],
      ['bas?', { '*': 'ask', 'rm *': 'deny', 'rm *.tmp': 'ask', 'git *': 'ask' }],
      ['webfetc?', { '*': 'deny' }],
      ['websearc?', { '*': 'deny' }],
      ['tas?', 'deny'],
    ]),
  );
  expect([model, agent.plan.permission.edit]).toEqual(['a/b', 'deny']);
});

test('Claude Code is told by its program, also in a terminal, and not by the name of a model', () => {
  const agents = {
    work: { command: 'npx', args: ['-y', '@agentclientprotocol/claude-agent-acp@latest'] },
    tui: { kind: 'terminal', command: '/opt/bin/claude' },
    'claude-by-opencode': { command: 'opencode', args: ['acp', '--model', 'a/claude-sonnet'] },
    aider: { kind: 'terminal', command: 'aider', args: ['--model', 'claude'] },
  };
  const configuration = { layers: [{ settings: { agents } }], variables: { environment: {} } };
  const typed = ['run:claude -c', 'run:pi'].map((name) => findAgent(name, configuration));
  expect(
    [...agentsIn(configuration), ...typed].filter(isClaudeCode).map(({ name }) => name),
  ).toEqual(['claude', 'work', 'tui', 'run:claude -c']);
});
