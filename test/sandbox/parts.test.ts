import { expect, test } from 'vitest';
import { Evidence } from '../../main/sandbox/blocked';
import { packageCaches } from '../../main/sandbox/packages';
import { findParts } from '../../main/sandbox/runtime';

const posixTest = test.skipIf(process.platform === 'win32');

function hintFor(command, output, exitCode, timedOut = false) {
  const evidence = new Evidence(command);
  evidence.addOutput(output);
  const hidden = ['/home/a/.coppice/config.json', '/home/a/.coppice/.env', '/home/a/.ssh'];
  return evidence.explain({ exitCode, timedOut }, hidden, ['/home/a/shop', '/home/a']);
}

posixTest.each([
  ['npx tsc', 'tsconfig.json: error in .env', 2],
  ['cat errors.md', 'EROFS means Read-only file system; connection refused', 0],
  [
    'git add -A; git commit',
    "error: Unable to create 'packed-refs.lock': Read-only file system",
    0,
  ],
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
  ['psql', 'Connection refused', 2, /local servers or databases/],
  ['git merge feat', "fatal: update_ref failed for ref 'HEAD'", 128, /branch read-only/],
  [
    'node a.js',
    'listen EPERM: operation not permitted /t/x.pipe',
    1,
    /^[^.]*Unix sockets(?!.*write only)/,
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
  expect(packageCaches('/h', {}, 'darwin').pip3).toEqual(['/h/Library/Caches/pip']);
  const environment = { XDG_CACHE_HOME: '/c', npm_config_cache: '/n', CARGO_HOME: 'relative' };
  expect(packageCaches('/h', environment, 'linux')).toMatchObject({
    pip3: ['/c/pip'],
    npm: ['/n'],
    cargo: ['/h/.cargo/registry', '/h/.cargo/git'],
  });
});

test('what is missing is named', async () => {
  await expect(findParts({ PATH: '' }, 'linux')).rejects.toThrow(/Install bubblewrap and socat/);
  await expect(findParts({}, 'win32')).rejects.toThrow(/only on macOS and Linux/);
});
