import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { toolbox } from './tools';

const hex = (bytes) => Buffer.from(bytes).toString('hex');
const raw = (text) => Buffer.from(text, 'latin1');

// prettier-ignore
test.each([
  ['CRLF', 'a\r\nb\r\nc\r\n', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\nc\r\n'],
  ['mixed line ends', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'a\nB\nc\nx\nd', 'a\r\nB\nc\r\nx\r\nd\n'],
  ['CR alone', 'a\rb\r', 'a\nb', 'a\nx\nb', 'a\rx\rb\r'],
  ['CRLF from the model', 'a\nb\n', 'a\r\nb', 'a\r\nx\r\nb', 'a\nx\nb\n'],
  ['a match that starts at a line end', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['no final newline', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a final newline that is only quoted', 'a\nb', 'b\n', 'c\n', 'a\nc'],
  ['a quoted byte order mark', '\ufeffa=1\n', '\ufeffa=1', '\ufeffa=2', '\ufeffa=2\n'],
  ['half of a pair of surrogates in common', '😀\n', '😀', '😁', '😁\n'],
  ['a stray byte', raw('\xc3\xa9\xc3\xa9 \xff a\n'), 'a', 'é', raw('\xc3\xa9\xc3\xa9 \xff \xc3\xa9\n'), 'UTF-8'],
  ['a rare spelling in Shift_JIS', raw('\x93\xfa\x96\x7b\x8c\xea\x87\x90 a\n'), '≒ a', '≒ b', raw('\x93\xfa\x96\x7b\x8c\xea\x87\x90 b\n')],
  ['a backslash byte inside 表', raw('\x95\x5c\x8e\xa6 \\\n'), '\\', '/', raw('\x95\x5c\x8e\xa6 /\n'), 'Shift_JIS'],
  ['an exact match among loose ones', '  a = 1\n\ta = 1\n', '\ta = 1', '\ta = 2', '  a = 1\n\ta = 2\n'],
  ['spaces for tabs', 'f {\n\tif (a) {\n\t\tb;\n\t}\n}\n', '  if (a) {\n    b;\n  }', '  if (a) {\n    if (c) {\n      b;\n    }\n  }', 'f {\n\tif (a) {\n\t\tif (c) {\n\t\t\tb;\n\t\t}\n\t}\n}\n'],
  ['tabs for spaces', 'f:\n  a\n', '\ta', '\tif b:\n\t\ta', 'f:\n  if b:\n    a\n'],
  ['lost indentation', 'class A:\n    def f():\n        a\n', 'def f():\n    a\n', 'def f():\n    a\n    b\n', 'class A:\n    def f():\n        a\n        b\n'],
  ['too much indentation', 'a\nb\n', '    a\n    b', '    a\n    c\n    b', 'a\nc\nb\n'],
  ['a copy that starts after the indentation', '  if (a) { \n    b;\n  }\n', 'if (a) {\n    b;\n  }', 'z;\n  if (a) {\n    b;\n  }', '  z;\n  if (a) { \n    b;\n  }\n'],
  ['trailing space', 'a  \r\nb \r\nc\r\n', 'a\nb\nc', 'a\nb\nd', 'a  \r\nb \r\nd\r\n'],
  ['a deletion with trailing space', 'a\n  b \n  c\n', '  b\n', '', 'a\n  c\n'],
  ['single quotes', "f('a');\n", 'f("a");', 'f("b");\ng("c", "it\'s");', "f('b');\ng(\"c\", \"it's\");\n"],
  ['a string that comes to expand', "echo 'hi'\n", 'echo "hi"', 'echo "hi $USER"', 'echo "hi $USER"\n'],
  ['a new string beside a character', "if (c == 'a') {\n", 'if (c == "a") {', 'if (c == "a") {\n  puts("hello");', "if (c == 'a') {\n  puts(\"hello\");\n"],
  ['a new string on the same line', "if (c == 'a') f();\n", 'if (c == "a") f();', 'if (c == "a") f("b");', "if (c == 'a') f(\"b\");\n"],
  ['another statement in its place', "c = 'a';\n", 'c = "a";', 'puts("b");', 'puts("b");\n'],
  ['curly quotes', 'He said “don’t”.\n', 'said "don\'t"', 'said "won\'t" and "can\'t"', 'He said “won’t” and “can’t”.\n'],
  ['curly quotes inside straight ones', 'x = "say “hi”"\n', 'x = "say "hi""', 'x = "say "ho""', 'x = "say “ho”"\n'],
  ['curly quotes from the model', 'x = "a"\n', 'x = “a”', 'x = “b” + “c”', 'x = "b" + "c"\n'],
  ['line numbers', 'a\n\n\tb\n', '1\ta\n2\t\n3\t\tb', '1\ta\n2\t\n3\t\tc\n4\t\td', 'a\n\n\tc\n\td\n'],
  ['line numbers in old_string only', 'a\n  b\n', '     2\t  b', '  c', 'a\n  c\n'],
  ['line numbers after the first line', 'a\nb\n', 'a\n2\tb', 'a\n2\tc', 'a\nc\n'],
])('an edit copes with %s', async (_name, before, from, to, after, encoding = undefined) => {
  const box = toolbox({ f: before });
  expect(await box.edit('f', from, to, { encoding })).toMatch(/^Edited f/);
  expect(box.bytes('f').toString('latin1')).toBe(Buffer.from(after).toString('latin1'));
});

test.each([
  ['two matches', 'a\nb\na\n', 'a', 'x', '2 times, at lines 1, 3'],
  ['matches that overlap', 'a\na\na\n', 'a\na', 'x', '2 times'],
  ['two loose matches', '\ta\n\ta\n', '  a', '  x', 'apart from spacing it is at lines 1, 2'],
  ['a loose match inside a word', 'x = 10\n', 'x = 1 ', 'x = 2 ', 'Line 1 comes closest'],
  ['numbers that are data', '2\tpear\n', '1\tpear', '1\tplum', 'Line 1 comes closest'],
  ['nothing alike', 'abc\n', 'xyz', 'x', 'Read the file, and copy it exactly'],
  [
    'a near miss',
    'one\nlet total = 1;\nend()\n',
    'let totl = 1;\nend()',
    'x',
    '2-3 come closest:\n2\tlet total',
  ],
  [
    'Japanese in Latin-1',
    raw('caf\xe9\n'),
    'café',
    '日本',
    'ISO-8859-1, which cannot hold "日"',
    'ISO-8859-1',
  ],
  [
    'an emoji in Shift_JIS',
    iconv.encode('日本語 a', 'sjis'),
    'a',
    '😀',
    'Shift_JIS, which cannot',
    'Shift_JIS',
  ],
  ['a binary file', raw('a\0\x01\x02'), 'a', 'b', 'binary'],
])(
  '%s changes nothing, and is explained',
  async (_name, before, from, to, message, encoding = undefined) => {
    const box = toolbox({ f: before });
    expect(await box.edit('f', from, to, { encoding })).toContain(message);
    expect(hex(box.bytes('f'))).toBe(hex(before));
  },
);

test('lines whose quotes were matched loosely are shown as written', async () => {
  const box = toolbox({ f: "a\nf('one');\n" });
  const said = await box.edit('f', 'f("one");', 'f("two");\ng("three");');
  expect(said).toContain(`as written.\n1\ta\n2\tf('two');\n3\tg("three");`);
});

test('replace_all gives each place its own line end', async () => {
  const box = toolbox({ f: 'a\r\na\n' });
  expect(await box.edit('f', 'a', 'b\nc', { replace_all: true })).toMatch(/^Edited f in 2 places/);
  expect(box.text('f')).toBe('b\r\nc\r\nb\nc\n');
});

const WORDS = {
  'UTF-8': 'größe 😀',
  'UTF-16LE': 'größe 😀',
  'UTF-16BE': '日本語',
  'UTF-32LE': '😀',
  Shift_JIS: '日本語の表示',
  GBK: '配置文件',
  'ISO-8859-1': 'größe',
};

test('in any encoding, with any line ends, only the matched bytes change', async () => {
  const box = toolbox();
  const lines = fc.array(
    fc.tuple(fc.constantFrom('', ' x', '\t$&'), fc.constantFrom('\n', '\r\n')),
  );
  const encodings = fc.constantFrom(...Object.keys(WORDS));
  const property = fc.asyncProperty(encodings, lines, lines, async (encoding, above, below) => {
    const word = WORDS[encoding];
    const join = (part) => part.map(([text, end]) => (text && word + text) + end).join('');
    const saved = (middle) =>
      iconv.encode(join(above) + middle + join(below), encoding, { addBOM: /UTF/.test(encoding) });
    box.put('f', saved(`OLD ${word}`));
    await box.edit('f', `OLD ${word}`, `${word} NEW`, { encoding });
    expect(hex(box.bytes('f'))).toBe(hex(saved(`${word} NEW`)));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('edit and write give the text that was asked for, and keep CRLF', async () => {
  const box = toolbox();
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '😀', '😁'), maxLength: 12 });
  const crlf = (plain) => plain.replaceAll('\n', '\r\n');
  const property = fc.asyncProperty(text, text, text, async (from, to, whole) => {
    box.put('f', crlf(`\n<${from}>\n`));
    await box.edit('f', `<${from}>\n`, to);
    expect(box.text('f')).toBe(crlf(`\n${to}`));
    await box.run('write', { path: 'f', content: whole });
    expect(box.text('f')).toBe(crlf(whole));
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test('whatever indentation the model uses, the result has that of the file', async () => {
  const box = toolbox();
  const unit = fc.constantFrom('\t', '  ', '    ');
  const depths = fc.array(fc.nat(3), { maxLength: 5 });
  const property = fc.asyncProperty(unit, unit, depths, depths, async (own, slip, old, added) => {
    const block = (name, levels, indent, base) =>
      levels.map((level, index) => `${indent.repeat(base + level)}${name}${index};\n`).join('');
    const body = (indent, base, extra) =>
      block('a', [0, 1, ...old], indent, base) + block('b', extra, indent, base);
    box.put('f', `{\n${body(own, 1, [])}}\n`);
    fc.pre(!box.text('f').includes(body(slip, 0, [])));
    await box.edit('f', body(slip, 0, []), body(slip, 0, [0, ...added]));
    expect(box.text('f')).toBe(`{\n${body(own, 1, [0, ...added])}}\n`);
  });
  await fc.assert(property, { seed: 4, numRuns: 150 });
});

test('write keeps the encoding, the mark and the ends of lines that stay', async () => {
  const saved = (text) => iconv.encode(text, 'utf-16be', { addBOM: true });
  const box = toolbox({ f: saved('ä\r\nb\nc\r\n') });
  await box.run('read', { path: 'f' });
  await box.run('write', { path: 'f', content: '\ufeffä\nb\nö\n' });
  expect(hex(box.bytes('f'))).toBe(hex(saved('ä\r\nb\nö\r\n')));
});

test('the diff shows decoded text at the right lines, and the changed part of a long line', async () => {
  const filler = 'x'.repeat(100_000);
  const text = `${'日本語\r\n'.repeat(10)}表示\r\n${'end\r\n'.repeat(10)}`;
  const box = toolbox(
    { f: iconv.encode(text, 'sjis'), min: `${filler}OLD${filler}` },
    { encodings: { f: 'sjis' } },
  );
  const view = async (path, old_string, new_string) => {
    await box.run('read', { path });
    return (await box.execute('edit', { path, old_string, new_string })).view;
  };
  const lines = [...Array(3).fill(' 日本語'), '-表示', '+設定', ...Array(3).fill(' end')];
  expect((await view('f', '表示', '設定')).hunks).toEqual([
    { oldStart: 8, oldLines: 7, newStart: 8, newLines: 7, lines },
  ]);
  expect((await view('min', 'OLD', 'NEW')).hunks[0].lines.join('\n')).toMatch(
    /^-…x{200}OLDx{200}…\n.*\n\+…x{200}NEWx{200}…\n/,
  );
});

test('the result shows the lines around each change, and only so many', async () => {
  const box = toolbox({ f: Array.from({ length: 99 }, (_, at) => `n${at + 1};\n`).join('') });
  expect(await box.edit('f', 'n50;\n', '')).toBe(
    'Edited f.\n47\tn47;\n48\tn48;\n49\tn49;\n50\tn51;\n51\tn52;\n52\tn53;',
  );
  const lines = (await box.edit('f', ';', 'x'.repeat(500), { replace_all: true })).split('\n');
  expect([lines.length, lines[17], lines.at(-1).length]).toEqual([26, '…', 204]);
});

test.each([
  ['a.json', '{\n"a": 1,\n"b": 2\n}', '1,', '1', 'no longer valid JSON: comma expected at line 3'],
  ['.babelrc', '{ "a": 1 }', '1', '1,', 'no longer valid JSON'],
  ['a.json', '{ "a": 1 }', '1', '1 /* one */', 'no longer valid JSON'],
  ['tsconfig.json', '// c\n{ "a": 1, }', '1', '[', 'no longer valid JSON'],
  ['tsconfig.json', '// c\n{ "a": 1, }', '1', '2', undefined],
  ['broken.json', '{ "a": 1', '1', '2', undefined],
  ['version', '1', '1', '1.0.0', undefined],
])('an edit says if it broke JSON: %s (%#)', async (path, content, from, to, warning) => {
  const box = toolbox({ [path]: content });
  const said = await box.edit(path, from, to);
  if (warning) expect(said).toContain(warning);
  else expect(said).not.toContain('JSON');
  expect(box.text(path)).toBe(content.replace(from, to));
});
