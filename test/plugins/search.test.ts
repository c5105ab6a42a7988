import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { runCalls } from '../support/agent';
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
