import { execFileSync } from 'node:child_process';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { attachMentions } from '../../main/engine/session/mentions';
import { toolbox } from './tools';

test('other encodings and line ends are read as text', async () => {
  const box = toolbox({ f: iconv.encode('日本語\r\n表示', 'sjis') });
  expect(await box.run('read', { path: 'f', encoding: 'Shift_JIS' })).toBe(
    '1\t日本語\n2\t表示\n[Encoding: Shift_JIS]',
  );
});

test('a page says where to go on, and a long line what is missing', async () => {
  const box = toolbox({ f: `a\n${'😀'.repeat(5000)}\nc\n` });
  expect(await box.run('read', { path: 'f', offset: 2, limit: 1 })).toBe(
    `2\t${'😀'.repeat(1000)}… [8000 more characters; grep shows any part]\n` +
      '[Lines 2-2 of 3. Go on with offset 3.]',
  );
  expect(await box.run('read', { path: 'f', offset: 4 })).toBe('f has only 3 lines.');
});

test('any part of a huge file can be read, but it cannot be edited', async () => {
  const box = toolbox({ f: `${`${'é'.repeat(500)}\n`.repeat(70_000)}next\nlast` });
  expect(await box.run('read', { path: 'f', offset: 70_001 })).toBe('70001\tnext\n70002\tlast');
  expect(await box.edit('f', 'last', 'x')).toContain('over 64 MB');
});

test('binary files, pipes and folders get a short answer', async () => {
  const many = Array.from({ length: 1200 }, (_, index) => [`many/${index}`, '']);
  const box = toolbox({ binary: Buffer.from([127, 0, 1]), ...Object.fromEntries(many) });
  execFileSync('mkfifo', [box.path('pipe')]);
  expect(await box.run('read', { path: 'binary' })).toContain('3 bytes, starting 7f 00 01');
  expect(await box.run('read', { path: 'many' })).toMatch(/1-1000 of 1200. Go on with offset 1001/);
  for (const tool of ['read', 'write']) {
    expect(await box.run(tool, { path: 'pipe', content: 'x' })).toContain('a pipe');
  }
  expect(await box.run('write', { path: 'many', content: 'x' })).toBe('many is a folder.');
  expect(await box.run('write', { path: 'binary/x', content: 'x' })).toContain('path is a file');
});

test.runIf(process.platform === 'linux')(
  'a name that only looks the same is spelled out',
  async () => {
    const box = toolbox({ 'cafe\u0301/9.41\u202fAM.txt': 'x', '日本 語.txt': 'y' });
    expect(await box.run('read', { path: 'café/9.41 AM.txt' })).toContain(
      String.raw`"cafe\u0301/9.41\u202fAM.txt" does`,
    );
    expect(await box.run('read', { path: '日本 語.txt' })).toBe('1\ty');
    expect(await box.run('glob', { pattern: 'café/*' })).toBe('cafe\u0301/9.41\u202fAM.txt');
  },
);

test('what the read rules refuse is left out, with no hint of what it holds', async () => {
  const box = toolbox(
    { '.env': 'KEY=hidden\n', 'sjis.env': iconv.encode('KEY=日本語\n', 'sjis'), a: 'KEY\n' },
    { mayRead: (path) => !path.endsWith('.env') },
  );
  const note = '[Left out as credentials or by a read rule: 2 files.]';
  expect(await box.run('grep', { pattern: 'KE.' })).toBe(`a:1:KEY\n${note}`);
  for (const pattern of ['hidden', 'absent']) {
    expect(await box.run('grep', { pattern })).toBe(`No matches.\n${note}`);
  }
  expect(await box.run('glob', { pattern: '*' })).toBe(`a\n${note}`);
  expect(await box.run('read', { path: '.' })).toBe(
    '. is a folder:\na\n[Left out as credentials or by a read rule: 2.]',
  );
  const [attached] = await attachMentions('See @.env', box.tools.get('read'), box.context);
  expect(attached.text).toBe(
    '<file path=".env">\n[Left out: the read rules cover this file.]\n</file>',
  );
});
