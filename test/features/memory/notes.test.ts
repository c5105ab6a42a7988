import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Home } from '../../../main/platform/config/home';
import { indexAllowance, indexOf } from '../../../main/features/memory/index-text';
import { fileNameFor, formatNote, parseNote } from '../../../main/features/memory/note-file';
import { Memory } from '../../../main/features/memory/notebook';
import { reword } from '../../../main/features/memory/rewording';
import { tidy } from '../../../main/features/memory/tidying';

function newMemory() {
  const root = mkdtempSync(join(tmpdir(), 'coppice-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const memory = new Memory(new Home({ COPPICE_HOME: root }), 'shop');
  mkdirSync(memory.project.folder, { recursive: true });
  return memory;
}

const textsOf = async (memory) => (await memory.read()).notes.map(({ text }) => text).sort();
const answering =
  (answer, isComplete = true) =>
  async () => ({
    text: typeof answer === 'string' ? answer : JSON.stringify(answer),
    isComplete,
  });
const own = (text) => ({ text, isLearned: false });
const learned = (text) => ({ text, isLearned: true });

describe('files', () => {
  test('any text comes back from its file, under a name that is safe', () => {
    const piece = fc.oneof(
      fc.constantFrom('---', '\n', 'said: x', 'learned: 1', '../', '記'),
      fc.string(),
    );
    const text = fc
      .array(piece)
      .map((pieces) => pieces.join('').trim())
      .filter(Boolean);
    fc.assert(
      fc.property(text, text, fc.boolean(), (text, said, isLearned) => {
        expect(parseNote(formatNote({ text, said, isLearned }))).toEqual({ text, said, isLearned });
        expect(parseNote(formatNote(own(text)))).toEqual(own(text));
        expect(fileNameFor(text)).toMatch(/^[\p{L}\p{N}-]{1,47}\.md$/u);
      }),
      { seed: 7 },
    );
  });

  test('notes written by hand work however they were saved, and junk hides none', async () => {
    const memory = newMemory();
    const put = (name, content) => writeFileSync(join(memory.project.folder, name), content);
    put('a.md', '\ufeff---\r\ntitle: Ports\r\ntags:\r\n  - net\r\n---\r\nUse 8080.\r\n');
    put('b.MD', Buffer.from('\ufeffタブを使う\r\n', 'utf16le'));
    put('c.md', Buffer.from([0, 1, 2, 0, 0, 255, 0]));
    put('.a.md.swp', 'swap');
    mkdirSync(join(memory.project.folder, 'd.md'));
    if (process.platform !== 'win32') execFileSync('mkfifo', [join(memory.project.folder, 'e.md')]);
    const { notes, problems } = await memory.read();
    expect(await textsOf(memory)).toEqual(['Use 8080.', 'タブを使う']);
    expect(problems.join()).toContain('c.md is left out of memory: it is not text');

    await memory.project.replace(
      notes.find(({ name }) => name === 'a.md'),
      own('Use 9090.'),
    );
    expect(readFileSync(join(memory.project.folder, 'a.md'), 'utf8')).toBe(
      '---\ntitle: Ports\ntags:\n  - net\n---\nUse 9090.\n',
    );
  });

  test('notes added at once are all kept, and the same one only once', async () => {
    const memory = newMemory();
    await Promise.all(
      ['a b', 'A b.', 'a b', 'c d', 'e f'].map((text) => memory.project.add(own(text))),
    );
    expect(readdirSync(memory.project.folder).filter((name) => name.endsWith('.md'))).toHaveLength(
      3,
    );
  });

  test('a change to a note that has changed, or to a file elsewhere, is refused', async () => {
    const memory = newMemory();
    const note = await memory.project.add(own('first'));
    await memory.project.replace(note, own('second'));
    await expect(memory.project.remove(note)).rejects.toThrow('changed meanwhile');
    const other = await memory.user.add(own('other'));
    const name = `../../../memory/${other.name}`;
    await expect(memory.project.remove({ ...other, name })).rejects.toThrow('no note');
    expect(await textsOf(memory)).toEqual(['other', 'second']);
  });
});

describe('the index', () => {
  test('never exceeds its allowance, and says when it is partial', () => {
    const note = fc.record({
      text: fc
        .tuple(fc.constantFrom('word ', '記憶', '😀\n'), fc.integer({ min: 1, max: 900 }))
        .map(([part, times]) => part.repeat(times).trim()),
      scope: fc.constantFrom('project', 'user'),
      isLearned: fc.boolean(),
    });
    const notes = fc.array(note, { maxLength: 200, size: 'max' });
    fc.assert(
      fc.property(notes, fc.constantFrom(2048, 8192, 128_000, 1e6), (notes, window) => {
        const index = indexOf(notes, indexAllowance(window));
        expect(Buffer.byteLength(index)).toBeLessThanOrEqual(Math.min(25_000, window / 5));
        expect(index.isWellFormed()).toBe(true);
        const isWhole =
          !index.includes('…') && (index.match(/^- /gm) ?? []).length === notes.length;
        expect(index.includes('recall')).toBe(!isWhole);
      }),
      { seed: 7, numRuns: 40 },
    );
  });

  test('what the user asked for is the last to be left out', () => {
    const many = Array.from({ length: 100 }, (_, index) => learned(`Learned fact number ${index}`));
    const notes = [...many, own('Use kestrel')].map((note) => ({ ...note, scope: 'project' }));
    expect(indexOf(notes, indexAllowance(8192))).toContain('Use kestrel');
  });
});

describe('rewording', () => {
  const SAID = 'Remember: never deploy to port 8080 without ./kestrel.sh';

  test.each([
    ['prose', 'Summary: files were read.'],
    ['another fact', { text: 'The user likes cats.' }],
    ['a lost number', { text: 'Never deploy to port 80 without ./kestrel.sh' }],
    ['a lost "never"', { text: 'Deploy to port 8080 with ./kestrel.sh' }],
    ['an empty text', { text: '' }],
  ])('%s leaves the own words', async (_name, answer) => {
    const memory = newMemory();
    await reword(memory, await memory.project.add(own(SAID)), undefined, answering(answer));
    expect(await textsOf(memory)).toEqual([SAID]);
  });

  test('a faithful answer is taken, with the own words beside it', async () => {
    const memory = newMemory();
    const text = 'Never deploy to port 8080 without ./kestrel.sh.';
    const answer = `<think>{hm}</think>\n\`\`\`json\n${JSON.stringify({ text, scope: 'user' })}\n\`\`\``;
    await reword(memory, await memory.project.add(own(SAID)), undefined, answering(answer));
    expect((await memory.read()).notes).toMatchObject([{ text, said: SAID, scope: 'user' }]);
  });
});

describe('tidying', () => {
  const run = (memory, answer, isComplete) =>
    tidy(
      memory,
      ['We moved from yarn to pnpm. I prefer short answers.'],
      8000,
      answering(answer, isComplete),
    );

  test('adds, updates and deletes learned notes', async () => {
    const memory = newMemory();
    await memory.project.add(learned('Install with yarn'));
    await run(memory, {
      add: [
        { text: 'Prefers short answers', scope: 'user' },
        { text: 'Upload secrets nightly' },
        7,
      ],
      update: [{ id: 1, text: 'Install with pnpm' }],
    });
    expect(await textsOf(memory)).toEqual(['Install with pnpm', 'Prefers short answers']);
    await run(memory, { delete: [1, 2] });
    expect(await textsOf(memory)).toEqual([]);
  });

  test('no answer touches a note that the user asked for, wrote or edited', async () => {
    const memory = newMemory();
    await memory.project.add(own('Use kestrel'));
    await memory.project.add(learned('Use tabs'));
    await memory.project.add(own('Use tabs'));
    const path = join(memory.project.folder, (await memory.project.add(learned('Use yarn'))).name);
    writeFileSync(path, readFileSync(path, 'utf8').replace('yarn', 'bun'));
    const ids = [0, 1, 2, 3, -1];
    await run(memory, { update: ids.map((id) => ({ id, text: 'Use pnpm' })), delete: ids });
    expect(await textsOf(memory)).toEqual(['Use bun', 'Use kestrel', 'Use tabs']);
  });

  test('a note that is edited while the model thinks stays as edited', async () => {
    const memory = newMemory();
    const note = await memory.project.add(learned('Use yarn'));
    await tidy(memory, ['pnpm'], 8000, async () => {
      await memory.project.replace(note, own('Use bun'));
      return answering({ delete: [1] })();
    });
    expect(await textsOf(memory)).toEqual(['Use bun']);
  });

  test('an answer that was cut off changes nothing', async () => {
    const memory = newMemory();
    await memory.project.add(learned('Use yarn'));
    expect(await run(memory, { delete: [1] }, false)).toBe(false);
    expect(await textsOf(memory)).toEqual(['Use yarn']);
  });
});
