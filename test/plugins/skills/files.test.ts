import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeSkill, parseSkill } from '../../../main/plugins/skills/skill';
import { allowsCall, entriesIn } from '../../../main/core/text/tool-list';
import { instructionsOf, listOf } from '../../../main/plugins/skills/prompts';

const PLAIN =
  '---\nname: release\ndescription: Use when: café #1 ships\n---\nTag.\n\n---\nPublish.\n';
const withFields = (fields) => parseSkill(`---\n${fields}\n---\nBody`, 'file');

test.each([
  ['a byte order mark', Buffer.from(`\uFEFF${PLAIN}`)],
  ['CRLF', Buffer.from(PLAIN.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(PLAIN.replaceAll('\n', '\r'))],
  ['UTF-16LE', iconv.encode(PLAIN, 'utf16le', { addBOM: true })],
  ['UTF-16BE', iconv.encode(PLAIN, 'utf16be', { addBOM: true })],
  ['Windows-1252', iconv.encode(PLAIN, 'cp1252')],
  ['blank lines first', Buffer.from(`\n \n${PLAIN.replace('---', '--- ')}`)],
  ['capitals and indents', Buffer.from(PLAIN.replace('name', '  Name').replace('desc', '  Desc'))],
])('a file with %s reads the same', async (_form, bytes) => {
  expect(await parseSkill(await decodeSkill(bytes), 'file')).toMatchObject({
    name: 'release',
    description: 'Use when: café #1 ships',
    body: 'Tag.\n\n---\nPublish.',
  });
});

test.each([
  ['description: >-\n  One: two\n  three', { description: 'One: two three' }],
  ['description: |\n\tOne\n\ttwo', { description: 'One two' }],
  ['description: One\n  two\nthree', { description: 'One two three' }],
  ['description: "Say \\"hi\\""', { description: 'Say "hi"' }],
  ['description: "PDF" files', { description: '"PDF" files' }],
  ['name: Release Notes v1.2 # ours', { name: 'release-notes-v1-2' }],
  ['metadata:\n  name: other\n  odd: [', { name: 'file', isForModel: false }],
  ['argument-hint: [file] [line]', { argumentHint: '[file] [line]' }],
  ['allowed-tools: Read, Bash(git add:*) Grep', { tools: ['Read', 'Bash(git add:*)', 'Grep'] }],
  ['tools:\n- read # safe\n- "grep"', { tools: ['read', 'grep'] }],
  ['allowed_tools: [Read, Bash(git:*), *]', { tools: ['Read', 'Bash(git:*)', '*'] }],
  ['context: fork', { fork: 'none' }],
  ['mode: fork\ncontext: recent', { fork: 'recent' }],
  ['mode: inline\ncontext: full', { fork: undefined }],
  ['description: x\ndisable-model-invocation: True', { isForModel: false, isCommand: true }],
  ['description: x\nuser-invocable: false', { isForModel: true, isCommand: false }],
])('reads %j', async (fields, expected) => {
  expect(await withFields(fields)).toMatchObject(expected);
});

test.each([
  ['name: [unclosed', /its name/],
  ['tools: [read', /not a list/],
  ['tools:\n  bash: false', /not a list/],
  ['tools: Bash(git', /not a list/],
  ['context: some', /full, recent or none/],
])('refuses %j', async (fields, reason) => {
  await expect(withFields(fields)).rejects.toThrow(reason);
});

test('any plain description comes through', async () => {
  const word = fc.stringMatching(/^[a-z][a-z:#,[\]{}"'&*-]{0,8}$/);
  await fc.assert(
    fc.asyncProperty(fc.array(word, { minLength: 1 }), async (words) => {
      const description = words.join(' ');
      expect(await withFields(`description: ${description}`)).toMatchObject({ description });
    }),
    { seed: 1 },
  );
});

test('the list never outgrows its room', () => {
  const skill = fc.record({
    name: fc.stringMatching(/^[a-zé]{1,64}$/),
    description: fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' }),
  });
  fc.assert(
    fc.property(fc.array(skill, { maxLength: 60, size: 'max' }), fc.nat(3000), (skills, more) => {
      expect(Buffer.byteLength(listOf(skills, 300 + more))).toBeLessThanOrEqual(300 + more);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('arguments are filled in as they were typed, or else appended', () => {
  const filled = (body, argument) =>
    instructionsOf({ name: 'x', body, folder: '/skills/x', tools: [] }, argument);
  expect(
    filled('A $ARGUMENTS B $ARGUMENTS[1] ${CLAUDE_SKILL_DIR} $1', '$& "{baseDir} b"'),
  ).toContain('A $& "{baseDir} b" B {baseDir} b /skills/x $1\n</skill>');
  expect(filled('Do it.', 'now')).toContain('Do it.\n\nArguments: now');
});

test.each([
  ['Read, WebFetch(domain:a.b)', 'web_fetch', true],
  ['read_file MultiEdit', 'edit', true],
  ['Read', 'write', false],
  ['Read', 'load_skill', true],
  ['Read', 'bash', false],
  ['Bash', 'job_start', false],
  ['mcp__tracker', 'mcp__tracker__get', true],
  ['mcp__tracker__get_*', 'mcp__tracker__delete', false],
  ['no_such_tool', 'read', false],
])('the list %j on %s: %s', (list, tool, isAllowed) => {
  expect(allowsCall(entriesIn(list), tool, { command: 'ls' })).toBe(isAllowed);
});

test.each([
  ['git status', true],
  ['git add . && git commit -m "a; b (c)" 2>&1', true],
  ['npm test', true],
  ['npm test --watch', false],
  ['gitk', false],
  ['git status; touch a', false],
  ['git status & touch a', false],
  ['git log "$(touch a)"', false],
  ['git log > a', false],
  ["git log # '\ntouch a # '", false],
])('command patterns on %j: %s', (command, isAllowed) => {
  expect(allowsCall(['Bash(git:*)', 'Bash(npm test)'], 'bash', { command })).toBe(isAllowed);
});
