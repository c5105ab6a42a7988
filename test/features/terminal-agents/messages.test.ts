import headless from '@xterm/headless';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Emitter } from '../../../main/core/emitter';
import { Program } from '../../../main/features/terminal-agents/program';

const MESSAGE = 'Mend the\nfailing test';
const PASTES = '\x1b[?2004h';
const FIELD = `${PASTES}\x1b[?25l┃ Ask anything\n`;
const echoes = (keys) => keys.replace(/.\[20[01]~/g, '').replaceAll('\r', '\n');
const ignores = () => '';

/** A program that pauses at each of these screens, and then answers keys with `react`. */
async function pausedAt(screens, react = echoes) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const screen = new headless.Terminal({ cols: 40, rows: 10, allowProposedApi: true });
  const [drawn, exited, typed] = [new Emitter(), new Emitter(), []];
  const print = (text) => screen.write(text.replaceAll('\n', '\r\n'), () => drawn.emit());
  const type = (keys) => typed.push(keys) && print(react(keys));
  const listener = { entered() {}, stirred() {}, changed() {} };
  const program = new Program({ screen, drawn, exited, type }, listener);
  const rest = () => vi.advanceTimersByTimeAsync(40_000);
  for (const text of screens) {
    print(text);
    await rest();
  }
  async function give() {
    typed.length = 0;
    await Promise.all([program.give(MESSAGE, () => {}), rest()]);
    expect(program.withholds).toBe(!typed.includes('\r'));
    return ['untouched', 'pasted', 'entered'][typed.length];
  }
  return { program, print, rest, give };
}

test.each([
  ['its prompt', ['In [1]> ', '\nShall I go on?\nIn [2]> '], echoes, 'entered'],
  ['its own field', [FIELD], echoes, 'entered'],
  ['a field that folds it', [FIELD], () => '[Pasted text #1 +2 lines]', 'entered'],
  ['a prompt that repeats it', [`${PASTES}> ${MESSAGE}\n> `], echoes, 'entered'],
  ['a question', ['> ', '\nRun rm -r build? (Enter = go) '], echoes, 'untouched'],
  ['another prompt', ['agent> ', '\napprove> '], echoes, 'untouched'],
  ['a question on the line above', ['> ', '\nPress Enter to push\n'], echoes, 'untouched'],
  ['a question as it starts', ['Trust this folder? '], echoes, 'untouched'],
  ['a question in a line editor', [`${PASTES}> `, '\n¿Continuar? '], echoes, 'untouched'],
  ['a screen that is yet to be drawn', [PASTES], ignores, 'untouched'],
  ['a half-written line', ['> ', 'and also'], echoes, 'untouched'],
  ['a menu that takes letters for keys', ['> ', '\x1b[?25l\n> Run\n  Skip'], ignores, 'untouched'],
  ['a menu over its field', [`${FIELD}${MESSAGE}\n`, '» Run it\n  Skip'], ignores, 'pasted'],
])('a message at %s', async (_name, screens, react, outcome) => {
  expect(await (await pausedAt(screens, react)).give()).toBe(outcome);
});

test('a withheld message is due again when the screen changes, and the user can vouch for a prompt', async () => {
  const { program, print, rest, give } = await pausedAt(['Installing\n']);
  expect(await give()).toBe('untouched');
  print('> ');
  await rest();
  expect([program.withholds, await give()]).toEqual([false, 'entered']);

  print('What now? ');
  expect(await rest().then(give)).toBe('untouched');
  program.settle(true);
  expect(await give()).toBe('entered');
  print('What now? ');
  expect(await rest().then(give)).toBe('entered');
});

test('a paste that shows in an unknown form is neither entered nor doubled', async () => {
  const { give } = await pausedAt([FIELD], () => '(attachment)');
  expect([await give(), await give()]).toEqual(['pasted', 'untouched']);
});
