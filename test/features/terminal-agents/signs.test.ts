import headless from '@xterm/headless';
import { expect, onTestFinished, test, vi } from 'vitest';
import { asPaste, holdsKeys, TypedLine } from '../../../main/features/terminal-agents/keys';
import { Pace } from '../../../main/features/terminal-agents/pace';
import { SignReader } from '../../../main/features/terminal-agents/signs';

const title = (text) => `\x1b]0;${text}\x07`;

async function signsOf(output) {
  const screen = new headless.Terminal({ cols: 60, rows: 20, allowProposedApi: true });
  let bells = 0;
  const reader = new SignReader(screen, () => bells++);
  await new Promise((resolve) => screen.write(output.replaceAll('\n', '\r\n'), resolve));
  return { ...reader.read(), bells };
}

test.each([
  ['Apply? [y/N] ', { isAsking: true }],
  ['Add file? (Y)es/(N)o/(A)ll [Yes]: ', { isAsking: true }],
  ['Do you want to proceed?\n❯ 1. Yes\n  2. No, and say why\n', { isAsking: true }],
  [title('✋ Action Required'), { isAsking: true, bells: 0 }],
  ['Apply? [y/N] y\nDone. Do you want me to go on?\n> ', { isAsking: false, lacksPrompt: false }],
  ['> yes\nNo problem.\n> ', { isAsking: false }],
  [title('✳ Working directory permission bug'), { isAsking: false, isBusy: false }],
  [title('Running the tests twice'), { isBusy: false }],
  [title('⠂ Fix the sum'), { isBusy: true }],
  [title('✦ Working…'), { isBusy: true }],
  ['\x1b]9;4;3\x07', { isBusy: true, bells: 0 }],
  ['\x1b]9;4;3\x07\x1b]9;4;0\x07', { isBusy: false }],
  ['\x07\x1b]9;Done\x07\x1b]777;notify;Agent;Done\x07', { bells: 3 }],
  ['Thinking\n', { lacksPrompt: true }],
  ['\x1b[?25l│ > │\n', { lacksPrompt: false }],
])('the signs in %j', async (output, signs) => {
  expect(await signsOf(output)).toMatchObject(signs);
});

function paced() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const signs = { text: '> ', isBusy: false, isAsking: false, lacksPrompt: false };
  const heard = [];
  const listener = Object.fromEntries(
    ['paused', 'stirred', 'rang'].map((name) => [name, () => heard.push(name)]),
  );
  const pace = new Pace(() => ({ ...signs }), listener);
  function after(ms, changes = {}) {
    vi.advanceTimersByTime(ms);
    Object.assign(signs, changes);
    pace.look();
    return heard.splice(0).join();
  }
  return { pace, after };
}

test('a pause is a screen that stands still, for longer without a prompt or with a sign of work', () => {
  const { pace, after } = paced();
  expect([after(2000, { text: 'a' }), after(2000), after(600)]).toEqual(['', '', 'paused']);
  pace.work();
  expect([after(0, { text: 'b', lacksPrompt: true }), after(29_000), after(1000)]).toEqual([
    '',
    '',
    'paused',
  ]);
  expect([after(0, { isBusy: true }), after(200_000, { isBusy: false }), after(400)]).toEqual([
    'stirred',
    '',
    'paused',
  ]);
});

test('typing, its beeps and one redraw are no work, but a screen that keeps moving is', () => {
  const { pace, after } = paced();
  expect(after(2500)).toBe('paused');
  for (const text of 'abcdefgh') {
    pace.touch();
    pace.ring();
    expect(after(300, { text })).toBe('');
  }
  expect([
    after(5000, { text: 'w' }),
    after(5000, { text: 'x' }),
    after(600, { text: 'y' }),
    after(600, { text: 'z' }),
  ]).toEqual(['', '', '', 'stirred']);
  pace.ring();
  expect(after(400)).toBe('rang,paused');
});

test('a clock that ticked before there was work is none, but a timer of the work is', () => {
  const { pace, after } = paced();
  let seconds = 50;
  const ticks = (count, screen) =>
    Array.from({ length: count }, () => {
      const up = ++seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
      return after(1000, { text: `${screen(seconds)}\nup ${up}` });
    }).join('');
  const [idle, timed] = [() => '> ', (time) => `Working (${time}s)\n> `];
  expect(ticks(20, idle)).toBe('paused');
  pace.work();
  expect([ticks(100, timed), ticks(5, idle), ticks(100, idle)]).toEqual(['', 'paused', '']);

  const late = (time) => `Idle for ${time}s\n> `;
  pace.work();
  expect([ticks(290, late), ticks(20, late), ticks(20, late)]).toEqual(['', 'paused', '']);
});

test("a line follows its keys, and a terminal's own reports are none", () => {
  const line = new TypedLine();
  expect(line.add('no\x15fix\x1b[Ix\x7f \x1b[200~a\rb\x1b[201~\x1b\r')).toBeUndefined();
  expect(line.add('\x1b[1;1R!\r')).toEqual({ line: 'fix a\nb!', enterAt: 7 });
  expect(['\x1b[I', '\x1b[?1;2c', '\x1b]11;rgb:0/0/0\x1b\\', '\x1b', 'y'].map(holdsKeys)).toEqual([
    false,
    false,
    false,
    true,
    true,
  ]);
  expect(asPaste('a\r\n\x1b[201~\x03b', true)).toBe('\x1b[200~a\r[201~b\x1b[201~');
});
