import { expect, test } from 'vitest';
import { toolbox } from './tools';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const outputs = [
  { output_type: 'stream', name: 'stdout', text: ['rate 3\n'] },
  { output_type: 'display_data', data: { 'image/png': PNG, 'text/plain': ['<Figure>'] } },
  { output_type: 'error', ename: 'E', evalue: 'bad', traceback: ['\x1b[31mE\x1b[0m: bad'] },
];
const cells = [
  { cell_type: 'markdown', id: 'a', metadata: {}, source: '# Café\nNotes' },
  { cell_type: 'code', id: 'b', outputs, source: ['rate = 3 # é\n', 'print("rate", rate)'] },
  { cell_type: 'code', id: 'c', outputs: [], source: [] },
];
/** With spellings that parsing and writing it again would lose. */
const json = JSON.stringify(
  { cells, metadata: { zoom: 0 }, nbformat: 4, nbformat_minor: 5 },
  null,
  1,
)
  .replaceAll('é', '\\u00e9')
  .replace('"zoom": 0', '"zoom": 1.0');
const path = 'n.ipynb';

test('a notebook is read as cells, with their outputs and images', async () => {
  const box = toolbox({ [path]: json });
  const { content } = await box.execute('read', { path });
  expect(
    content[0].text
      .replace(/^\d+\t/gm, '')
      .split('\n')
      .slice(0, -1),
  ).toEqual([
    ...['--- cell 1: markdown ---', '# Café', 'Notes'],
    ...['--- cell 2: code ---', 'rate = 3 # é', 'print("rate", rate)'],
    ...['--- output of cell 2 ---', 'rate 3', '<Figure>', '[image/png]', 'E: bad'],
    ...['--- cell 3: code ---', ''],
  ]);
  expect(content.slice(1)).toEqual([{ type: 'image', mediaType: 'image/png', data: PNG }]);
  expect((await box.execute('read', { path, limit: 3 })).content).toHaveLength(1);
});

test.each([
  [
    'a new line',
    'print("rate", rate)',
    'rate *= 2\nprint("rate", rate)',
    '    "print',
    '    "rate *= 2\\n",\n    "print',
  ],
  [
    'two lines',
    '3 # é\nprint("rate"',
    '4 # é\nprint("r\\n"',
    /3 (#.*\n.*)rate\\"/,
    '4 $1r\\\\n\\"',
  ],
  ['a source that is one string', 'Notes', 'More\n"notes"', 'Notes', 'More\\n\\"notes\\"'],
  ['text that an output has too', '3', '4', '= 3', '= 4'],
  ['its heading', '--- cell 1: markdown ---\n# C', '--- cell 1: markdown ---\n## C', '# C', '## C'],
  ['line numbers', '5\trate = 3 # é', '5\trate = 5 # é', '= 3', '= 5'],
  [
    'an empty cell',
    '--- cell 3: code ---\n',
    '--- cell 3: code ---\nx',
    '"source": []',
    '"source": [\n    "x"\n   ]',
  ],
  ['the JSON itself', '"zoom": 1.0', '"zoom": 2.0', '1.0', '2.0'],
])('an edit with %s changes no other byte', async (_name, from, to, raw, rawAfter) => {
  for (const end of ['\n', '\r\n']) {
    const box = toolbox({ [path]: json.replaceAll('\n', end) });
    expect(await box.edit(path, from, to)).toMatch(/^Edited/);
    expect(box.text(path)).toBe(json.replace(raw, rawAfter).replaceAll('\n', end));
  }
});

test('cells are added and removed by their headings', async () => {
  const box = toolbox({ [path]: json });
  const said = await box.edit(path, 'Notes', 'Notes\n--- new cell: code ---\na\nb');
  expect(said).toContain('4\t--- cell 2: code ---\n5\ta\n6\tb\n7\t--- cell 3: code ---');
  const added = {
    cell_type: 'code',
    execution_count: null,
    id: expect.any(String),
    metadata: {},
    outputs: [],
    source: ['a\n', 'b'],
  };
  expect(JSON.parse(box.text(path)).cells).toEqual(cells.toSpliced(1, 0, added));
  await box.edit(path, '--- cell 2: code ---\na\nb\n', '');
  expect(box.text(path)).toBe(json);
});

test('a line of a cell that looks like a heading stays in its cell', async () => {
  const source = ['--- cell 1: code ---\n', 'x'];
  const box = toolbox({ [path]: JSON.stringify({ cells: [{ cell_type: 'raw', source }] }) });
  await box.edit(path, 'x', 'y');
  expect(box.text(path)).toBe(
    JSON.stringify({ cells: [{ cell_type: 'raw', source: source.with(1, 'y') }] }),
  );
});

test.each([
  ['edit', { old_string: '"zoom": 1.0', new_string: '"zoom":' }, 'no longer be a valid notebook'],
  ['edit', { old_string: '<Figure>', new_string: 'x' }, 'Outputs cannot be edited'],
  [
    'edit',
    { old_string: 'rate)\n--- output of cell 2 ---\nrate 3', new_string: 'rate)' },
    'change an output',
  ],
  ['edit', { old_string: 'Notes\n', new_string: 'More' }, 'Keep the line end'],
  ['write', { content: '--- cell 1: code ---\nx\n' }, 'no longer be a valid notebook'],
])('%s leaves a notebook alone that it would spoil (%#)', async (tool, args, said) => {
  const box = toolbox({ [path]: json });
  await box.run('read', { path });
  expect(await box.run(tool, { path, ...args })).toContain(said);
  expect(box.text(path)).toBe(json);
});

test('a damaged notebook is read and mended as text', async () => {
  const box = toolbox({ [path]: json.replace('"zoom": 1.0', '"zoom":') });
  expect(await box.run('read', { path })).toContain('"cells": [');
  await box.edit(path, '"zoom":', '"zoom": 1.0');
  expect(box.text(path)).toBe(json);
});

test.each([
  ['as it was', 'rate = 3'],
  ['and changed', 'rate = 4'],
])('a cell that is renumbered %s keeps its id and outputs', async (_name, start) => {
  const box = toolbox({ [path]: json });
  const inserted = `--- cell 2: code ---\nimport os\n--- cell 3: code ---\n${start}`;
  await box.edit(path, '--- cell 2: code ---\nrate = 3', inserted);
  const source = [`${start} # é\n`, cells[1].source[1]];
  const fresh = { id: expect.stringMatching(/^\w{8}$/), outputs: [], source: ['import os'] };
  expect(JSON.parse(box.text(path)).cells).toMatchObject([
    cells[0],
    fresh,
    { ...cells[1], source },
    cells[2],
  ]);
});
