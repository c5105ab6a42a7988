// An npm registry of the test's own.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { create } from 'tar';

export async function startRegistry(world) {
  const packages = new Map();
  const published = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://registry');
    const [name, tarball] = decodeURIComponent(pathname).slice(1).split('/-/');
    if (request.method === 'PUT') return published.push(await json(request)) && response.end('{}');
    if (name === '-/v1/search') {
      const word = searchParams.get('text').replace('keywords:coppice-plugin', '').trim();
      const objects = [...packages.values()].map(({ manifest }) => ({ package: manifest }));
      return response.end(
        JSON.stringify({ objects: objects.filter((each) => each.package.name.includes(word)) }),
      );
    }
    if (!packages.has(name)) return response.writeHead(404).end('{}');
    const { manifest, bytes, integrity } = packages.get(name);
    if (tarball) return response.end(bytes);
    const { version } = manifest;
    const dist = { integrity, tarball: `${url}/${name}/-/package.tgz` };
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({
        name,
        'dist-tags': { latest: version },
        versions: { [version]: { ...manifest, dist } },
      }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // It must not keep a worker alive, in either kind of test.
  server.unref();
  const url = `http://127.0.0.1:${server.address().port}`;
  world.configure({ plugins: { registry: url } });
  world.write(
    '../.npmrc',
    `registry=${url}\n${url.slice(5)}/:_authToken=dummy\nupdate-notifier=false\n`,
  );

  async function add(given, files) {
    const manifest = { version: '1.0.0', keywords: ['coppice-plugin'], ...given };
    const all = { 'package.json': JSON.stringify(manifest), ...files };
    for (const [path, text] of Object.entries(all)) world.write(`../packing/package/${path}`, text);
    const paths = Object.keys(all).map((path) => `package/${path}`);
    const bytes = await create({ gzip: true, cwd: world.path('../packing') }, paths).concat();
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
    packages.set(manifest.name, { manifest, bytes, integrity });
  }
  return { add, packages, published };
}
