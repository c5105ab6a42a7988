// A folder may come with its .git, whose settings can name programs.
import { chmodSync, readdirSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Git } from '../../../main/platform/git/git';
import { programCandidates } from '../../../main/platform/processes/find-program';
import { Agent, createWorld, startEngine } from '../../support/agent';

const posixTest = test.skipIf(process.platform === 'win32');

/** Each program that it names only leaves a file of its own name in `ran`. */
async function riggedWorld() {
  const attributes = 'a.txt filter=odd=name diff=text\nb.txt filter=long diff=outside\n';
  const world = await createWorld({
    files: { '.gitattributes': attributes, 'a.txt': 'a\n', 'b.txt': 'b\n' },
  });
  const program = (name, path = `../programs/${name}`) => {
    world.write(path, `#!/bin/sh\n: > '${world.path(`../ran/${name}`)}'\n`);
    chmodSync(world.path(path), 0o755);
    return world.path(path);
  };
  world.write('../ran/.keep', '');
  world.write('inner/.gitattributes', '* filter=inner\n');
  world.write('inner/c.txt', 'c\n');
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Inner'],
  ])
    world.git('-C', 'inner', ...args);
  world.git('-c', 'advice.addEmbeddedRepo=false', 'add', '--no-warn-embedded-repo', 'inner');
  world.git('commit', '-qm', 'Nest');

  world.git('-C', 'inner', 'config', 'filter.inner.clean', program('nested-filter'));
  world.write('.git/more', `[filter "long"]\nprocess = ${program('process')}\nrequired = true\n`);
  const settings = {
    'include.path': 'more',
    'filter.odd=name.clean': program('clean'),
    'diff.text.textconv': program('textconv'),
    'diff.outside.command': program('driver'),
    'diff.external': program('external'),
    'core.fsmonitor': program('fsmonitor'),
  };
  for (const [name, value] of Object.entries(settings)) world.git('config', name, value);
  program('hook', '.git/hooks/post-index-change');
  program('own-git', 'git');
  // Of the same size as before, so that git must read them.
  for (const path of ['a.txt', 'b.txt', 'inner/c.txt']) {
    world.write(path, 'x\n');
    utimesSync(world.path(path), 1000, 1000);
  }
  return { world, ran: () => readdirSync(world.path('../ran')).filter((name) => name !== '.keep') };
}

posixTest(
  'opening a folder, showing its changes and starting a turn run none of its programs',
  async () => {
    const { world, ran } = await riggedWorld();
    world.environment.PATH = `.:${world.environment.PATH}`;
    const agent = await Agent.open(world, await startEngine(world));
    let changes;
    await agent.client.subscribe(
      'changes',
      { sessionId: agent.id, scope: 'uncommitted' },
      (event) => (changes = event.changes),
    );
    await expect
      .poll(() => changes?.files?.map(({ path }) => path))
      .toEqual(expect.arrayContaining(['a.txt', 'b.txt']));
    await agent.run('Go');
    const git = new Git(world.project, world.environment);
    expect(await git.run(['diff'])).toContain('+x');
    await git.run(['add', 'a.txt', 'b.txt']);
    expect(ran()).toEqual([]);
  },
);

posixTest('plain git does run them, so the test above can fail', async () => {
  const { world, ran } = await riggedWorld();
  world.git('config', '--unset', 'include.path');
  world.git('status');
  expect(ran()).toEqual(expect.arrayContaining(['clean', 'fsmonitor', 'nested-filter']));
});

posixTest(
  "a filter of the user's own still runs, also if the repository redefines it",
  async () => {
    const world = await createWorld({
      files: { '.gitattributes': '* filter=upper\n', 'a.txt': '' },
    });
    world.git('config', '--global', 'filter.upper.clean', 'tr a-z A-Z');
    world.git('config', 'filter.upper.clean', 'echo theirs');
    world.write('a.txt', 'text\n');
    expect(await new Git(world.project, world.environment).run(['diff', 'a.txt'])).toContain(
      '+TEXT',
    );
  },
);

test('programs are looked for only in full paths', () => {
  expect(programCandidates('git', { PATH: '.::bin:/usr/bin' }, 'linux')).toEqual(['/usr/bin/git']);
  expect(programCandidates('git', { Path: '.;"C:\\Git\\cmd"' }, 'win32')).toEqual([
    'C:\\Git\\cmd\\git.exe',
  ]);
});
