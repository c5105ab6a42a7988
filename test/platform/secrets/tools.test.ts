// Credentials and the file tools, search, mentions, instructions and commands outside a sandbox.
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';

const KEY = `-----BEGIN PRIVATE KEY-----\nDUMMYkey${'A'.repeat(40)}\n-----END PRIVATE KEY-----\n`;
const NPMRC = 'fund=false\r\n//npm.example.com/:_authToken=DUMMY-npm\r\n';
const HOME = {
  '.ssh/id_ed25519': 'DUMMY-ssh\n',
  '.ssh/config': 'Host open-sesame\n',
  '.netrc': 'machine a password DUMMY-netrc\n',
  '.npmrc': NPMRC,
  'dotfiles/kube/config': 'token: DUMMY-kube\n',
  'backup/.aws/credentials': 'DUMMY-backup\n',
  'deploy.pem': KEY,
  '.aider.conf.yml': 'openai-api-key: DUMMY-aider\n',
  '.continue/config.json': '{"apiKey": "DUMMY-continue"}\n',
  '.continue/config.yaml': 'apiKey: DUMMY-continue\n',
  '.coppice/projects/other/sessions/a.jsonl': 'DUMMY-session\n',
  'notes.txt': 'DUMMY is a word\n',
};

/** An agent whose project is the home folder. Whatever asks is refused, and listed in `asked`. */
async function inHome(script, { mode = 'auto', files = {}, folder = '..', ...options } = {}) {
  const world = await createWorld({ script: [...script, says('Done')], ...options });
  for (const [path, text] of Object.entries({ ...HOME, ...files })) world.write(`../${path}`, text);
  symlinkSync(world.path('../dotfiles/kube'), world.path('../.kube'), 'dir');
  symlinkSync(world.path('../.npmrc'), world.path('../alias'));
  world.environment.GH_TOKEN = 'DUMMY-gh';
  const params = { folder: world.path(folder), choices: { mode } };
  const agent = await Agent.open(world, await startEngine(world), params);
  const asked = [];
  await agent.client.subscribe('session', { sessionId: agent.id }, ({ changes }) => {
    for (const { id, summary } of changes?.approvals ?? []) {
      asked.push(summary);
      void agent.call('approval/answer', { approvalId: id, decision: 'deny' });
    }
  });
  return { agent, world, asked, sent: () => JSON.stringify(agent.requests.at(-1).body) };
}

test('in the home folder, no file tool, search, mention or include shows a credential', async () => {
  const named = ['.ssh/id_ed25519', '.netrc', 'dotfiles/kube/config', 'backup/.aws/credentials'];
  const { agent, world, asked, sent } = await inHome(
    [
      calls('grep', { pattern: 'DUMMY|authToken' }),
      calls('grep', { pattern: 'Token=D|^$', path: 'alias' }),
      calls('glob', { pattern: '**/{id_*,*.jsonl,notes.txt}', path: '.' }),
      ...['deploy.pem', 'alias', ...named].map((path) => calls('read', { path })),
      calls('read', { path: '.npmrc', encoding: 'UTF-16LE' }),
      calls('write', { path: '.ssh/authorized_keys', content: 'x' }),
      calls('write', { path: '.aws/config', content: 'x' }),
    ],
    {
      files: { 'AGENTS.md': '@include .netrc\n@include .npmrc\n@include .kube/config\n' },
      settings: { permissions: { allow: ['read', 'write(**)'] } },
    },
  );
  await agent.run('See @.ssh/id_ed25519 and @.npmrc');

  expect(sent()).not.toMatch(/DUMMY(-|key)/);
  expect(agent.requests[0].system).toContain('_authToken=[hidden secret 1]');
  expect(asked).toEqual([...named, '.ssh/authorized_keys', '.aws/config']);
  const [search, guess, listing, key, alias] = world.results;
  expect(search).toContain('.npmrc:2://npm.example.com/:_authToken=[hidden secret 1]');
  expect(search).toContain('notes.txt:1:DUMMY is a word');
  expect(guess).toBe('No matches.');
  expect(listing).toContain('notes.txt');
  expect(listing).not.toMatch(/id_ed|other/);
  expect(key).toContain('[hidden secret 1]');
  expect(alias).toContain('fund=false');
  expect(world.results.at(-3)).toContain('holds secrets');
});

test('a rule that names a credential opens it, and what git tracks is none', async () => {
  const { agent, world, asked } = await inHome(
    [
      calls('read', { path: '../.ssh/config' }),
      calls('bash', { command: 'cat ~/.ssh/config' }),
      calls('grep', { pattern: 'task' }),
    ],
    { folder: '.', settings: { permissions: { allow: ['read(~/.ssh/config)'] } } },
  );
  mkdirSync(world.path('.aws'));
  world.write('.aws/task.json', 'task\n');
  world.commit();
  await agent.run('Go');
  expect(asked).toEqual([]);
  expect(world.results.join()).toMatch(/open-sesame[^]*open-sesame[^]*\.aws\/task\.json:1/);
});

test("a project's new files and committed test keys are ordinary files", async () => {
  const added = ['src/library/cookies/index.ts', '.azure/pipelines/ci.yml', '.aws/new-task.json'];
  const newKey = KEY.replace('DUMMY', 'OTHER');
  const { agent, world, asked } = await inHome(
    [
      ...added.map((path) => calls('write', { path, content: 'needle\n' })),
      calls('grep', { pattern: 'needle' }),
      calls('read', { path: 'server.key' }),
      calls('write', { path: 'server.key', content: newKey }),
      // It would ask if undo had no copy.
      calls('bash', { command: `rm ${added.join(' ')}` }),
    ],
    { folder: '.', files: { 'shop/server.key': KEY, 'shop/.aws/task.json': '{}' } },
  );
  world.commit();
  await agent.run('Go');
  expect(asked).toEqual([]);
  expect(world.results[3].split('\n')).toEqual(added.toSorted().map((path) => `${path}:1:needle`));
  expect(world.results[4]).toContain('DUMMYkey');
  expect(world.read('server.key')).toBe(newKey);
});

test('an edit of a mixed file keeps its secret, and cannot drop, show or redirect it', async () => {
  const edit = (old_string, new_string) =>
    calls('edit', { path: '.npmrc', old_string, new_string });
  const line = '//npm.example.com/:_authToken=[hidden secret 1]\n';
  const { agent, world, sent } = await inHome(
    [
      calls('read', { path: '.npmrc' }),
      edit('fund=false', 'fund=true'),
      calls('write', { path: '.npmrc', content: `${line}fund=true\naudit=false\n` }),
      calls('write', { path: '.npmrc', content: 'fund=true\naudit=false\nsave=true\n' }),
      edit('_authToken', 'note'),
      edit('npm.example.com', 'other.example.com'),
      edit('audit=false', '# [hidden secret 1]'),
      edit('secret 1', 'secret 2'),
      calls('write', { path: 'src/.npmrc', content: line }),
    ],
    { folder: '.', files: { 'shop/.npmrc': 'fund=false\r\n' } },
  );
  world.commit();
  world.write('.npmrc', NPMRC);
  await agent.run('Go');
  expect(world.read('.npmrc')).toBe(
    '//npm.example.com/:_authToken=DUMMY-npm\r\nfund=true\r\naudit=false\r\n',
  );
  for (const refusal of world.results.slice(3)) expect(refusal).toContain('"[hidden secret 1]"');
  expect(sent()).not.toContain('DUMMY-');
  expect(JSON.stringify(agent.rows)).not.toContain('DUMMY-');
});

test('checkpoints make no copy of a credential that a link or a variable has moved', async () => {
  const files = { 'cluster.yml': 'DUMMY-moved\n', 'shell/rc': 'export GH_TOKEN=DUMMY-rc\n' };
  const world = await createWorld({
    git: false,
    files: { ...files, 'notes.txt': 'DUMMY-plain\n' },
    script: [calls('bash', { command: 'touch new' }), says('Done')],
  });
  world.environment.KUBECONFIG = world.path('cluster.yml');
  symlinkSync(world.path('shell/rc'), world.path('../.zshrc'));
  const agent = await Agent.open(world, await startEngine(world), { choices: { mode: 'auto' } });
  await agent.run('Go');
  const store = join(world.home, 'projects', agent.state.projectId, 'checkpoints');
  const dump = `find "$0" -name HEAD -execdir git --git-dir=. cat-file --batch-all-objects --batch \\;`;
  const kept = spawnSync('bash', ['-c', dump, store], { env: world.environment }).stdout.toString();
  expect([...new Set(kept.match(/DUMMY-\w+/g))]).toEqual(['DUMMY-plain']);
});

const SHOWING = [
  ...['cat .ssh/id_ed25519', 'cd .ssh && head id_ed25519', 'cat .s*/id*', 'cat < .netrc'],
  ...['cat .npmrc', 'cat < alias', 'tail .{npmrc,x}', 'grep -r DUMMY', 'F=.netrc; cat $F'],
  ...['echo "$GH_TOKEN"', 'cat .kube/config'],
];
const HARMLESS = ['cat notes.txt', 'ls -a', 'cat *.txt', 'test -n "$GH_TOKEN"', 'cat .gitconfig'];

test.each([
  ['auto', ['base64 ~/.netrc', 'node --env-file=.netrc -v', 'printenv GH_TOKEN', ': > .ssh/x']],
  ['edits', []],
  ['plan', []],
])(
  'in %s mode without a sandbox, a command that names a credential does not run',
  async (mode, more) => {
    const permissions = { presets: ['read-only-shell'], allow: ['bash(cat *)'] };
    const { agent } = await inHome([], { mode, settings: { permissions } });
    const allowed = [];
    for (const command of [...SHOWING, ...more, ...HARMLESS]) {
      const { view } = await agent.send(`/permission test ${command}`);
      if (view.rows[0][0] === 'allow') allowed.push(command);
    }
    expect(allowed).toEqual(HARMLESS.filter((each) => mode === 'auto' || !each.startsWith('test')));
  },
);
