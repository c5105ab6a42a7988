import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Evidence } from '../../../main/platform/sandbox/blocked';
import { enclosuresFor } from '../../../main/platform/sandbox/availability';
import { cacheHomes, packageCaches } from '../../../main/platform/sandbox/caches';
import { Replies } from '../../../main/platform/sandbox/linux/replies';

const posixTest = test.skipIf(process.platform === 'win32');

function hintFor(command, output, exitCode, timedOut = false) {
  const evidence = new Evidence(command);
  evidence.addOutput(output);
  const hidden = ['/home/a/.coppice/config.json', '/home/a/.coppice/.env', '/home/a/.ssh'];
  const withheld = {
    hidden,
    masked: [],
    unkept: [],
    closedPorts: () => Promise.resolve([5432]),
    variables: ['GH_TOKEN'],
    signInHosts: ['registry.npmjs.org'],
  };
  return evidence.explain(
    { exitCode, timedOut },
    { ...withheld, bases: ['/home/a/shop', '/home/a'] },
  );
}

posixTest.each([
  ['npx tsc', 'tsconfig.json: error in .env', 2],
  ['cat errors.md', 'EROFS means Read-only file system; connection refused', 0],
  ['curl localhost:5173', 'Failed to connect to localhost port 5173', 7],
  ['pytest', 'ModuleNotFoundError: No module named six', 1],
  ['make 2>&1 && echo fine', '', 0],
  ['echo "a & b" $((1 & 2))', '', 0],
  ['make a & make b & wait', '', 0],
  ['sleep 9', '', null, true],
])('%s gets no hint about the sandbox', async (command, output, exitCode, timedOut) => {
  expect(await hintFor(command, output, exitCode, timedOut)).toBeUndefined();
});

posixTest.each([
  ['make install | tail', `${'.'.repeat(50_000)}cp: Read-only file system`, 0, /write only in/],
  ['cat ~/.ssh/config', 'No such file or directory', 1, /hides \/home\/a\/\.ssh\. /],
  ['cat ~/.coppice/.env', '', 0, /hides \/home\/a\/\.coppice\/\.env/],
  [
    'psql',
    '"localhost" (::1), port 5432 failed: Connection refused',
    2,
    /"reach": "localhost:5432"/,
  ],
  ['psql', 'Connection refused', 2, /"reach": "localhost:PORT"/],
  ['gh pr list', 'set the GH_TOKEN environment variable', 4, /withholds the value of GH_TOKEN/],
  [
    'npm i',
    'E404 GET https://registry.npmjs.org/@a%2fb',
    1,
    /"reach": "registry.npmjs.org"[^.]*\.$/,
  ],
])('%s gets one', async (command, output, exitCode, hint) => {
  expect(await hintFor(command, output, exitCode)).toMatch(hint);
});

test
  .skipIf(process.platform !== 'linux')
  .each([
    'npm run dev &',
    '(sleep 1; echo late > late.txt) & echo started',
    'node srv.js > s.log 2>&1 & PID=$!; true',
    "sh -c 'node srv.js &'",
  ])('%s is told that its job has ended', async (command) => {
  expect(await hintFor(command, '', 0)).toMatch(/background ended with it/);
});

posixTest('caches are where each system and the variables put them', () => {
  const machine = { userFolder: '/h', environment: {}, platform: 'darwin' };
  expect(cacheHomes(machine)).toEqual(['/h/.cache', '/h/Library/Caches']);
  const environment = { XDG_CACHE_HOME: '/c', npm_config_cache: '/n', CARGO_HOME: 'relative' };
  const onLinux = { ...machine, environment, platform: 'linux' };
  expect(cacheHomes(onLinux)).toEqual(['/c']);
  expect(packageCaches(onLinux)).toMatchObject({
    npm: ['/n'],
    cargo: ['/h/.cargo/registry', '/h/.cargo/git'],
  });
});

test('what is missing is named', async () => {
  await expect(enclosuresFor({ PATH: '' }, 'linux')).rejects.toThrow(/Install bubblewrap, socat/);
  await expect(enclosuresFor({}, 'freebsd')).rejects.toThrow(/only on Linux, macOS and Windows/);
});

test("a command's output and status come apart, however the stream is cut", async () => {
  const output = fc
    .array(fc.constantFrom('\0', '\0mar', 'x', ' 1', '\n', 'é', '語'))
    .map((each) => each.join(''));
  const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  const property = fc.asyncProperty(output, fc.nat(255), cuts, async (text, status, sizes) => {
    const bytes = Buffer.from(`${text}\0mark ${status}\n`);
    const chunks = [];
    for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
      chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
    let seen = '';
    const replies = new Replies(
      Readable.from(chunks, { objectMode: false, highWaterMark: 1 }),
      'mark',
    );
    expect([await replies.next((more) => void (seen += more)), seen]).toEqual([status, text]);
  });
  await fc.assert(property, { seed: 1 });
});
