import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, rmSync, statSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { replacementsFor, withLineFeeds } from '../../../main/features/files/line-ends';
import { startAgent } from '../../support/agent';
import { writeLarge } from '../../support/undo';
import { TINY_PNG } from '../../support/world';
import { bytesOf, edit } from './support';

const onUnix = process.platform !== 'win32';
const raw = (text) => Buffer.from(text, 'latin1');
const JAPANESE = '// これは日本語のコメントです。設定を読み込みます。\r\nold\r\n';

test('a save changes no byte outside the edit', async () => {
  const cases = {
    crlf: [raw('a\r\nold\r\nb'), raw('a\r\nx\r\ny\r\nb')],
    mixed: [raw('a\r\nold\nb\rc\r\n'), raw('a\r\nx\ny\nb\rc\r\n')],
    last: [raw('a\r\nold'), raw('a\r\nx\r\ny')],
    marked: [raw('\xef\xbb\xbfold\n'), raw('\xef\xbb\xbfx\ny\n')],
    wide: ['\ufeff😀\r\nold\r\n', '\ufeff😀\r\nx\r\ny\r\n'].map((text) =>
      Buffer.from(text, 'utf16le'),
    ),
    japanese: [JAPANESE, JAPANESE.replace('old', 'x\r\ny')].map((text) =>
      iconv.encode(text, 'Shift_JIS'),
    ),
    torn: [
      raw('\xc3\xa9\xc3\xa9\xc3\xa9 \xff\nold\n'),
      raw('\xc3\xa9\xc3\xa9\xc3\xa9 \xff\nx\ny\n'),
    ],
    key: [raw('KEY=dummy-key old'), raw('KEY=dummy-key x\ny')],
  };
  const files = Object.fromEntries(Object.entries(cases).map(([name, [before]]) => [name, before]));
  const agent = await startAgent({ files });
  for (const [name, [, after]] of Object.entries(cases)) {
    const saved = await edit(agent, name, 'old', 'x\ny');
    expect([name, bytesOf(agent, name)]).toEqual([name, after.toString('latin1')]);
    expect(await agent.call('files/read', { path: name })).toMatchObject(saved);
  }
  expect((await agent.call('files/read', { path: 'key' })).text).toBe('KEY=dummy-key x\ny');
});

test('edits come out as the editor showed them, whatever the line ends', () => {
  const text = (...pieces) =>
    fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((all) => all.join(''));
  const check = (real, places, inserts) => {
    const shown = withLineFeeds(real);
    const at = places.map((place) => place % (shown.length + 1)).sort((a, b) => a - b);
    const edits = inserts.map((insert, index) => ({
      from: at[2 * index],
      to: at[2 * index + 1],
      insert,
    }));
    const put = (all, start, end, added) => all.slice(0, start) + added + all.slice(end);
    const result = replacementsFor(real, edits, '\n').reduceRight(
      (all, it) => put(all, it.start, it.end, it.text),
      real,
    );
    expect(withLineFeeds(result)).toBe(
      edits.reduceRight((all, it) => put(all, it.from, it.to, it.insert), shown),
    );
  };
  const places = fc.array(fc.nat(20), { minLength: 6, maxLength: 6 });
  const inserts = fc.array(text('x', '\n'), { maxLength: 3 });
  fc.assert(fc.property(text('a', '\n', '\r', '\r\n'), places, inserts, check), { numRuns: 3000 });
});

test.runIf(onUnix)('a save keeps the mode, and goes through links', async () => {
  const agent = await startAgent({ files: { 'run.sh': 'old', shared: 'old' } });
  const { world } = agent;
  chmodSync(world.path('run.sh'), 0o751);
  symlinkSync('run.sh', world.path('link'));
  linkSync(world.path('shared'), world.path('twin'));
  expect((await agent.call('files/read', { path: 'link' })).leadsTo).toBe('run.sh');
  await edit(agent, 'link', 'old', 'new');
  await edit(agent, 'shared', 'old', 'new');
  expect([world.read('run.sh'), world.read('twin')]).toEqual(['new', 'new']);
  expect(statSync(world.path('run.sh')).mode & 0o777).toBe(0o751);
  expect(lstatSync(world.path('link')).isSymbolicLink()).toBe(true);

  // A file that is made again does not follow a link out of the folder.
  symlinkSync('../planted', world.path('gone'));
  const read = { text: '', version: null };
  await expect(edit(agent, 'gone', '', 'new', { read })).rejects.toThrow('planted is outside');
  expect(world.has('../planted')).toBe(false);
});

test('a save writes nothing over a file that has changed, gone or come', async () => {
  const agent = await startAgent({ git: false, files: { a: 'old 1' } });
  const read = await agent.call('files/read', { path: 'a' });
  agent.world.write('a', 'old 2');
  expect(await edit(agent, 'a', 'old', 'new', { read })).toBeNull();
  expect(await edit(agent, 'a', '', 'new', { read: { text: '', version: null } })).toBeNull();
  expect(agent.world.read('a')).toBe('old 2');
  rmSync(agent.world.path('a'));
  expect(await edit(agent, 'a', 'old', 'new', { read })).toBeNull();
  expect(agent.world.has('a')).toBe(false);

  const edits = [{ from: 0, to: 0, insert: 'a\nb' }];
  await agent.call('files/save', {
    path: 'a',
    version: null,
    edits,
    encoding: 'UTF-8-BOM',
    lineEnd: '\r\n',
  });
  expect(bytesOf(agent, 'a')).toBe('\xef\xbb\xbfa\r\nb');
});

test('what would garble a file is refused with the cause', async () => {
  const agent = await startAgent({ git: false, files: { a: raw('caf\xe9 old\n') } });
  await expect(edit(agent, 'a', 'old', 'é')).rejects.toThrow('Choose its encoding');
  const encoding = 'Windows-1252';
  await expect(edit(agent, 'a', 'old', '日', { encoding })).rejects.toThrow('cannot hold "日"');
  const { version } = await agent.call('files/read', { path: 'a' });
  const edits = [{ from: 5, to: 500, insert: '' }];
  await expect(agent.call('files/save', { path: 'a', version, edits })).rejects.toThrow(
    'do not fit',
  );
  await edit(agent, 'a', 'old', 'é', { encoding });
  expect(bytesOf(agent, 'a')).toBe('caf\xe9 \xe9\n');
});

test('what is not text to edit is only described', async () => {
  const files = {
    picture: Buffer.from(TINY_PNG, 'base64'),
    program: raw('\x7fELF\0\0\0\x01\0\xfe\0\0\0\0'),
    'src/a': '',
  };
  const agent = await startAgent({ git: false, files });
  writeLarge(agent.world, 'long.log', 6);
  writeLarge(agent.world, 'disk.img', 4000);
  if (onUnix) execFileSync('mkfifo', [agent.world.path('pipe')]);
  const kinds = {
    picture: 'image',
    program: 'binary',
    'long.log': 'huge',
    'disk.img': 'huge',
    src: 'other',
    pipe: onUnix ? 'other' : 'missing',
    gone: 'missing',
  };
  for (const [path, kind] of Object.entries(kinds))
    expect([path, (await agent.call('files/read', { path })).kind]).toEqual([path, kind]);
  await expect(agent.call('files/read', { path: '../.gitconfig' })).rejects.toThrow('outside');
});
