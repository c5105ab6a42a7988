import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { createWorld } from '../../support/agent';
import { APIS } from '../../support/world';

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

function splice(socket, port) {
  const onward = connect(port, '127.0.0.1');
  for (const end of [socket, onward]) end.on('error', () => end.destroy());
  socket.pipe(onward).pipe(socket);
}

/** The port of the world's model under the company's own certificate. */
async function underCertificate(world, subject) {
  const request =
    'req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out ca.pem -subj /CN=models.test';
  execFileSync('openssl', [...request.split(' '), '-addext', `subjectAltName=${subject}`], {
    cwd: world.project,
    stdio: 'ignore',
  });
  const credentials = { key: world.read('key.pem'), cert: world.read('ca.pem') };
  return listening(
    createTlsServer(credentials, (socket) => splice(socket, new URL(world.model.url).port)),
  );
}

/** A model at a name that only the company's proxy knows. */
async function behindProxy(api) {
  const world = await createWorld({ api });
  const tlsPort = await underCertificate(world, 'DNS:models.test');
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push(url);
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:secret')}`)
      return socket.end('HTTP/1.1 407 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, tlsPort);
  });
  const address = `127.0.0.1:${await listening(proxy)}`;
  const provider = world.provider(api);
  const baseUrl = provider.baseUrl.replace(world.model.url, 'https://models.test');
  world.configure({ providers: { test: { ...provider, baseUrl }, near: provider } });
  const run = (login = 'me:secret', args = []) =>
    world.run(['-p', 'Hi', ...args], {
      environment: { HTTPS_PROXY: `http://${login}@${address}`, HTTP_PROXY: address },
    });
  return { world, tunnels, run };
}

test.each(APIS)("%s goes through the proxy, and trusts the company's certificate", async (api) => {
  const { world, tunnels, run } = await behindProxy(api);
  world.configure({ network: { caFile: world.path('ca.pem') } });
  expect(await run()).toMatchObject({ status: 0, stdout: 'done\n' });
  expect(tunnels).toContain('models.test:443');
});

test('an unknown certificate and a wrong proxy password each get their remedy', async () => {
  const { run } = await behindProxy('openai-chat');
  expect((await run()).stderr).toMatch(/not trusted.*network\.caFile/);
  const { stderr } = await run('me:mistaken');
  expect(stderr).toMatch(/407.*HTTPS_PROXY/);
  expect(stderr).not.toContain('mistaken');
});

test.runIf(process.platform === 'linux')(
  "without a proxy, the system's store counts too",
  async () => {
    const world = await createWorld();
    const baseUrl = `https://127.0.0.1:${await underCertificate(world, 'IP:127.0.0.1')}/v1`;
    world.configure({ providers: { test: { ...world.provider('openai-chat'), baseUrl } } });
    expect((await world.run(['-p', 'Hi'])).stderr).toContain('not trusted');
    const environment = { SSL_CERT_FILE: world.path('ca.pem') };
    expect(await world.run(['-p', 'Hi'], { environment })).toMatchObject({ stdout: 'done\n' });
  },
);

test('loopback goes direct', async () => {
  const { tunnels, run } = await behindProxy('ollama');
  expect((await run('me:secret', ['-m', 'near/scripted'])).status).toBe(0);
  expect(tunnels).toEqual([]);
});
