import { symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { parseSource, pluginNameOf } from '../../../main/engine/plugins/install/sources';
import { createWorld, startEngine } from '../../support/agent';
import { calls } from '../../support/world';
import { startRegistry } from './registry';
import { toolSource } from './support';

const NAME = '@birds/coppice-plugin-heron';

test('from npm: shown first, installed with its dependency, and no script runs', async () => {
  const world = await createWorld({ script: [calls('heron')] });
  const registry = await startRegistry(world);
  const scripts = { postinstall: `touch '${world.path('ran')}'` };
  await registry.add({ name: 'legs', scripts }, { 'index.js': 'module.exports = "two legs";' });
  await registry.add(
    { name: NAME, scripts, dependencies: { legs: '1.0.0' } },
    { 'index.ts': `import legs from 'legs';\n${toolSource('heron', 'legs')}` },
  );
  expect((await world.run(['plugin', 'search', 'heron'])).stdout).toContain(NAME);

  const unasked = await world.run(['plugin', 'install', NAME]);
  expect([unasked.status, world.has('../.coppice/plugins/heron')]).toEqual([2, false]);
  expect(unasked.stdout).toMatch(/index\.ts.*legs@1\.0\.0.*will not run: postinstall/s);
  expect((await world.run(['plugin', 'install', NAME, '--yes'])).stderr).toContain(
    'Installed heron',
  );
  await world.run(['-p', 'Go']);
  expect([world.results, world.has('ran')]).toEqual([['two legs'], false]);

  await registry.add({ name: NAME, version: '2.0.0' }, { 'index.ts': toolSource('heron', '""') });
  expect((await world.run(['plugin', 'update', '--yes'])).stdout).toContain('replaces heron 1.0.0');
  const listed = JSON.parse((await world.run(['plugin', 'list', '--json'])).stdout);
  expect(listed.at(-1)).toMatchObject({
    name: 'heron',
    version: '2.0.0',
    state: 'running',
    source: NAME,
  });
});

async function startInstaller() {
  const world = await createWorld({ files: { 'index.js': toolSource('shop', '""') } });
  const client = (await startEngine(world)).connect();
  const offer = (source) => client.call('plugin/offer', { source, folder: world.project });
  const install = async (source) =>
    client.call('plugin/install', { offerId: (await offer(source)).id });
  return { world, client, offer, install, registry: await startRegistry(world) };
}

test('from git or a folder: links and secrets stay behind, and an update follows the source', async () => {
  const { world, client, offer, install } = await startInstaller();
  symlinkSync(world.path('../.gitconfig'), world.path('link'));
  world.write('.env', 'SECRET=1');
  world.commit();
  const { id: offerId, files } = await offer('.');
  expect(files.map(({ path }) => path)).toEqual(['index.js']);
  await expect(
    client.call('plugin/readOffer', { offerId, path: '../../../../.env' }),
  ).rejects.toThrow('no file');

  await install(`${pathToFileURL(world.project)}#main`);
  expect((await client.call('plugin/offerUpdate', { name: 'shop' })).replaces.isSame).toBe(true);
  world.write('more.js', '');
  world.commit();
  expect((await client.call('plugin/offerUpdate', { name: 'shop' })).replaces.isSame).toBe(false);
  await client.call('plugin/remove', { name: 'shop' });
  expect(world.has('../.coppice/plugins/shop')).toBe(false);
});

test('what is no plugin, is damaged or would replace your own work is refused', async () => {
  const { world, client, install, registry } = await startInstaller();
  const files = { 'index.js': '' };
  await registry.add({ name: 'library', keywords: [] }, files);
  await registry.add({ name: 'future', coppice: { api: '1.99' } }, files);
  await registry.add({ name: 'altered' }, files);
  registry.packages.get('altered').bytes = registry.packages.get('future').bytes;
  world.write('../.coppice/plugins/shop.ts', 'export default () => {};');
  const refusals = {
    library: 'keyword',
    future: 'API 1.99',
    altered: 'digest',
    gone: '404',
    '.': 'by hand',
    './none': 'There is no',
  };
  for (const [source, reason] of Object.entries(refusals))
    await expect(install(source)).rejects.toThrow(reason);
  await expect(client.call('plugin/remove', { name: 'shop' })).rejects.toThrow('by hand');
  await expect(client.call('plugin/remove', { name: '..' })).rejects.toThrow('No plugin');
});

test('publishing shows the files, and refuses a secret among them', async () => {
  const manifest = { name: 'coppice-plugin-shop', version: '1.0.0', keywords: ['coppice-plugin'] };
  const world = await createWorld({
    files: { 'index.ts': '', '.env': '', 'package.json': JSON.stringify(manifest) },
  });
  const { published } = await startRegistry(world);
  expect((await world.run(['plugin', 'publish', '--yes'])).stderr).toContain(
    '.env may hold a secret',
  );
  world.write('.npmignore', '.env');
  const { status, stdout } = await world.run(['plugin', 'publish', '--yes']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('index.ts')]);
  expect(published.map(({ name }) => name)).toEqual([manifest.name]);
});

test('one file is published in a package that is made for it, and installs', async () => {
  const source = 'export default (api) => api.setStatus("sky", "Sunny");';
  const world = await createWorld({
    files: { 'Weather.ts': source, 'needy.ts': 'export { default } from "./Weather";' },
  });
  const { published, add } = await startRegistry(world);
  const publish = (...args) => world.run(['plugin', 'publish', '--yes', ...args]);
  expect((await publish('needy.ts')).stderr).toContain('does not load by itself');
  world.environment.TEST_KEY = 'sk-dummy-0123456789abcdef';
  world.write('../leaky.js', `export default () => "${world.environment.TEST_KEY}";`);
  expect((await publish('../leaky.js')).stderr).toContain('holds one of your keys');

  expect((await publish('Weather.ts', '--license', 'MIT', '--version', '1.2.0')).status).toBe(0);
  const first = published[0].versions['1.2.0'];
  expect(first).toMatchObject({ name: 'coppice-plugin-weather', keywords: ['coppice-plugin'] });
  expect([published.length, world.git('status', '--porcelain')]).toEqual([1, '']);

  await add(first, { [first.main]: source });
  const japanese = { environment: { COPPICE_LANG: 'ja' } };
  const installed = await world.run(['plugin', 'install', first.name, '--yes'], japanese);
  expect(installed).toMatchObject({ status: 0, stdout: expect.stringContaining('入手元') });
  expect(world.read('../.coppice/plugins/weather/index.ts')).toBe(source);
  await publish('Weather.ts');
  expect(published[1].versions).toMatchObject({ '1.2.1': { license: 'MIT' } });
});

test('a source is never taken for an option of git, nor a name for a path', () => {
  for (const text of [
    '--upload-pack=x',
    'ssh://-oProxyCommand=x',
    'ext::sh -c x',
    'https://a.test/b#--x',
  ])
    expect(() => parseSource(text, '/')).toThrow('is not an npm package');
  expect(['../../up', 'a\\..\\b.git', '.hidden'].map(pluginNameOf)).toEqual(['up', 'b', 'hidden']);
  expect(() => pluginNameOf('..')).toThrow('no name');
});
