import { mkdirSync, symlinkSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Home } from '../../../main/platform/config/home';
import { HIDDEN } from '../../../main/platform/secrets/catalogue';
import { isCredentialFor, isCredentialPlace } from '../../../main/platform/secrets/credentials';
import { placesOf, secretPlaces } from '../../../main/platform/secrets/places';
import { createWorld } from '../../support/agent';

test('finds the secrets that exist, where variables and links have moved them too', async () => {
  const world = await createWorld();
  const at = (path) => join(world.root, path);
  const files = [
    ...['.kube/config', 'moved/cluster.yml', 'xdg/gh/hosts.yml', 'dotfiles/aws/credentials'],
    ...['dotfiles/key', 'dotfiles/npmrc', 'cargo/credentials.toml', 'shop/.yarnrc.yml'],
    ...['.coppice/projects/other/sessions/a.jsonl', '.config/nvim/init.lua'],
  ];
  for (const file of files) world.write(`../${file}`, '');
  mkdirSync(at('.ssh'));
  symlinkSync(at('dotfiles/aws'), at('.aws'), 'dir');
  symlinkSync(at('dotfiles/key'), at('.ssh/id_ed25519'));
  symlinkSync(at('dotfiles/npmrc'), at('.npmrc'));
  const environment = {
    ...world.environment,
    ...{ KUBECONFIG: at('moved/cluster.yml'), XDG_CONFIG_HOME: at('xdg'), CARGO_HOME: at('cargo') },
    ...{ HISTFILE: '/dev/null', GH_CONFIG_DIR: world.root, GNUPGHOME: '.' },
  };

  const home = new Home(environment);
  const found = await secretPlaces({ home, environment, projectId: 'a', folders: [world.project] });

  const short = (path) => relative(world.root, path).replaceAll('\\', '/');
  expect(found.hidden.map(short).sort()).toEqual([
    ...['.coppice/config.json', '.coppice/projects', '.kube', '.ssh', 'dotfiles/aws'],
    ...['dotfiles/key', 'moved/cluster.yml', 'xdg/gh'],
  ]);
  expect(found.readable.map(short)).toContain('.coppice/projects/a/sessions');
  expect(Object.fromEntries(found.mixed.map(({ path, format }) => [short(path), format]))).toEqual({
    '.bashrc': 'shell',
    '.gitconfig': 'git',
    'cargo/credentials.toml': 'toml',
    'dotfiles/npmrc': 'npm',
    'shop/.git/config': 'git',
    'shop/.yarnrc.yml': 'yarn',
  });
});

test("knows each platform's folders", () => {
  const on = (platform, userFolder, environment = {}) =>
    placesOf(HIDDEN, { platform, userFolder, environment });
  expect(on('darwin', '/Users/a')).toEqual(
    expect.arrayContaining(['/Users/a/.config/gh', '/Users/a/Library/Application Support/Firefox']),
  );
  expect(on('win32', 'C:\\a', { APPDATA: 'D:\\r', KUBECONFIG: 'D:\\1;E:\\2' })).toEqual(
    expect.arrayContaining(['C:\\a\\.ssh', 'D:\\r\\GitHub CLI', 'D:\\1', 'E:\\2']),
  );
});

test.each([
  ['/u/shop', 'src/library/cookies/index.ts', false],
  ['/u/shop', '.azure/pipelines/ci.yml', false],
  ['/u/shop', '.cursor/mcp.json', false],
  ['/u/shop', 'ci/.aws/credentials', true],
  ['/u/shop', 'ci/.ssh/deploy', true],
  ['/u/shop', '/other/.azure/config', true],
  ['/u/.config', 'doctl/config.yaml', true],
  ['/u', 'backup/.azure/config', true],
])('in the project %s, whether %s is a credential: %s', (project, path, expected) => {
  expect(isCredentialFor(resolve(project), resolve('/u'), resolve(project, path))).toBe(expected);
});

test('knows a credential in any copy of a home', () => {
  const known = [
    '/b/.config/gh/hosts.yml',
    '/b/.netrc',
    '/b/x/id_rsa',
    '/b/.ssh/',
    '/b/.kube/config',
  ];
  const others = ['/b/id_rsa.pub', '/b/.history/a.ts', '/b/.docker/Dockerfile', '/b/.config/a'];
  expect([...known, ...others].filter(isCredentialPlace)).toEqual(known);
});
