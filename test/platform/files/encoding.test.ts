import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../../main/platform/files/encoding';
import { hunksBetween } from '../../../main/platform/git/hunks';
import { toolbox } from '../../plugins/tools';
import { runCalls, startAgent } from '../../support/agent';
import { calls, TINY_PNG } from '../../support/world';

const SENTENCES = {
  Shift_JIS: '設定ファイルを読み込んで、ユーザーの一覧を表示します',
  'EUC-JP': '設定ファイルを読み込んで、ユーザーの一覧を表示します',
  GBK: '这是一个测试文件，用于检查编码',
  'EUC-KR': '설정 파일을 읽고 사용자 목록을 표시합니다',
  Big5: '這是一個測試檔案，用來檢查編碼',
  'windows-1252': 'Die Größe für die nächste Änderung wird später geprüft',
  'windows-1251': 'Это файл настроек для программы',
  'UTF-16LE': 'größe',
  'UTF-16BE': 'größe',
};
const hex = (bytes) => Buffer.from(bytes).toString('hex');

test.each(Object.entries(SENTENCES))(
  'a comment in %s is read, however far down',
  async (encoding, words) => {
    for (const above of ['', 'let count = 1;\n'.repeat(20_000)]) {
      const text = `${above}// ${words}\nconst total = price * count;\n`;
      expect((await decodeText(iconv.encode(text, encoding))).text === text).toBe(true);
    }
  },
);

test.each(['UTF-8', 'UTF-16LE', 'UTF-16BE', 'UTF-32LE', 'UTF-32BE'])(
  'the byte order mark of %s is not part of the text, and overrules all else',
  async (encoding) => {
    const bytes = iconv.encode('日本\r\n', encoding, { addBOM: true });
    expect(await decodeText(bytes, { named: 'latin1' })).toEqual({ text: '日本\r\n', encoding });
  },
);

test('a stray byte does not stop a file from being UTF-8', async () => {
  const bytes = Buffer.concat([Buffer.from('größe, déjà '), Buffer.from([0xff])]);
  expect(await decodeText(bytes)).toEqual({ text: 'größe, déjà \ufffd', encoding: 'UTF-8' });
});

test('binary files are not text, whatever the project declares', async () => {
  const numbers = Buffer.from(Uint16Array.from({ length: 200 }, (_, index) => index).buffer);
  for (const bytes of [Buffer.from(TINY_PNG, 'base64'), numbers, Buffer.alloc(9)]) {
    expect(await decodeText(bytes)).toBeUndefined();
    expect(await decodeText(bytes, { declared: ['latin1'] })).toBeUndefined();
  }
});

const eucJp = (text) => iconv.encode(text, 'euc-jp');
const SHORT = 'name=設定\nx=1\n';

test('on a guess that is not sure, ASCII is written and the rest waits for a name', async () => {
  const box = toolbox({ f: eucJp(SHORT) });
  expect(await box.run('read', { path: 'f' })).toContain('a guess');
  expect(await box.edit('f', 'x=1', 'x=日本')).toContain('Read it with "encoding"');
  expect(await box.edit('f', 'x=1', 'x=2')).toMatch(/^Edited f\.\n/);
  expect(await box.run('read', { path: 'f', encoding: 'klingon' })).toContain('no known encoding');
  expect(await box.run('read', { path: 'f', encoding: 'EUC-JP' })).toContain('設定');
  await box.edit('f', 'x=2', 'x=日本');
  await box.edit('f', '設定', '名前');
  expect(hex(box.bytes('f'))).toBe(hex(eucJp('name=名前\nx=日本\n')));
  // The name was given for those bytes.
  box.put('f', SHORT);
  expect(await box.run('read', { path: 'f' })).toBe('1\tname=設定\n2\tx=1');
});

test('whatever is guessed of a short file, an edit leaves it in its one encoding', async () => {
  const box = toolbox();
  const legacy = Object.entries(SENTENCES).filter(([name]) => !name.startsWith('UTF'));
  const edits = fc.constantFrom(['x=1', 'x=WORD'], ['x=1', 'x=2'], ['\\', '/']);
  const holds = async ([encoding, words], start, length, [from, to]) => {
    const word = `${words}${encoding === 'Shift_JIS' ? '表' : ''}`.slice(
      -start - length,
      -start || undefined,
    );
    const [text, added] = [`name=${word}\nx=1 \\\n`, to.replace('WORD', word)];
    fc.pre(/\P{ASCII}/u.test(word));
    box.put('f', iconv.encode(text, encoding));
    const said = await box.edit('f', from, added, { replace_all: true });
    const expected = said.startsWith('Edited') ? text.replaceAll(from, added) : text;
    expect(iconv.decode(box.bytes('f'), encoding)).toBe(expected);
  };
  const lengths = fc.integer({ min: 1, max: 20 });
  await fc.assert(fc.asyncProperty(fc.constantFrom(...legacy), fc.nat(3), lengths, edits, holds), {
    seed: 1,
  });
});

test.each([
  [
    '.editorconfig',
    { '.editorconfig': '\ufeff[*]\r\ncharset = utf-8\r\n[*.ini]\r\ncharset = euc-jp\r\n' },
  ],
  ['.gitattributes', { 'conf/.gitattributes': '*.ini text working-tree-encoding=EUC-JP\n' }],
  ['the attribute of gitk', { '.gitattributes': '*.ini encoding=euc-jp\n' }],
  ['the settings', {}, { encodings: { '*': 'latin1', '*.ini': 'EUC-JP' } }],
])(
  'what %s declares holds for legacy, ASCII and new files, and not for UTF-8',
  async (_, files, options) => {
    const box = toolbox(
      { ...files, 'conf/old.ini': eucJp(SHORT), 'conf/ascii.ini': 'x=1\n', 'conf/utf8.ini': SHORT },
      options,
    );
    await box.git.run(['init', '-q']);
    expect(await box.run('grep', { pattern: '設定', glob: 'old.ini' })).toContain('name=設定');
    for (const name of ['old', 'ascii', 'utf8'])
      await box.edit(`conf/${name}.ini`, 'x=1', 'x=日本');
    await box.run('write', { path: 'conf/new.ini', content: 'x=日本\n' });
    expect(
      ['old', 'ascii', 'new', 'utf8'].map((name) => hex(box.bytes(`conf/${name}.ini`))),
    ).toEqual(
      [
        eucJp('name=設定\nx=日本\n'),
        eucJp('x=日本\n'),
        eucJp('x=日本\n'),
        'name=設定\nx=日本\n',
      ].map(hex),
    );
  },
);

test('a declaration that the bytes contradict is passed over', async () => {
  const text = `${SENTENCES.Shift_JIS}\n`;
  const box = toolbox({
    '.editorconfig': '[*]\ncharset = utf-8\n[*.rc]\ncharset = utf-16le\n',
    old: iconv.encode(text, 'sjis'),
    'a.rc': 'x=1\n',
  });
  expect(await box.run('read', { path: 'old' })).toContain(text);
  await box.edit('a.rc', '1', 'ä');
  await box.run('write', { path: 'b.rc', content: 'x' });
  expect([box.text('a.rc'), hex(box.bytes('b.rc'))]).toEqual(['x=ä\n', 'fffe7800']);
});

test.each([
  ['cp866', '#!/usr/bin/python\n# coding: cp866\nname = "Да"\n', 'Нет'],
  ['cp1251', '# -*- coding: cp1251 -*-\n', 'Нет'],
  ['latin2', '<?xml version="1.0" encoding="ISO-8859-2"?>\n', 'Łódź'],
  ['utf8', '<?xml version="1.0" encoding="UTF-8"?>\n', 'é'],
  ['sjis', '<!DOCTYPE html>\n<head><meta charset="Shift_JIS">\n', '表'],
  ['latin1', "send('text/html; charset=koi8-r');\n", 'é'],
])('in a project of Latin-1, %s is written to %j', async (encoding, head, word) => {
  const saved = (text) => iconv.encode(head + text, encoding);
  const box = toolbox({ '.editorconfig': '[*]\ncharset = latin1\n', f: saved('OLD') });
  await box.edit('f', 'OLD', word);
  expect(hex(box.bytes('f'))).toBe(hex(saved(word)));
});

test.each([
  ['utf-8', iconv.encode(`${SENTENCES.Shift_JIS} x`, 'sjis')],
  ['latin1', iconv.encode(`${SENTENCES.Shift_JIS} x`, 'sjis')],
  ['latin1', Buffer.from('größe x')],
  [undefined, Buffer.from('\x1b$BF|K\\\x1b(B x')],
])('naming %s does not put a second encoding into a file', async (encoding, bytes) => {
  const box = toolbox({ f: bytes });
  expect(await box.edit('f', ' x', ' é', { encoding })).toContain('not certain');
  expect(hex(box.bytes('f'))).toBe(hex(bytes));
});

test('a misspelt encoding in the settings is named', async () => {
  const box = toolbox({ f: eucJp(SHORT) }, { encodings: { '*': 'EUC-PJ' } });
  expect(await box.run('read', { path: 'f' })).toContain('"encodings" names "EUC-PJ"');
});

test("an agent's tools follow the setting", async () => {
  const steps = [calls('write', { path: 'a.csv', content: '日本' })];
  const world = await runCalls(steps, { settings: { encodings: { '*.csv': 'UTF-16BE' } } });
  expect(world.read('a.csv')).toBe(iconv.encode('日本', 'utf-16be').toString());
});

test('the diff in the window follows what is declared', async () => {
  const agent = await startAgent({
    files: { f: eucJp(SHORT) },
    settings: { encodings: { f: 'EUC-JP' } },
  });
  agent.world.write('f', eucJp(SHORT.replace('1', '2')));
  const hunks = await agent.call('changes/diff', { scope: 'uncommitted', path: 'f' });
  expect(JSON.stringify(hunks)).toContain('name=設定');
});

test('both sides of a diff are read in one encoding', async () => {
  const [hunk] = await hunksBetween(eucJp(SHORT), eucJp(`${SHORT}${SENTENCES['EUC-JP']}\n`));
  expect(hunk.lines).toEqual([' name=設定', ' x=1', `+${SENTENCES['EUC-JP']}`]);
});
