import { describe, expect, test } from 'vitest';
import { version } from '../../../package.json';
import { installationAt } from '../../../main/features/updates/installation';
import { createWorld, startEngine } from '../../support/agent';
import { serveOnLoopback } from '../../support/loopback';

async function withRelease(latest, settings = {}) {
  const release = { version: latest, tarball: { file: 'coppice.tgz', integrity: 'sha512-' } };
  const server = await serveOnLoopback((_request, response) =>
    response.end(JSON.stringify(release)),
  );
  const world = await createWorld({ settings: { updateUrl: `${server.url}/`, ...settings } });
  return { world, server };
}

async function follow(world) {
  const engine = await startEngine(world);
  const [client, notices] = [engine.connect(), []];
  await client.subscribe('update', {}, (notice) => notices.push(notice));
  return { engine, client, offered: () => notices.at(-1).offered };
}

test('a newer release is offered once, and looked for once a day', async () => {
  const { world, server } = await withRelease('99.0.0');
  const first = await follow(world);
  await expect.poll(first.offered).toBe('99.0.0');
  const second = await follow(world);
  expect(second.offered()).toBe('99.0.0');
  await second.client.call('update/dismiss', { version: '99.0.0' });
  expect([second.offered(), (await follow(world)).offered()]).toEqual([null, null]);
  expect(server.requests.map(({ url }) => url)).toEqual(['/release.json']);
  await expect(second.client.call('update/install', {})).rejects.toThrow('coppice update');
});

test('with updateCheck off, a release is looked for only when the user asks', async () => {
  const { world, server } = await withRelease('99.0.0', { updateCheck: false });
  const { client, offered } = await follow(world);
  expect(await client.call('update/check', {})).toMatchObject({ latest: '99.0.0', isNewer: true });
  expect([offered(), server.requests.length]).toEqual([null, 1]);
});

test("with no address of the user's, nothing is asked, whatever a trusted project says", async () => {
  const { world, server } = await withRelease('99.0.0');
  world.write('.coppice/config.json', JSON.stringify({ updateUrl: server.url }));
  world.configure({ updateUrl: undefined, trustedProjects: [world.project] });
  expect(await (await follow(world)).client.call('update/check', {})).toMatchObject({
    latest: null,
  });
  expect(await world.run(['update'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('No release address'),
  });
  expect(server.requests).toEqual([]);
});

describe('coppice update', () => {
  test.each([
    [version, ['--check'], 0, 'is the latest'],
    ['99.0.0', ['--json'], 0, '"latest":"99.0.0","isNewer":true'],
    ['99.0.0', [], 1, 'git pull'],
    ['<html>', ['--check'], 1, 'holds no release'],
  ])('with %s out and the flags %j', async (latest, flags, expected, words) => {
    const { world } = await withRelease(latest);
    const { status, stdout, stderr } = await world.run(['update', ...flags]);
    expect([status, stdout + stderr]).toEqual([expected, expect.stringContaining(words)]);
  });
});

test.each([
  ['/opt/Coppice/resources/app.asar/', 'linux', { kind: 'app' }],
  ['/usr/local/lib/node_modules/coppice/', 'darwin', { kind: 'npm', prefix: '/usr/local' }],
  ['C:\\npm\\node_modules\\coppice\\', 'win32', { kind: 'npm', prefix: 'C:\\npm' }],
  ['/src/shop/node_modules/coppice', 'linux', { kind: 'other' }],
  ['/src/coppice', 'linux', { kind: 'other' }],
])('%s on %s is told apart', (root, platform, expected) => {
  expect(installationAt(root, platform)).toEqual(expected);
});
