import { expect, test } from 'vitest';
import { runCalls } from '../support/agent';
import { calls } from '../support/world';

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
