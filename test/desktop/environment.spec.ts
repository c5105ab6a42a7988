import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { UNATTENDED } from '../../main/platform/processes/access';
import { sandboxWorks } from '../support/sandbox-works';
import { call, calls, says } from '../support/world';
import { expect, test } from './support/app';
import { writeAppImage } from './support/app-image';

test.skip(process.platform !== 'linux', 'Only Linux keeps a record of what a process was given');

/** Electron changes or removes each of these, and `AppRun` the last two. */
const USERS_OWN = {
  GDK_BACKEND: 'wayland,x11',
  NODE_OPTIONS: '--no-deprecation',
  NODE_EXTRA_CA_CERTS: '/etc/ssl/certs/ca-certificates.crt',
  XDG_DATA_DIRS: '/usr/share:/usr/share/gnome',
  LD_LIBRARY_PATH: '/opt/mine/lib',
};
/** What shells set, and what Coppice sets or withholds on purpose. */
const EXPECTED_TO_DIFFER = /^(PWD|OLDPWD|SHLVL|_|COPPICE_.*|COLORTERM|TERM_PROGRAM|LANG|TEST_KEY)$/;

const record = (name) => `env -0 > part-${name} && mv part-${name} ${name}`;
/** Where an MCP server of the user's writes, since the project is not trusted. */
const SERVER = '../.coppice/mcp/server';
const STEPS = [
  {
    toolCalls: [
      call('bash', { command: record('command') }),
      call('job_start', { command: record('job') }),
    ],
  },
  says('Recorded.'),
];
const SETTINGS = {
  permissions: { mode: 'auto' },
  hooks: [{ event: 'UserPromptSubmit', action: { type: 'shell', command: record('hook') } }],
  mcpServers: { recorder: { command: 'sh', args: ['-c', record('server')] } },
};

const compared = (pairs) =>
  Object.fromEntries(
    pairs.filter(([name]) => !EXPECTED_TO_DIFFER.test(name) && !(name in UNATTENDED)),
  );

async function recorded(world, name) {
  await expect.poll(() => world.has(name), name).toBe(true);
  const entries = world.read(name).split('\0').filter(Boolean);
  return compared(entries.map((entry) => entry.split(/=(.*)/s)));
}

for (const isImage of [false, true]) {
  const kind = isImage ? 'an AppImage' : 'the app';
  test(`what ${kind} and its command start gets the user's variables, and no others`, async ({
    launch,
  }) => {
    const app = await launch({
      script: [...STEPS, ...STEPS],
      settings: SETTINGS,
      prepare(world, app) {
        Object.assign(world.environment, USERS_OWN);
        if (isImage) app.program = writeAppImage(world, dirname(app.program));
      },
    });
    const { window, world } = app;
    const given = compared(Object.entries(world.environment).filter(([, value]) => value));
    const expectRecords = async (...names) => {
      for (const name of names) {
        expect(await recorded(world, name), name).toEqual(given);
        rmSync(world.path(name));
      }
    };
    await window.type(record('terminal'));
    await window.send('Go');
    await expect(window.log).toContainText('Recorded.');
    await expectRecords('terminal', 'command', 'job', 'hook', SERVER);

    await app.useCommand();
    expect(await world.run(['-p', 'Go'])).toMatchObject({ status: 0, stdout: 'Recorded.\n' });
    await expectRecords('command', 'hook', SERVER);
  });
}

test("started from a launcher, it has the login shell's keys, and so has the sandbox its variables", async ({
  launch,
}) => {
  const profile = `echo Welcome; export TEST_KEY=from-profile POEM='two\nlines' GDK_BACKEND=broadway`;
  const { window, world } = await launch({
    files: { '../.bash_profile': profile },
    settings: { permissions: { mode: 'auto' }, sandbox: { enabled: sandboxWorks } },
    script: [calls('bash', { command: 'env -0 > seen' }), says('Recorded.')],
    prepare: (world) =>
      Object.assign(world.environment, USERS_OWN, { TERM: undefined, DESKTOP_STARTUP_ID: 'once' }),
  });
  await window.send('Go');
  await expect(window.log).toContainText('Recorded.');
  expect(world.model.requests[0].headers.authorization).toBe('Bearer from-profile');
  const seen = await recorded(world, 'seen');
  expect(seen).toMatchObject({ ...USERS_OWN, GDK_BACKEND: 'broadway', POEM: 'two\nlines' });
  expect(Object.keys(seen).join(' ')).not.toMatch(
    /CHROME_DESKTOP|RUN_AS_NODE|NO_AT_BRIDGE|ZSH_|STARTUP/,
  );
});

test("programs inherit no open file of Electron's, and no way into a terminal", async ({
  launch,
}) => {
  const list = (name) => `ls -l /proc/self/fd > part-${name} && mv part-${name} ${name}`;
  const { window, world } = await launch({
    settings: {
      permissions: { mode: 'auto' },
      sandbox: { enabled: sandboxWorks },
      mcpServers: { lister: { command: 'sh', args: ['-c', list('server')] } },
    },
    script: [calls('bash', { command: list('command') })],
  });
  await window.type(list('terminal'));
  await window.send('Go');
  for (const name of ['terminal', 'command', SERVER]) {
    await expect.poll(() => world.has(name), name).toBe(true);
    // The fourth is the one by which `ls` reads the list.
    expect(world.read(name).match(/\d+(?= -> )/g), name).toEqual(['0', '1', '2', '3']);
  }
});
