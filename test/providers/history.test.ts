import fc from 'fast-check';
import { expect, test } from 'vitest';
import { acceptableHistory } from '../../main/providers/history';
import { ollamaAddress } from '../../main/providers/ollama-address';

const text = fc
  .constantFrom('', ' ', 'words', 'half \ud83d')
  .map((text) => ({ type: 'text', text }));
const callId = fc.constantFrom('a', 'b', 'not valid!', 'call_1');
const toolCall = fc.record({
  type: fc.constant('tool_call'),
  id: callId,
  name: fc.constantFrom('read', 'no such.tool', ''),
  arguments: fc.constantFrom('{}', '{"a":', '{"a":"\\ud83d"}'),
});
const message = fc.oneof(
  fc.record({ role: fc.constant('user'), content: fc.array(text, { maxLength: 2 }) }),
  fc.record({
    role: fc.constant('assistant'),
    content: fc.array(fc.oneof(text, toolCall), { maxLength: 3 }),
  }),
  fc.record({ role: fc.constant('tool'), callId, content: fc.array(text, { maxLength: 2 }) }),
);
const target = { name: 'test/model', api: 'anthropic', images: true };
const accept = (messages) => acceptableHistory({ messages, messagesBeforeEpoch: 0 }, target);

test('in any history, each call is followed by its one result, and no text is empty or broken', () => {
  fc.assert(
    fc.property(fc.array(message), (messages) => {
      const history = accept(messages);
      const idsOf = (each) => each.content.flatMap((block) => block.id ?? []);
      const expected = history.flatMap((each) =>
        each.role === 'tool' ? [] : [each.role, ...idsOf(each)],
      );
      expect(history.map((each) => each.callId ?? each.role)).toEqual(expected);
      expect(new Set(history.flatMap(idsOf)).size).toBe(history.flatMap(idsOf).length);
      for (const block of history.flatMap(({ content }) => content)) {
        if (block.type === 'text')
          expect(block.text.trim() && block.text.isWellFormed()).toBe(true);
        else
          expect(`${block.id} ${block.name} ${block.arguments}`).toMatch(
            /^[\w-]+ [\w-]+ \{[^\\]*\}$/,
          );
      }
    }),
  );
});

test('a further reply never changes what was sent before it', () => {
  const question = { role: 'user', content: [{ type: 'text', text: 'And?' }] };
  const reply = { role: 'assistant', content: [{ type: 'text', text: 'Next' }] };
  fc.assert(
    fc.property(fc.array(message), fc.array(message), (earlier, later) => {
      const before = accept([...earlier, question]);
      expect(accept([...earlier, question, reply, ...later]).slice(0, before.length)).toEqual(
        before,
      );
    }),
  );
});

test('a history that grows is converted as if afresh, and its past only once', () => {
  fc.assert(
    fc.property(fc.array(message, { maxLength: 14 }), (messages) => {
      const growing = [];
      for (const each of messages) {
        growing.push(each);
        expect(accept(growing)).toEqual(accept([...growing]));
      }
      growing.push({ role: 'assistant', content: [] });
      const [first, second] = [accept(growing), accept(growing)];
      expect(first.filter((each, index) => each !== second[index])).toEqual([]);
    }),
  );
});

test.each([
  ['', 'http://127.0.0.1:11434'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [':8080', 'http://127.0.0.1:8080'],
  ['"box.example:1"', 'http://box.example:1'],
  ['https://box.example/ollama/', 'https://box.example/ollama'],
  ['::', 'http://[::1]:11434'],
])('OLLAMA_HOST=%s means %s', (setting, address) => {
  expect(ollamaAddress(setting)).toBe(address);
});
