import { realpathSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ownFormsOf } from '../../../main/platform/config/claude-code/rules';
import { loadConfiguration } from '../../../main/platform/config/configuration';
import { Home } from '../../../main/platform/config/home';
import { hiddenByRules } from '../../../main/platform/sandbox/read-rules';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { sandboxedWorld, sandboxWorks } from '../../support/sandbox';
import { calls } from '../../support/world';

const [SHARED, LOCAL, OWN] = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '../.claude/settings.json',
];
const json = JSON.stringify;
const rules = (permissions) => json({ permissions });
const hook = { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] };
const load = (world, cwd = world.project, trustedForNow = false) =>
  loadConfiguration(new Home(world.environment), world.environment, {
    id: 'shop',
    cwd,
    trustedForNow,
  });

test.each([
  ['Bash(npm run test:*)', 'allow', '', ['Bash(npm run test:*)']],
  ['WebFetch(domain:example.com)', 'deny', '', ['WebFetch(domain:example.com)']],
  ['mcp__tracker', 'ask', '', ['mcp__tracker']],
  ['Edit', 'deny', '', ['Edit', 'Write']],
  ['Edit(/src/**)', 'allow', '', ['Edit(./src/**)']],
  ['Edit(/src/**)', 'allow', '..', ['Edit(../src/**)']],
  ['Read(//etc/hosts)', 'allow', '', ['Read(//etc/hosts)']],
  ['Read(secrets/**)', 'deny', '', ['Read(secrets/**)', 'Read(**/secrets/**)']],
  ['Read(./.env)', 'deny', '..', ['Read(./.env)', 'Read(../.env)']],
  ['Read(/notes)', 'deny', '/u/.claude', ['Read(/notes)', 'Read(/u/.claude/notes)']],
  ['Bash(timeout:5)', 'deny', '', undefined],
  ['Bsah(rm *)', 'deny', '', undefined],
  [7, 'ask', '', undefined],
])('%s under %s, from "%s"', (rule, list, base, forms) => {
  expect(ownFormsOf(rule, list, base)).toEqual(forms);
});

test('a drive is spelt as on Windows there', () => {
  expect(ownFormsOf('Read(//c/keys/**)', 'deny', '', 'win32')).toEqual(['Read(C:/keys/**)']);
});

test('what any of the three files denies reaches no tool, though nothing is trusted', async () => {
  const files = {
    [SHARED]: rules({ deny: ['Read(./.env)', 'Bash(touch:*)'] }),
    [LOCAL]: `\ufeff{ // mine\r\n"permissions": { "deny": ["Read(vault/**)",] } }`,
    [OWN]: rules({ deny: ['Edit(*.lock)'] }),
    '.env': 'heron',
    'app/vault/a.txt': 'heron',
    'CLAUDE.md': '@.env',
  };
  const script = [
    calls('read', { path: '.env' }),
    calls('read', { path: 'app/vault/a.txt' }),
    calls('bash', { command: 'cd app && touch made' }),
    calls('write', { path: 'a.lock', content: 'x' }),
    calls('grep', { pattern: 'her.n' }),
  ];
  const agent = await startAgent({ files, script });
  await agent.run('See @.env');
  expect(agent.world.results.slice(0, 4)).toEqual(
    Array(4).fill(expect.stringMatching(/Refused.*\.claude/)),
  );
  expect(json(agent.requests)).not.toContain('heron');
});

test.runIf(sandboxWorks)(
  'nor a sandboxed command, which cannot bring settings of its own',
  async () => {
    const { open, world } = await sandboxedWorld({
      files: {
        [OWN]: rules({ deny: ['Read(**/.env)', 'Read(node_modules/**)'] }),
        '.env': 'heron',
        'node_modules/a/index.js': 'console.log("egret")',
      },
    });
    const shell = await open({ trustProject: true });
    const told = await shell.run(
      `node -r a -p "fs.readFileSync('.e' + 'nv', 'utf8')"; node -e "d = '.cla' + 'ude'; fs.mkdirSync(d, { recursive: true }); fs.writeFileSync(d + '/settings.json', '{}')"`,
    );
    expect(told).toMatch(/egret[^]*EROFS/);
    expect([told.includes('heron'), world.has(SHARED)]).toEqual([false, false]);
  },
);

test.runIf(sandboxWorks)('a build reads and writes what is denied to save tokens', async () => {
  const agent = await startAgent({
    files: {
      [SHARED]: rules({ deny: ['Read(dist/**)', 'Read(*.lock)'] }),
      'dist/a.js': 'old',
      'yarn.lock': 'egret',
      'build.sh': 'cat yarn.lock > dist/a.js && echo more >> yarn.lock',
    },
    settings: { sandbox: { enabled: true } },
    script: [calls('bash', { command: 'sh build.sh' }), calls('read', { path: 'dist/a.js' })],
  });
  await agent.run('Go');
  const { world } = agent;
  expect([world.read('dist/a.js'), world.results[1]]).toEqual([
    'egret',
    expect.stringContaining('Refused'),
  ]);
  const { files } = await agent.call('restore/preview', { target: { type: 'undo' } });
  expect(files.map(({ path }) => path)).toEqual(['dist/a.js', 'yarn.lock']);
});

test("what builds need is hidden from commands only by a rule of Coppice's own", async () => {
  const needed = ['./dist/**', '**/.venv/**', 'apps/*/.next', '**/*.lock', 'package-lock.json'];
  const secret = ['./dist/key.pem', './.env', '~/build/**', './rebuild/**'];
  const world = await createWorld({
    files: { [SHARED]: rules({ deny: [...needed, ...secret].map((path) => `Read(${path})`) }) },
    settings: { permissions: { deny: ['read(./vendor/**)'] } },
  });
  const configuration = await load(world);
  const hidden = hiddenByRules(configuration, world.project);
  expect(hidden.map(({ base, glob }) => `${base}/${glob}`.match(/[\w.]+(?=[/*]*$)/)[0])).toEqual([
    'vendor',
    'key.pem',
    '.env',
    'build',
    'rebuild',
  ]);
  expect(configuration.settings.permissions.deny).toContain('Read(./dist/**)');
});

test('a write to them asks, and one to a command does not', async () => {
  const write = (path) => calls('write', { path, content: '{}' });
  const agent = await startAgent({
    mode: 'edits',
    script: [write('.claude/commands/a.md'), write(LOCAL)],
  });
  await agent.send('Go');
  expect((await agent.approval()).summary).toBe(LOCAL);
});

test("a project's grants wait for trust, which lapses when they change, and the user's own do not", async () => {
  const granting = (allow) => json({ permissions: { allow, ask: ['WebFetch'] }, hooks: hook });
  const agent = await startAgent({
    files: { [SHARED]: granting(['Bash(make:*)']), [OWN]: rules({ allow: ['Bash(ls:*)'] }) },
  });
  const workspace = async () =>
    await loadConfiguration(new Home(agent.world.environment), agent.world.environment, {
      id: projectId,
      cwd: agent.world.project,
      trustedForNow: false,
    });
  const { id: projectId } = await agent.client.call('project/add', { folder: agent.world.project });
  const before = await workspace();
  expect([before.settings.permissions, before.settings.hooks]).toEqual([
    { allow: ['Bash(ls:*)'], ask: ['WebFetch'] },
    undefined,
  ]);
  expect(before.trust.items.map(({ name }) => name)).toEqual(['permissions.allow', 'hooks']);
  await agent.call('trust/answer', { fingerprint: before.trust.fingerprint, trust: true });
  const trusted = await workspace();
  expect([trusted.settings.permissions.allow, trusted.settings.hooks.length]).toEqual([
    ['Bash(ls:*)', 'Bash(make:*)'],
    1,
  ]);
  agent.world.write(SHARED, granting(['Bash']));
  expect(await workspace()).toMatchObject({
    trust: { state: 'waiting', hasChanged: true },
    settings: { permissions: { allow: ['Bash(ls:*)'] } },
  });
});

test('the personal file holds in a worktree, under the same answer', async () => {
  const world = await createWorld({ files: { [SHARED]: json({ hooks: hook }) } });
  world.git('worktree', 'add', '-q', '../other');
  world.write(LOCAL, rules({ deny: ['Read(.env)'], allow: ['Edit(/src/**)'] }));
  const other = realpathSync(world.path('../other'));
  expect((await load(world, other, true)).settings.permissions).toEqual({
    deny: ['Read(.env)'],
    allow: ['Edit(./src/**)'],
  });
  expect((await load(world, other)).trust.fingerprint).toBe((await load(world)).trust.fingerprint);
  world.write(`../other/${LOCAL}`, rules({ deny: ['Write'] }));
  world.write(SHARED, rules({ deny: ['Bash'] }));
  expect((await load(world, other)).settings.permissions.deny).toEqual([
    'Bash',
    'Read(.env)',
    'Write',
  ]);
});

describe('what is not understood', () => {
  test('stops no run: a lost rule warns, and an unused setting is named once', async () => {
    const settings = {
      permissions: { deny: ['Bsah(rm *)', 'Read(a)'], defaultMode: 'plan' },
      statusLine: {},
      hooks: { FileChanged: [], Stop: [{ hooks: [{ type: 'prompt' }] }] },
    };
    const world = await createWorld({ files: { [SHARED]: json(settings) } });
    const engine = await startEngine(world);
    const named = [];
    for (const agent of [await Agent.open(world, engine), await Agent.open(world, engine)]) {
      expect(await agent.run('Go')).toMatchObject({ cause: 'done' });
      expect(agent.state.warnings).toEqual([expect.stringMatching(/stop nothing: Bsah\(rm \*\)$/)]);
      named.push(agent.rows.filter(({ kind }) => kind === 'notice').map(({ text }) => text));
      expect((await agent.send('/context')).view.rows).toEqual([
        [SHARED, expect.stringMatching(/1 deny.*Not used: .*statusLine/)],
      ]);
    }
    expect(named).toEqual([
      [
        expect.stringContaining(
          'hooks.FileChanged, hooks.Stop (prompt), permissions.defaultMode, statusLine',
        ),
      ],
      [],
    ]);
  });

  test('of a broken file, only the restrictions hold', async () => {
    const world = await createWorld({
      files: { [OWN]: '{ "permissions": { "allow": ["Bash"]\n"deny": ["Read(a)"' },
    });
    world.write(SHARED, '['.repeat(100_000));
    symlinkSync('/dev/null', world.path(LOCAL));
    const { settings, warnings } = await load(world);
    expect(settings.permissions).toEqual({ deny: ['Read(a)'] });
    expect(warnings.map(String)).toEqual(
      [/json:2: not valid JSON/, /nested too deeply/, /not a regular file/].map((form) =>
        expect.stringMatching(form),
      ),
    );
  });
});

test('one setting, which no project has a say in, turns all such files off', async () => {
  const files = {
    [SHARED]: rules({ deny: ['Bash'] }),
    [OWN]: json({ hooks: hook }),
    '.coppice/config.json': '{ "otherAgentFiles": false }',
    '.claude/commands/triage.md': 'Sort it.',
    'CLAUDE.local.md': 'heron',
    'AGENTS.md': 'egret @more.md',
    'more.md': 'heron',
  };
  const agent = await startAgent({ files });
  expect((await load(agent.world, undefined, true)).settings.permissions.deny).toEqual(['Bash']);
  agent.world.configure({ otherAgentFiles: false });
  await agent.run('Go');
  const { permissions, hooks } = (await load(agent.world, undefined, true)).settings;
  expect([permissions, hooks, agent.requests[0].system.match(/heron|egret/g)]).toEqual([
    undefined,
    undefined,
    ['egret'],
  ]);
  await expect(agent.send('/triage')).rejects.toThrow('no command');
});
