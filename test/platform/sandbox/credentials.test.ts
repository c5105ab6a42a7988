// The registry is a server of the test's own, with a certificate that only this test trusts.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createPlainServer } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import fc from 'fast-check';
import { generate } from 'selfsigned';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CredentialFinder, withSecrets } from '../../../main/platform/sandbox/credentials';
import { createWorld } from '../../support/agent';
import { loopbackServer, sandboxedWorld, sandboxWorks } from '../../support/sandbox';

const hasJava = spawnSync('java', ['-version']).status === 0;

async function privateRegistry() {
  const altNames = ['localhost', 'registry.test'].map((value) => ({ type: 2, value }));
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'registry' }], {
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  const logins = [];
  const server = createServer({ cert, key }, ({ method, headers }, response) => {
    logins.push(`${method} ${headers.authorization}`);
    response.setHeader('content-type', 'application/json');
    response.end(
      '{"name":"tiny","dist-tags":{"latest":"1.2.3"},"versions":{"1.2.3":{"name":"tiny","version":"1.2.3"}}}',
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const trustIn = (world) => {
    world.write('../registry.pem', cert);
    world.environment.SSL_CERT_FILE = world.path('../registry.pem');
  };
  return { host: `localhost:${server.address().port}`, logins, trustIn };
}

// Loopback addresses go past the proxy unless told otherwise.
const VIA_PROXY = 'export no_proxy= NO_PROXY=;';

describe.skipIf(!sandboxWorks || process.platform !== 'linux')(
  'credentials in the sandbox',
  { timeout: 60_000 },
  () => {
    test('no file, variable or other session shows one, and the settings beside them count', async () => {
      const files = {
        '../.npmrc':
          'fund=false\n//registry.npmjs.org/:_authToken=DUMMY-1\n//a.test/:_authToken=${OWN_NAME}\n',
        '../.netrc': 'machine github.com login me password DUMMY-2\n',
        '../.git-credentials': 'https://me@a.test:DUMMY-2@git.test\n',
        '../.config/pypoetry/auth.toml': '\ufeff[pypi-token]\r\npypi = "DUMMY-2"\r\n',
        '../.curlrc': '-u me:DUMMY-2\n',
        '../.gradle/gradle.properties': 'repoPassword DUMMY-2\n',
        '../.bash_aliases': 'export GITHUB_TOKEN=DUMMY-2\n',
        '../.config/gh/hosts.yml': 'oauth_token: DUMMY-3\n',
        '../.m2/settings.xml': '<server><id>a</id><password>DUMMY-4</password></server>',
        '../.coppice/projects/other-1/sessions/a.jsonl': 'DUMMY-5',
        'deploy/id_ed25519': 'DUMMY-0',
        'packages/a/.npmrc': '//b.test/:_authToken=DUMMY-6\n',
        '.npmrc': '//b.test/:_authToken=DUMMY-6\n',
      };
      const { world, shell } = await sandboxedWorld({
        files: { 'a.txt': '' },
        prepare(world) {
          for (const [path, text] of Object.entries(files)) world.write(path, text);
          const tokens = {
            GH_TOKEN: 'DUMMY-7',
            OWN_NAME: 'DUMMY-8',
            PIP_INDEX_URL: 'https://me:DUMMY-9@c.test/simple',
          };
          Object.assign(world.environment, tokens);
        },
      });
      world.write(
        'look.sh',
        '{ cat /proc/*/environ /proc/*/cmdline; grep -rh "" ~ "$TMPDIR/../.."; } 2>&1 | grep -aoE "DUMMY-[0-9]"',
      );
      expect(await shell.run('sh look.sh')).not.toMatch(/DUMMY/);
      expect(await shell.run('npm config get fund; echo "${PIP_INDEX_URL##*@}"')).toMatch(
        /^false\nc.test\/simple/,
      );
      await shell.run('git add -A && git commit -qm All');
      expect([world.git('ls-files'), world.read('.npmrc')]).toEqual([
        'a.txt\nlook.sh\n',
        files['.npmrc'],
      ]);

      world.configure({ sandbox: { allowRead: ['~/.config/gh'], allowVariables: ['GH_TOKEN'] } });
      const seen = await shell.run('sh look.sh | sort -u');
      expect(seen.match(/DUMMY-\d/g)).toEqual(['DUMMY-3', 'DUMMY-7']);
    });

    test("no commit gets a file's copy without its secret, and a dev server's own key works", async () => {
      const files = {
        'gradle.properties': 'version=1\nSTORE_PASSWORD=android\n',
        '.npmrc': 'fund=false\n',
        '.gitignore': '*.pem',
      };
      const { world, shell } = await sandboxedWorld({ files });
      world.write('.npmrc', 'fund=false\n_authToken=DUMMY\n');
      await shell.run(
        'sed -i s/=1/=2/ gradle.properties; openssl genpkey -algorithm ed25519 -out dev.pem',
      );
      await shell.run('git add -A && git commit -qm Two');
      expect(
        ['gradle.properties', '.npmrc'].map((name) => world.git('show', `HEAD:${name}`)),
      ).toEqual(['version=2\nSTORE_PASSWORD=android\n', 'fund=false\n']);
      world.write('use.sh', 'openssl pkey -in dev.pem -pubout');
      expect(await shell.run('sh use.sh')).toContain('PUBLIC KEY');
    });

    test('a private registry works after one approval, for downloads only', async () => {
      const { host, logins, trustIn } = await privateRegistry();
      const { shell, open, world } = await sandboxedWorld({
        prepare(world) {
          trustIn(world);
          world.write(
            '../.npmrc',
            `registry=https://${host}/\n//${host}/:_authToken=DUMMY-NPM\nupdate-notifier=false\n`,
          );
          world.write('../.netrc', 'machine localhost login me password DUMMY-NETRC\n');
        },
      });
      const viewing = shell.run(`${VIA_PROXY} npm view tiny version`);
      expect((await shell.agent.approval()).reason).toMatch(
        /download from localhost with your credential in .*\.npmrc/,
      );
      await shell.agent.answer('always', { scope: 'project' });
      expect([await viewing, logins]).toEqual(['1.2.3', ['GET Bearer DUMMY-NPM']]);

      world.write(
        'get.sh',
        `${VIA_PROXY} curl -sSn https://${host}/; curl -sSn -X PUT https://${host}/; cat ~/.netrc ~/.npmrc`,
      );
      expect(await (await open()).run('sh get.sh')).not.toContain('DUMMY');
      expect(logins[1]).toBe(`GET Basic ${btoa('me:DUMMY-NETRC')}`);
      expect(atob(logins[2].replace('PUT Basic ', ''))).toMatch(/^me:withheld/);

      const other = (await loopbackServer()).host.replace('127.0.0.1', 'localhost');
      const elsewhere = shell.run(`${VIA_PROXY} curl -sS http://${other}/`);
      expect((await shell.agent.approval()).summary).toBe(other);
      await Promise.all([shell.agent.answer('deny'), elsewhere]);
    });

    test('a host that is reached unasked gets the credential only once the call has asked for it', async () => {
      const { host, logins, trustIn } = await privateRegistry();
      const { shell } = await sandboxedWorld({
        sandbox: { allowedDomains: [host] },
        prepare(world) {
          trustIn(world);
          world.write('../.npmrc', `//${host}/:_authToken=\${OWN_TOKEN}\n`);
          world.environment.OWN_TOKEN = 'DUMMY';
        },
      });
      const command = `${VIA_PROXY} curl -sS --cacert "$SSL_CERT_FILE" -H "Authorization: Bearer.$OWN_TOKEN" https://${host}/`;
      await shell.run(command);
      const running = shell.run(command, { reach: 'localhost' });
      await shell.agent.answer('allow');
      await running;
      await shell.run(`${command} # again`);
      expect(logins).toEqual(['GET Bearer.', 'GET Bearer.DUMMY', 'GET Bearer.']);
    });

    test("a signed-in download goes through the user's own proxy, with its password", async () => {
      const { host, logins, trustIn } = await privateRegistry();
      const tunnels = [];
      const parent = createPlainServer().on('connect', ({ url, headers }, socket) => {
        tunnels.push(`${url} ${headers['proxy-authorization']}`);
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        const onward = connect(Number(host.split(':')[1]), '127.0.0.1');
        for (const each of [socket, onward]) each.on('error', () => undefined);
        socket.pipe(onward).pipe(socket);
      });
      await once(parent.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void parent.close());
      const { shell } = await sandboxedWorld({
        files: { 'get.sh': 'curl -sSn https://registry.test/' },
        sandbox: { credentials: ['registry.test'], allowedDomains: ['registry.test'] },
        prepare(world) {
          trustIn(world);
          world.write('../.netrc', 'machine registry.test login me password DUMMY\n');
          world.environment.HTTPS_PROXY = `http://me:open@127.0.0.1:${parent.address().port}`;
        },
      });
      expect(await shell.run('sh get.sh')).toContain('tiny');
      expect([tunnels, logins]).toEqual([
        [`registry.test:443 Basic ${btoa('me:open')}`],
        [`GET Basic ${btoa('me:DUMMY')}`],
      ]);
    });

    test.skipIf(!hasJava)('Java trusts the proxy that signs in for it', async () => {
      const { host, logins, trustIn } = await privateRegistry();
      const source = `class Get { public static void main(String[] words) throws Exception {
      var proxy = java.net.URI.create(System.getenv("HTTPS_PROXY"));
      var way = new java.net.Proxy(java.net.Proxy.Type.HTTP, new java.net.InetSocketAddress(proxy.getHost(), proxy.getPort()));
      var request = java.net.URI.create(words[0]).toURL().openConnection(way);
      request.setRequestProperty("Authorization", words[1]);
      request.getInputStream().close();
    } }`;
      const { shell } = await sandboxedWorld({
        files: {
          'Get.java': source,
          'get.sh': `java Get.java https://${host}/ $(sed 's/.*=//' ~/.npmrc)`,
        },
        sandbox: { credentials: ['localhost'] },
        prepare(world) {
          trustIn(world);
          world.write('../.npmrc', `//${host}/:_authToken=DUMMY`);
        },
      });
      expect([await shell.run('sh get.sh'), logins]).toEqual([
        expect.not.stringContaining('Exception'),
        ['GET DUMMY'],
      ]);
    });
  },
);

test('a secret takes the place of its placeholder, in the open or inside a Basic login', () => {
  const placeholder = 'withheld0123456789abcdef0123456789abcdef';
  fc.assert(
    fc.property(fc.string(), fc.string(), (user, secret) => {
      const put = (value) => withSecrets(value, [{ placeholder, secret }]);
      expect(put(`Bearer ${placeholder}`)).toBe(`Bearer ${secret}`);
      expect(put(`Basic ${placeholder}`)).toBe(`Basic ${secret}`);
      expect(put(`Basic ${btoa(`${user}:${placeholder}`)}`)).toBe(
        `Basic ${btoa(`${user}:${secret}`)}`,
      );
      expect(put(`Basic ${btoa(user)}`)).toBe(`Basic ${btoa(user)}`);
    }),
    { seed: 1 },
  );
});

test.each([
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['UTF-16 without a mark', (text) => Buffer.from(text, 'utf16le')],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
  ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
])('the copy of a file in %s lacks the token, and nothing else', async (_name, saved) => {
  const world = await createWorld();
  const text = (token) => `init-author-name=Zoé\r\n//a.test/:_authToken=${token}\r\nfund=false\r\n`;
  const path = world.path('../.npmrc');
  writeFileSync(path, saved(text('DUMMY')));
  const source = { files: [{ path, format: 'npm' }], environment: {}, allowed: [] };
  const found = await new CredentialFinder().find({ ...source, root: world.project });
  const { standIns } = await found.disguise(() => false, world.project);
  expect(readFileSync(standIns[0].from)).toEqual(saved(text('')));
});
