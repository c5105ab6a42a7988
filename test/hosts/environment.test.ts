import { chmodSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outsideAppImage } from '../../main/hosts/app-image';
import { loginEnvironment } from '../../main/hosts/login-environment';
import { parseVariables } from '../../main/hosts/user-environment';
import { missingLocale } from '../../main/platform/processes/terminal';
import { createWorld } from '../support/agent';

const onPosix = test.skipIf(process.platform === 'win32');

test('any variables survive being listed and parsed', () => {
  const text = (options) => fc.string({ unit: fc.constantFrom(...'aB_=\n :é'), ...options });
  const name = text({ minLength: 1 }).filter((each) => !each.includes('='));
  fc.assert(
    fc.property(fc.dictionary(name, text(), { noNullPrototype: true }), (variables) => {
      const listed = Object.entries(variables).map(([key, value]) => `${key}=${value}\0`);
      expect(parseVariables(listed.join(''))).toEqual(variables);
    }),
  );
});

test("only the app's own AppImage is taken out of the variables", () => {
  const variables = {
    APPIMAGE: '/apps/Coppice.AppImage',
    APPDIR: '/tmp/.mount_a',
    ARGV0: 'Coppice.AppImage',
    PATH: '/tmp/.mount_a:/tmp/.mount_ab:/bin',
    LD_LIBRARY_PATH: '/tmp/.mount_a/usr/lib',
    XDG_DATA_DIRS: '/tmp/.mount_a/usr/share/:/usr/share/gnome:/usr/local/share/:/usr/share/',
    EMPTY: '',
  };
  expect(outsideAppImage('/tmp/.mount_a/coppice-desktop', variables)).toStrictEqual({
    PATH: '/tmp/.mount_ab:/bin',
    EMPTY: '',
  });
  expect(outsideAppImage('/opt/Coppice/coppice-desktop', variables)).toBe(variables);
});

onPosix.each([
  ['leaves a program behind that holds its output', 'export ADDED=1; sleep 8 &', { ADDED: '1' }],
  ['fails', 'exit 1', {}],
  ['never ends', 'exec sleep 60', {}],
])('the app starts with a profile that %s', async (_what, profile, added) => {
  const world = await createWorld({
    git: false,
    files: { shell: `#!/bin/sh\n${profile}\neval "$2"\n` },
  });
  chmodSync(world.path('shell'), 0o755);
  const own = { PATH: process.env.PATH, SHELL: world.path('shell') };
  expect(await loginEnvironment(own, 'linux')).toEqual({ ...own, ...added });
});

test('a terminal gets a locale only where the user has none', () => {
  expect(missingLocale({}, 'darwin')).toEqual({ LANG: 'en_US.UTF-8' });
  for (const name of ['LANG', 'LC_CTYPE', 'LC_ALL'])
    expect(missingLocale({ [name]: 'C' }, 'darwin')).toEqual({});
  expect(missingLocale({}, 'win32')).toEqual({});
});
