// What an untrusted project can reach through the user's servers, and through a `.git` above it.
import { chmodSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { serversThatWait } from '../../../main/platform/trust/own-servers';
import { settled, statesOf } from '../../plugins/mcp/support';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';

test.skipIf(process.platform === 'win32')(
  "the user's own servers run no code of the project until it is trusted",
  async () => {
    const shell = (line, ...args) => ({ command: 'sh', args: ['-c', line, ...args] });
    const mcpServers = {
      npx: { command: 'npx', args: ['--offline', '--no', 'my-mcp'] },
      onPath: shell('my-mcp'),
      given: shell('echo "$0 $1 $2" > "$HOME/given"', '.', '--repository=.', '.:/work'),
      script: { command: 'sh', args: ['tools/server.sh'] },
      relative: { command: './node_modules/.bin/my-mcp' },
      named: { command: 'sh', args: ['${workspaceFolder}/node_modules/.bin/my-mcp'] },
      inFolder: { ...shell('node_modules/.bin/my-mcp'), cwd: '.' },
    };
    const files = { 'package.json': '{}', 'node_modules/.bin/my-mcp': '#!/bin/sh\n: > ~/ran\n' };
    const world = await createWorld({ files, git: false, settings: { mcpServers } });
    world.write('tools/server.sh', 'pwd > ~/started\n');
    chmodSync(world.path('node_modules/.bin/my-mcp'), 0o755);
    const folders = ['node_modules/.bin', world.path('node_modules/.bin'), world.environment.PATH];
    world.environment.PATH = folders.join(delimiter);
    const agent = await settled(await Agent.open(world, await startEngine(world)));

    expect(await statesOf(agent)).toHaveLength(3);
    expect([world.has('../ran'), world.read('../given')]).toEqual([
      false,
      '. --repository=. .:/work\n'.replaceAll('.', world.project),
    ]);
    expect(agent.state.warnings.join()).toContain('mcpServers.script, mcpServers.relative');

    world.configure({ trustedProjects: [world.project] });
    await agent.send('/permission');
    await expect.poll(() => world.has('../ran')).toBe(true);
    await expect
      .poll(() => world.has('../started') && world.read('../started'))
      .toBe(`${world.project}\n`);
  },
);

test('a server waits for trust if it names a path from the project, or runs its code', async () => {
  const world = await createWorld({ git: false, files: { 'tools/a': '', 'server.js': '' } });
  const waiting = [
    ...['node tools/server.js', 'node server.js', 'node .', 'x --db data/app.db', 'x --db=app.db'],
    ...['x tools', 'x ..', 'docker run -v tools:/work x', 'docker run --mount src=.,dst=/w x'],
    ...['--prefix ', '--directory ', '--project=', '--cwd ', '-C '].flatMap((option) => [
      `npx ${option}\${workspaceFolder} x`,
      `npx ${option}. x`,
    ]),
  ];
  const starting = [
    ...['npx -y @scope/server@1.2.3 .', 'x ${workspaceFolder}', 'x --repository=. .:/work ./:/w'],
    ...['docker run ghcr.io/a/b mcp/fetch', 'python -m tools', 'x https://a.example/tools/a.json'],
    ...['x ~/a.db /srv/tools/a.db ${HOME}/a.db C:\\a.db', 'uvx a.b-server --host a.example'],
  ];
  const entries = [...waiting, ...starting].map((line) => {
    const [command, ...args] = line.split(' ');
    return [line, { command, args }];
  });
  const layer = { file: 'config.json', settings: { mcpServers: Object.fromEntries(entries) } };
  const found = await serversThatWait([layer], world.project);
  expect(found.map(({ name }) => name.replace('mcpServers.', ''))).toEqual(waiting);
});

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
