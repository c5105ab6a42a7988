import { readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { hunksBetween, withoutHunk } from '../../../main/platform/git/hunks';
import { startAgent } from '../../support/agent';
import { changedFiles } from '../../support/undo';
import { calls, says } from '../../support/world';

const numbered = (change = (line) => line) =>
  Array.from({ length: 20 }, (_, index) => `${change(`日本語の行 ${index}`, index)}\r\n`).join('');
const changedAt = (...places) =>
  numbered((line, index) => (places.includes(index) ? `${line} 変更` : line));

test.each([true, false])('each scope has its own base (git: %s)', async (git) => {
  const turn = (command) => [calls('bash', { command }), says('Done')];
  const agent = await startAgent({
    git,
    files: { a: '0\n' },
    script: [...turn('echo 1 > a; echo x > b'), ...turn('echo 2 > a')],
  });
  agent.world.write('mine', 'x');
  await agent.run('One');
  await agent.run('Two');
  const paths = async (scope) => (await changedFiles(agent, scope))?.map(({ path }) => path);
  const lines = async (scope) => (await agent.call('changes/diff', { scope, path: 'a' }))[0].lines;
  expect([await paths('turn'), await lines('turn')]).toEqual([['a'], ['-1', '+2']]);
  expect([await paths('session'), await lines('session')]).toEqual([
    ['a', 'b'],
    ['-0', '+2'],
  ]);
  expect(await paths('uncommitted')).toEqual(git ? ['a', 'b', 'mine'] : undefined);
});

test.each(['utf8', 'utf16le', 'utf16be', 'shiftjis'])(
  'a %s file shows as text, and one hunk of it is reverted',
  async (encoding) => {
    const encode = (text) => iconv.encode(text, encoding, { addBOM: encoding.startsWith('utf16') });
    const agent = await startAgent({ files: { 'a.txt': encode(numbered()) } });
    agent.world.write('a.txt', encode(changedAt(0, 18)));
    const [{ path, version, added }] = await changedFiles(agent, 'uncommitted');
    const common = { scope: 'uncommitted', path };
    expect([added, (await agent.call('changes/diff', common))[1].lines]).toEqual([
      2,
      expect.arrayContaining(['+日本語の行 18 変更\r']),
    ]);
    expect(`${(await agent.call('changes/lines', common)).join('\n')}\n`).toBe(changedAt(0, 18));
    await agent.call('changes/revert', { ...common, version, hunk: 0 });
    expect(readFileSync(agent.world.path(path))).toEqual(encode(changedAt(18)));
    await expect(agent.call('changes/revert', { ...common, version, hunk: 0 })).rejects.toThrow(
      'has changed since',
    );
    await agent.call('restore/apply', { target: { type: 'redo' } });
    expect(readFileSync(agent.world.path(path))).toEqual(encode(changedAt(0, 18)));
  },
);

test('a revert keeps the working-tree-encoding of a file', async () => {
  const encode = (text) => iconv.encode(text.replaceAll('\r', ''), 'UTF-32BE');
  const attributes = 'a.txt working-tree-encoding=UTF-32BE\n';
  const agent = await startAgent({
    files: { '.gitattributes': attributes, 'a.txt': encode(numbered()) },
  });
  agent.world.write('a.txt', encode(changedAt(0, 18)));
  const [{ path, version }] = await changedFiles(agent, 'uncommitted');
  await agent.call('changes/revert', { scope: 'uncommitted', path, version, hunk: 0 });
  expect(readFileSync(agent.world.path(path))).toEqual(encode(changedAt(18)));
});

test('a revert keeps the line ends that autocrlf gave the file', async () => {
  const agent = await startAgent();
  agent.world.git('config', 'core.autocrlf', 'true');
  agent.world.git('config', 'core.safecrlf', 'false');
  agent.world.write('a.txt', numbered());
  agent.world.commit();
  agent.world.write('a.txt', changedAt(1, 18));
  for (const [hunk, expected] of [
    [1, changedAt(1)],
    [undefined, numbered()],
  ]) {
    const [{ path, version }] = await changedFiles(agent, 'uncommitted');
    await agent.call('changes/revert', { scope: 'uncommitted', path, version, hunk });
    expect(agent.world.read(path)).toBe(expected);
  }
});

test('reverting new, deleted and renamed files leaves a clean folder, and loses nothing', async () => {
  const agent = await startAgent({ files: { old: numbered(), gone: 'x' } });
  agent.world.git('mv', 'old', 'moved');
  agent.world.git('rm', '-q', 'gone');
  agent.world.write('new', 'mine');
  for (const { path, version } of await changedFiles(agent, 'uncommitted')) {
    await agent.call('changes/revert', { scope: 'uncommitted', path, version });
  }
  expect(['old', 'gone', 'moved', 'new'].map((path) => agent.world.has(path))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  await agent.call('restore/apply', { target: { type: 'redo' } });
  expect(agent.world.read('new')).toBe('mine');
});

test.each([
  ['UTF-8', ''],
  ['UTF-16BE', '\ufeff'],
  ['UTF-16LE', ''],
  ['UTF-32LE', '\ufeff'],
  ['UTF-32BE', '\ufeff'],
  ['UTF-32BE', ''],
])('in %s, taking back every hunk, last first, gives the old bytes (%#)', async (name, mark) => {
  // In wide encodings, 上 and U+0A05 hold the byte of a line feed.
  const text = fc
    .array(fc.constantFrom('a\n', 'a\n', '上\u0a05\n', 'b\r\n', '\n', 'c'), { maxLength: 40 })
    .map((lines) => iconv.encode(mark + (name === 'UTF-8' ? '' : 'x') + lines.join(''), name));
  const property = fc.asyncProperty(text, text, async (base, current) => {
    let bytes = current;
    for (const hunk of (await hunksBetween(base, current, [name])).reverse())
      bytes = await withoutHunk(base, bytes, hunk, [name]);
    expect(bytes).toEqual(base);
  });
  await fc.assert(property, { numRuns: 25 });
});

test.each(['uncommitted', 'turn'])('an image is given before and after (%s)', async (scope) => {
  const png = (rest) =>
    Buffer.concat([Buffer.from('89504e470d0a1a0a0000', 'hex'), Buffer.from(rest)]);
  const huge = png('x'.repeat(8_000_000));
  const command =
    'cp b.png a.png; mv b.png moved.txt; rm gone.png; cp a.png huge.png; echo hi > text.png';
  const agent = await startAgent({
    files: {
      'a.png': png('old'),
      'b.png': png('new'),
      'gone.png': png('bye'),
      'huge.png': huge,
      'same.png': png(''),
    },
    script: [calls('bash', { command }), says('Done')],
  });
  await agent.run('Draw');
  const images = (path) => agent.call('changes/images', { scope, path });
  const shown = (rest) => ({ mediaType: 'image/png', data: png(rest).toString('base64') });
  expect(await images('a.png')).toEqual({ before: shown('old'), after: shown('new') });
  expect(await images('gone.png')).toEqual({ before: shown('bye'), after: null });
  expect(await images('text.png')).toEqual({ before: null, after: 'no_image' });
  expect(await images('huge.png')).toEqual({ before: 'huge', after: shown('new') });
  await expect(images('same.png')).rejects.toThrow('has no changes');
  if (scope === 'turn' || process.platform === 'win32') return;
  symlinkSync('same.png', agent.world.path('link.png'));
  expect(await images('link.png')).toEqual({ before: null, after: 'no_image' });
});
