import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../main/files/encoding';
import { TINY_PNG } from '../support/world';

const SAMPLES = {
  Shift_JIS: [
    '日本語表示',
    'こんにちは',
    '設定',
    '価格は100円です',
    'ユーザーIDを取得する',
    '001,ﾔﾏﾀﾞ ﾀﾛｳ,100',
    '山田,ﾔﾏﾀﾞ ﾊﾅｺ',
    'ｶﾌﾞｼｷｶﾞｲｼｬ ｻﾝﾌﾟﾙ',
  ],
  GBK: ['中文', '你好，世界', '配置文件', '获取用户的ID', '这是一个测试文件，用于检查编码'],
  GB18030: ['你好，世界，这是表情 😀'],
  'EUC-JP': ['こんにちは', '設定ファイルを読み込む'],
  'EUC-KR': ['안녕하세요 세계', '설정 파일을 읽습니다'],
  Big5: ['這是一個測試檔案', '設定檔'],
  'ISO-8859-1': [
    'café',
    'größe',
    'Ärger über Öl',
    'señor, ¿qué?',
    '© 2020',
    'ação',
    '25°C',
    'ÉTÉ',
    'äöüÄÖÜß Müller',
    'äöüÄÖÜß',
    'áéíóú',
    'àèìòù',
    'ÁÉÍÓÚ',
    'æøå',
  ],
  'windows-1252': ['don’t', '“quoted” — 5 €', 'it’s Bob’s'],
  'windows-1251': ['Привет, мир', 'Ошибка', 'Файл не найден', 'Это файл настроек для программы'],
  'UTF-16LE': ['größe'],
  'UTF-16BE': ['größe'],
  'UTF-8': ['größe 日本語 😀'],
};

test.each(Object.entries(SAMPLES))(
  'a comment in %s is enough to tell it',
  async (encoding, all) => {
    for (const words of all) {
      const text = `// ${words}\nconst total = price * count;\n`;
      expect(await decodeText(iconv.encode(text, encoding))).toEqual({ text, encoding });
    }
  },
);

test.each(['UTF-8', 'UTF-16LE', 'UTF-16BE', 'UTF-32LE', 'UTF-32BE'])(
  'the byte order mark of %s is not part of the text',
  async (encoding) => {
    const bytes = iconv.encode('日本\r\n', encoding, { addBOM: true });
    expect(await decodeText(bytes)).toEqual({ text: '日本\r\n', encoding });
  },
);

test('a declared encoding is believed', async () => {
  const text = '# -*- coding: iso-8859-2 -*-\nname = "Łódź"\n';
  expect((await decodeText(iconv.encode(text, 'iso-8859-2'))).text).toBe(text);
});

test('a stray byte does not stop a file from being UTF-8', async () => {
  const bytes = Buffer.concat([Buffer.from('größe, déjà '), Buffer.from([0xff])]);
  expect(await decodeText(bytes)).toEqual({ text: 'größe, déjà \ufffd', encoding: 'UTF-8' });
});

test('binary files are not text', async () => {
  const numbers = Buffer.from(Uint16Array.from({ length: 200 }, (_, index) => index).buffer);
  const withoutZeros = Buffer.from(Array.from({ length: 255 }, (_, index) => index + 1));
  for (const bytes of [Buffer.from(TINY_PNG, 'base64'), numbers, withoutZeros, Buffer.alloc(9)]) {
    expect(await decodeText(bytes)).toBeUndefined();
  }
});
