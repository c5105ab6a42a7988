import fc from 'fast-check';
import { expect, test } from 'vitest';
import { liveFilter } from '../../../main/plugins/repair/live';
import { mendReply } from '../../../main/plugins/repair/reply';

const TOOLS = ['read', 'write'];
const CALL = '{"name": "read", "arguments": {"path": "a"}}';
const TAGGED = `<tool_call>\n${CALL}\n</tool_call>`;
const FENCED = `\`\`\`json\n${CALL}\n\`\`\``;
const XML = '<function=read>\n<parameter=path>\na\n</parameter>\n</function>';
const KIMI =
  '<|tool_call_begin|>functions.read:0<|tool_call_argument_begin|>{"path": "a"}<|tool_call_end|>';
const INVOKE = '<invoke name="read">\n<parameter name="path">a</parameter>\n</invoke>';
const GLM = '<tool_call>read\n<arg_key>path</arg_key>\n<arg_value>a</arg_value>\n</tool_call>';
const DEVSTRAL = '[TOOL_CALLS]read[ARGS]{"path": "a"}';
const READ = ['read', '{"path":"a"}'];

function blocksOf(text, stop = 'end') {
  const { content } = mendReply({ content: [{ type: 'text', text }], stop }, TOOLS);
  return content.map((block) =>
    block.type === 'tool_call' ? [block.name, block.arguments] : { [block.type]: block.text },
  );
}

function shown(text, size) {
  const filter = liveFilter({ write: (piece) => [piece], end: () => [] }, TOOLS);
  const chunks = text.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
  const early = chunks.flatMap((chunk) => filter.write({ kind: 'text', text: chunk }));
  const pieces = [...early, ...filter.end()];
  const joined = (list, kind) =>
    list.flatMap((each) => (each.kind === kind ? each.text : [])).join('');
  const [all, thinking] = [joined(pieces, 'text'), joined(pieces, 'thinking')];
  return { text: all, thinking, early: joined(early, 'text') };
}

test.each([
  CALL,
  TAGGED,
  FENCED,
  XML,
  GLM,
  GLM.replaceAll('\n', ''),
  KIMI,
  `<|tool_calls_section_begin|>${KIMI}<|tool_calls_section_end|>`,
  DEVSTRAL,
  DEVSTRAL.replace('[ARGS]', '[CALL_ID]aB3dE5gH7[ARGS]'),
  `<minimax:tool_call>\n${INVOKE}\n</minimax:tool_call>`,
  `[${CALL}]`,
  `[TOOL_CALLS][${CALL}]`,
  `<tool_call>${CALL}`,
  '<tool_call>{"name": "read", "path": "a"}</tool_call>',
  `<tool_call>\n${FENCED}\n</tool_call>`,
  `<tool_call>${CALL.slice(0, -1)}</tool_call>`,
  `<tool_call>\n${XML}\n</tool_call>`,
  `\`\`\`xml\n${TAGGED}\n\`\`\``,
  '<function=read>{"path": "a"}</function>',
  "{'tool': 'read', 'parameters': {'path': 'a',}}",
  `{"type": "function", "function": ${CALL}}`,
])('%j is a call, and is never shown as text', (form) => {
  expect(blocksOf(form)).toEqual([READ]);
  const text = `I'll read it.\n\n${form}\n`;
  expect(blocksOf(text)).toEqual([{ text: "I'll read it." }, READ]);
  for (const size of [1, 7, 500]) expect(shown(text, size).text.trim()).toBe("I'll read it.");
});

test.each([
  `${GLM}\n${GLM}`,
  `<|tool_calls_section_begin|>${KIMI}${KIMI}<|tool_calls_section_end|>`,
  DEVSTRAL + DEVSTRAL,
  `<minimax:tool_call>\n${INVOKE}\n${INVOKE}\n</minimax:tool_call>`,
])('%j is two calls, also straight after a sentence', (form) => {
  expect(blocksOf(`I'll read both.${form}`)).toEqual([{ text: "I'll read both." }, READ, READ]);
  for (const size of [1, 7])
    expect(shown(`I'll read both.${form}`, size).text).toBe("I'll read both.");
  expect(blocksOf(`For example, it looks like this:\n${form}`)).toHaveLength(1);
});

test('a value comes out of any notation as it went in, and a cut call has no arguments to run', () => {
  const notations = [
    (value) =>
      `<tool_call>write<arg_key>content</arg_key><arg_value>${value}</arg_value></tool_call>`,
    (value) =>
      `<minimax:tool_call><invoke name="write"><parameter name="content">${value}</parameter></invoke></minimax:tool_call>`,
    (content) => KIMI.replace('read', 'write').replace(/\{.*\}/, () => JSON.stringify({ content })),
    (content) => `[TOOL_CALLS]write[ARGS]${JSON.stringify({ content })}`,
  ];
  const pieces = fc.constantFrom('a', ' ', '\n', '"', '}', '<b>', '</div>', '\\', '```', '[', 'é');
  const holds = (print, parts) => {
    const content = parts.join('');
    expect(blocksOf(print(content))).toEqual([['write', JSON.stringify({ content })]]);
    const cut = print(`${content}END`).split('END')[0];
    expect(blocksOf(cut)).toEqual([['write', cut]]);
  };
  fc.assert(fc.property(fc.constantFrom(...notations), fc.array(pieces), holds));
});

test.each([
  'Sure!',
  'I would like to read the file.',
  'Let me see what example.txt contains:',
  "I don't know yet, so I'll find the syntax error.",
  "I'll read the example file.",
  'Let me open it to show you what is wrong.',
  "Now I'll update the docs, so that you can follow them.",
  'Let me fix the format of the dates, such as the first.',
  "I'll read the file. Here is the call:",
  'I should check the file first.',
])('%j announces a call', (text) => {
  for (const form of [TAGGED, FENCED])
    expect(blocksOf(`${text}\n${form}`)).toEqual([{ text }, READ]);
});

test.each([
  'The file contains a bug.',
  "I don't see the function yet.",
  'That would fail on an empty list.',
  'Now the tests:',
  'Here is the fix:',
])('after %j, tags are a call', (text) => {
  expect(blocksOf(`${text}\n${TAGGED}`)).toEqual([{ text }, READ]);
});

test('several calls keep their order and the words around them', () => {
  expect(blocksOf(`Ich lese.${TAGGED}\n${TAGGED}`)).toEqual([{ text: 'Ich lese.' }, READ, READ]);
  expect(blocksOf(`${TAGGED}\nWaiting.`)).toEqual([READ, { text: 'Waiting.' }]);
});

test.each([
  `Write \`${TAGGED.replaceAll('\n', '')}\` to read.`,
  `A model sends <tool_call>${CALL}</tool_call> and waits.`,
  `To read a file, send:\n${TAGGED}`,
  `The page says:\n${TAGGED}`,
  `For example:\n${TAGGED}`,
  `Here is how it is done:\n${TAGGED}\nThat reads a file.`,
  `A call looks like this:\n${FENCED}`,
  `Let me show you one:\n${FENCED}`,
  `The request is:\n${CALL}`,
  `${FENCED}\nis what gets sent.`,
  `> ${TAGGED}`,
  `Here is how a call is written:\n${TAGGED}`,
  `This is what the model sent:\n${TAGGED}`,
  `Qwen prints its calls as:\n${TAGGED}`,
  `The log has this line:\n${TAGGED}`,
  `Sample:\n${TAGGED}`,
  `Let me explain the tags:\n${TAGGED}`,
  `I'll quote the README.\n${TAGGED}`,
  `I would send this.\n${TAGGED}`,
  `The page says the following.\n${TAGGED}`,
  `I'll run it if you agree.\n${TAGGED}`,
  `I'll write an example.\n${TAGGED}`,
  `I will not do this:\n${TAGGED}`,
  `Shall I run this?\n${FENCED}`,
  `I'll need your approval. Shall I run this?\n${FENCED}`,
  `Sure!\n\nA request to read a file is:\n${FENCED}`,
  `Let me answer that. A tool call is plain JSON:\n${FENCED}`,
  `\`\`\`python\nprompt = """\n${TAGGED}\n"""\n\`\`\``,
  '{"name": "shop", "arguments": {}}',
  '{"name": "read", "description": "Reads", "parameters": {"type": "object"}}',
  'Use `<think>` and `</think>` tags.',
  '```\n<think>\nx\n</think>\n```',
  'a < b\n<thin',
])('%j stays text', (text) => {
  expect(blocksOf(text)).toEqual([{ text }]);
  for (const size of [1, 7]) expect(shown(text, size).text).toBe(text);
});

test('code and data are shown as they stream', () => {
  const text = 'See:\n```json\n{"name": "shop", "version": 1}\n```\n```js\nlet a;\n[1, 2]';
  expect(shown(text, 3).early).toBe(text);
});

test("a value in Qwen's XML keeps its spaces and its last line break", () => {
  const content = '  <b>"x"</b> </parameter> y\n';
  const text = `<function=write>\n<parameter=content>\n${content}\n</parameter>\n</function>`;
  expect(blocksOf(text)).toEqual([['write', JSON.stringify({ content })]]);
});

test('a reply that was stopped makes no calls', () => {
  expect(blocksOf(TAGGED, 'aborted')).toEqual([{ text: TAGGED }]);
});

test('think tags become thinking however they are split, and hold no calls', () => {
  const text = `<think>\na < b ${TAGGED}</think>\n\nDone.`;
  const thinking = `a < b ${TAGGED}`;
  expect(blocksOf(text)).toEqual([{ thinking }, { text: 'Done.' }]);
  for (let size = 1; size < 12; size++) {
    expect(shown(text, size)).toMatchObject({ thinking, early: 'Done.' });
  }
  expect(blocksOf('<think>Hm')).toEqual([{ thinking: 'Hm' }]);
  expect(blocksOf('Hm\n</think>\nYes')).toEqual([{ thinking: 'Hm\n' }, { text: 'Yes' }]);
});

test('text without calls or thinking is shown whole, in pieces of any size', () => {
  const bits = [
    '<',
    '<tool_call>',
    '{',
    '[',
    '"name"',
    ':',
    '"read"',
    '```',
    '\n',
    ' ',
    '<thi',
    'x',
  ];
  const texts = fc.array(fc.constantFrom(...bits), { maxLength: 20 }).map((list) => list.join(''));
  const holds = (text, size) => {
    fc.pre(!blocksOf(text).some(Array.isArray));
    expect(shown(text, size).text).toBe(text);
  };
  fc.assert(fc.property(texts, fc.integer({ min: 1, max: 9 }), holds), { seed: 1, numRuns: 500 });
});
