import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { runCalls, startAgent } from '../support/agent';
import { calls } from '../support/world';
import { toolbox } from './tools';

const files = {
  '.gitignore': 'dist/\n',
  'dist/a.ts': 'needle\n',
  'src/a.ts': 'hay\nneedle\n',
  'src/b c.md': 'needle --flag\n',
};

test.each([true, false])('glob and grep leave out ignored files (git: %s)', async (git) => {
  const steps = [
    calls('glob', { pattern: '*.ts' }),
    calls('grep', { pattern: 'needle' }),
    calls('grep', { pattern: 'needle', glob: '*.ts' }),
  ];
  const { results } = await runCalls(steps, { files, git });
  expect(results).toEqual([
    'src/a.ts',
    'src/a.ts:2:needle\nsrc/b c.md:1:needle --flag',
    'src/a.ts:2:needle',
  ]);
});

test('a pattern is never taken for a flag, and a bad one is explained', async () => {
  const { results } = await runCalls(
    ['--flag', '(', 'absent'].map((pattern) => calls('grep', { pattern })),
    { files },
  );
  expect(results).toEqual([
    'src/b c.md:1:needle --flag',
    expect.stringContaining('unclosed group'),
    'No matches.',
  ]);
});

test('a flood of matches is cut, and says so', async () => {
  const { results } = await runCalls([calls('grep', { pattern: 'x' })], {
    files: { 'a.txt': 'x\n'.repeat(5000) },
  });
  expect(results[0].split('\n').slice(199)).toEqual([
    'a.txt:200:x',
    expect.stringContaining('Stopped at 200'),
  ]);
});

test('grep finds and shows text in any encoding', async () => {
  const box = toolbox({
    bare16: iconv.encode('first\r\nkey = größe\r\n', 'utf-16le'),
    binary: Buffer.from('key\0\x01\x02'),
    gbk: iconv.encode('key = 配置文件', 'gbk'),
    latin: iconv.encode('\nkey = größe\n', 'latin1'),
    marked16: iconv.encode('key = 日本語\r\n', 'utf-16be', { addBOM: true }),
    sjis: iconv.encode('a\r\nkey = 日本語の表示\r\n', 'sjis'),
  });
  const grep = async (pattern, path) => (await box.run('grep', { pattern, path })).split('\n');
  const [bare16, gbk, latin, marked16, sjis] = await grep('key');
  expect([bare16, gbk, latin, marked16, sjis]).toEqual([
    'bare16:2:key = größe',
    'gbk:1:key = 配置文件',
    'latin:2:key = größe',
    'marked16:1:key = 日本語',
    'sjis:2:key = 日本語の表示',
  ]);
  expect(await grep('日本語')).toEqual([marked16, sjis]);
  expect(await grep('gr..e$')).toEqual([bare16, latin]);
  expect(await grep('配置', 'gbk')).toEqual([gbk]);
  // The second byte of 表 is that of a backslash.
  expect(await grep('\\\\')).toEqual(['No matches.']);
});

test('a match in a huge line is bounded', async () => {
  const box = toolbox({ many: 'x'.repeat(500_000), vast: `${'y'.repeat(20_000_000)}x` });
  expect(await box.run('grep', { pattern: 'x' })).toBe(
    `many:1:${'x'.repeat(400)}…\nvast:?:[too long to show]`,
  );
});

test('grep gives context, ignores case and lists files, in any encoding', async () => {
  const box = toolbox(
    {
      'a.txt': '1\nÉté\n3\n4\n5\nété\nété\n',
      'b.latin': iconv.encode('avant\nÉTÉ\n', 'latin1'),
      'c.latin': iconv.encode('not near\ncafé\nété\nété\n', 'latin1'),
      'd.latin': iconv.encode('plain\ndéjà\n', 'latin1'),
      denied: 'secret\nété\n',
    },
    { encodings: { '*.latin': 'windows-1252' }, mayRead: (path) => !path.endsWith('denied') },
  );
  const grep = async (more) =>
    (await box.run('grep', { pattern: 'été', ...more })).split('\n').slice(0, -1).join(' ');
  expect(await grep({ ignore_case: true, context: 1 })).toBe(
    'a.txt-1-1 a.txt:2:Été a.txt-3-3 -- a.txt-5-5 a.txt:6:été a.txt:7:été -- ' +
      'b.latin-1-avant b.latin:2:ÉTÉ -- c.latin-2-café c.latin:3:été c.latin:4:été',
  );
  expect(await grep({ files_only: true, context: 1 })).toBe('a.txt c.latin');
  expect(await grep({ pattern: 'plain', context: 1 })).toBe('d.latin:1:plain d.latin-2-déjà');
});

test('lines of context do not count as matches', async () => {
  const box = toolbox({ f: 'x\ny\n'.repeat(300) });
  const lines = (await box.run('grep', { pattern: 'x', context: 1 })).split('\n');
  expect(lines.slice(-3)).toEqual([
    'f:399:x',
    'f-400-y',
    expect.stringContaining('Stopped at 200'),
  ]);
});

test('the lines around a match, and around an edit, have their secrets masked', async () => {
  const steps = [
    calls('grep', { pattern: 'fund', context: 2 }),
    calls('edit', { path: '.npmrc', old_string: 'fund=false', new_string: 'fund=true' }),
  ];
  const npmrc = 'fund=false\n//registry.example/:_authToken=npm_0123456789abcdef\n';
  const agent = await startAgent({ script: steps, files: { '.npmrc': npmrc }, git: false });
  await agent.send('Go');
  await agent.answer('allow');
  await agent.ended();
  const { results } = agent.world;
  expect(results).toEqual(Array(2).fill(expect.stringContaining('_authToken=')));
  expect(results.join()).not.toContain('0123456789');
});
