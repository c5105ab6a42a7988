import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { editorFor } from '../../../main/platform/processes/editor';
import { Agent, createWorld, startEngine } from '../../support/agent';

const unixTest = test.skipIf(process.platform === 'win32');

function install(world, name, script = '') {
  world.write(`../my bin/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(world.path(`../my bin/${name}`), 0o755);
  return world.path(`../my bin/${name}`);
}

unixTest.each([
  ['subl -n', { VISUAL: 'idea' }, 'subl -n /p/a:7'],
  ['mine --at={line} "{file}"', {}, 'mine --at=7 /p/a'],
  ['mine', {}, 'mine /p/a'],
  [undefined, { VISUAL: 'idea', EDITOR: 'subl' }, 'idea --line 7 /p/a'],
  [undefined, { VISUAL: 'vim', EDITOR: 'emacs' }, 'emacs +7 /p/a'],
  [undefined, { VISUAL: 'emacs -nw', EDITOR: 'vim' }, 'code --goto /p/a:7'],
])('the setting %j and %j start %s', async (setting, variables, expected) => {
  const world = await createWorld({ git: false });
  for (const name of ['code', 'subl', 'idea', 'vim', 'emacs', 'mine']) install(world, name);
  const PATH = world.path('../my bin');
  const { program, args } = await editorFor({ path: '/p/a', line: 7 }, setting, {
    PATH,
    ...variables,
  });
  expect([program, ...args].join(' ')).toBe(`${PATH}/${expected}`);
});

unixTest(
  'the editor gets the path as it is, and no key or mark; failures name their cause',
  async () => {
    const name = '-a $(touch x) "b" $& {line}.txt';
    const world = await createWorld({ files: { [name]: 'a\n' } });
    const code = install(
      world,
      'code',
      `printf '%s\\n' "$@" "$TEST_KEY$COPPICE_WORKTREE" > "$HOME/opened"`,
    );
    world.configure({ editor: { command: `"${code}"` } });
    // With this mark, it would be ended when that worktree is removed.
    world.environment.COPPICE_WORKTREE = world.project;
    const agent = await Agent.open(world, await startEngine(world));
    await agent.call('editor/open', { path: name, line: 3 });
    await expect.poll(() => world.read('../opened')).toBe(`--goto\n${world.path(name)}:3\n\n`);
    await agent.call('editor/open');
    await expect.poll(() => world.read('../opened')).toBe(`${world.project}\n\n`);

    await expect(agent.call('editor/open', { path: '../opened' })).rejects.toThrow('outside');
    await expect(agent.call('editor/open', { path: 'gone' })).rejects.toThrow('does not exist');
    world.configure({ editor: { command: 'no-such-editor' } });
    await expect(agent.call('editor/open')).rejects.toThrow('not on PATH');
    world.configure({ editor: { command: world.path('no-such-editor') } });
    await expect(agent.call('editor/open')).rejects.toThrow('could not be started');
  },
);
