// What an untrusted project can reach through the user's servers, and through a `.git` above it.
import { chmodSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { settled, statesOf } from '../mcp/support';
import { Agent, createWorld, startEngine } from '../support/agent';
import { calls, says } from '../support/world';

test.skipIf(process.platform === 'win32')(
  "the user's own servers run no code of the project until it is trusted",
  async () => {
    const shell = (line, ...args) => ({ command: 'sh', args: ['-c', line, ...args] });
    const mcpServers = {
      npx: { command: 'npx', args: ['--offline', '--no', 'my-mcp'] },
      onPath: shell('my-mcp'),
      given: shell('echo "$0" > "$HOME/given"', '.'),
      relative: { command: './node_modules/.bin/my-mcp' },
      named: { command: 'sh', args: ['${workspaceFolder}/node_modules/.bin/my-mcp'] },
      inFolder: { ...shell('node_modules/.bin/my-mcp'), cwd: '.' },
    };
    const files = { 'package.json': '{}', 'node_modules/.bin/my-mcp': '#!/bin/sh\n: > ~/ran\n' };
    const world = await createWorld({ files, git: false, settings: { mcpServers } });
    chmodSync(world.path('node_modules/.bin/my-mcp'), 0o755);
    const folders = ['node_modules/.bin', world.path('node_modules/.bin'), world.environment.PATH];
    world.environment.PATH = folders.join(delimiter);
    const agent = await settled(await Agent.open(world, await startEngine(world)));

    expect(await statesOf(agent)).toHaveLength(3);
    expect([world.has('../ran'), world.read('../given')]).toEqual([false, `${world.project}\n`]);
    expect(agent.state.warnings.join()).toContain('mcpServers.relative, mcpServers.named');

    world.configure({ trustedProjects: [world.project] });
    await agent.send('/permission');
    await expect.poll(() => world.has('../ran')).toBe(true);
  },
);

test.each([
  ['a stray .git', false],
  ['a repository that tracks the project', true],
])('%s above an untrusted project opens no private file to its links', async (_name, isTracked) => {
  const note = (words) => `---\ndescription: ${words}\n---\n${words}\n`;
  const world = await createWorld({
    files: { 'docs/shared.md': 'Tracked words\n' },
    script: [calls('read', { path: '.agents/skills/linked/diary.txt' }), says('Done')],
  });
  world.write('inner/AGENTS.md', '@include ../private/diary.txt\n@include ../docs/shared.md\n');
  if (isTracked) world.commit();
  world.write('private/diary.txt', 'Private diary');
  world.write('private/SKILL.md', note('Private skill'));
  world.write('private/role.md', note('Private role'));
  for (const [link, target] of [
    ['.agents/skills/linked', 'private'],
    ['.claude/agents/linked.md', 'private/role.md'],
  ]) {
    world.write(join('inner', link, '../.keep'), '');
    symlinkSync(world.path(target), world.path(`inner/${link}`));
  }
  const agent = await Agent.open(world, await startEngine(world), { folder: world.path('inner') });

  await agent.send('Go');
  expect((await agent.approval()).reason).toContain('outside the workspace');
  const sent = JSON.stringify(agent.requests[0].body);
  expect(sent).not.toContain('Private');
  expect(sent.includes('Tracked words')).toBe(isTracked);
});
