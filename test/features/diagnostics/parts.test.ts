import { expect, onTestFinished, test, vi } from 'vitest';
import { causedBy } from '../../../main/features/diagnostics/caused';
import { IDLE_MS, MOST_RUNNING, Pool } from '../../../main/features/diagnostics/pool';
import { Progress } from '../../../main/features/diagnostics/progress';
import { findingsIn } from '../../../main/features/diagnostics/protocol';

const never = new AbortController().signal;

function withFakeTime() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

/** Each line is `source` or `source!message`, and lines are parted by `|`. */
function newErrorLines(before, after) {
  const [old, now] = [before, after].map((text) => text.split('|').map((line) => line.split('!')));
  const textOf = (lines) => lines.map(([source]) => source).join('\n');
  const errorsOf = (lines) =>
    lines.flatMap(([, message], at) =>
      message ? { line: at + 1, severity: 'error', message } : [],
    );
  const edit = { path: 'a', before: textOf(old), after: textOf(now) };
  const caused = causedBy(edit, new Map([['a', errorsOf(old)]]), new Map([['a', errorsOf(now)]]));
  return (caused.get('a') ?? []).map(({ line }) => line);
}

test.each([
  ['one that moved down', 'a|x!E', 'a|b|c|x!E', []],
  ['its twin above it', 'a|x!E', 'x!E|a|x!E', [1]],
  ['its twin below it', 'x!E|a', 'x!E|a|x!E', [3]],
  ['the same words for another line, between two changes', 'a|x!E|b', 'y!E|x!E|c', [1]],
  ['a block that was moved and indented', 'x!E|a|b', 'a|b|  x!E', []],
  ['one whose line was reworded', 'a|x!E', 'a|y!E', []],
  ['one that names a line that moved', 'a|x!See line 1', 'b|a|x!See line 2', []],
  ['another on the same line', 'x!E', 'x!F', [1]],
])('new among the errors, given %s', (_name, before, after, lines) => {
  expect(newErrorLines(before, after)).toEqual(lines);
});

test('of what a server reports, hints and malformed entries are left out, and the rest is bounded', () => {
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } };
  const odd = [
    null,
    { message: 'no range' },
    { range, message: 1 },
    { range, message: '', severity: 4 },
  ];
  expect(findingsIn([...odd, { range, message: 'x'.repeat(5000) }])).toMatchObject([
    { line: 1, endColumn: 2, severity: 'error', message: 'x'.repeat(1000) },
  ]);
  const flood = Array(900).fill({ range, message: 'w', severity: 2 });
  const kept = findingsIn([...flood, { range, message: 'e' }]);
  expect([kept.length, kept[0].message, findingsIn('none')]).toEqual([500, 'e', []]);
});

test('the longest unused server makes room, one in use never does, and idle ones end', async () => {
  withFakeTime();
  const [pool, slots, ended] = [new Pool(), [], []];
  const admit = async (index) => {
    const end = () => {
      ended.push(index);
      slots[index].leave();
    };
    slots[index] = await pool.admit(end, never);
  };
  for (let index = 0; index < MOST_RUNNING; index++) await admit(index);
  const waiting = admit(MOST_RUNNING);
  await vi.advanceTimersByTimeAsync(IDLE_MS * 2);
  expect([slots.length, ended]).toEqual([MOST_RUNNING, []]);
  for (const index of [3, 1, 2]) slots[index].release();
  await waiting;
  expect(ended).toEqual([3]);
  slots[2].use();
  await vi.advanceTimersByTimeAsync(IDLE_MS);
  expect(ended).toEqual([3, 1]);
});

test('a server is waited for while it owes a report or works, and less once it is known to be terse', async () => {
  withFakeTime();
  const progress = new Progress({ waitSeconds: 5 });
  const msUntilCalm = async (later = () => {}) => {
    const start = performance.now();
    progress.told('a');
    const calm = progress.untilCalm(never).then(() => performance.now() - start);
    setTimeout(later, 700);
    await vi.runAllTimersAsync();
    return calm;
  };
  expect(await msUntilCalm(() => progress.reported('a'))).toBe(900);
  const work = () => {
    progress.reported('a');

    progress.onWork('work', 'begin');
    setTimeout(() => progress.onWork('work', 'end'), 9000);
  };
  expect(await msUntilCalm(work)).toBe(9900);
  expect([await msUntilCalm(), await msUntilCalm(), progress.isSilentOn('a')]).toEqual([
    5000,
    1000,
    true,
  ]);
  progress.reported('a');
  expect(await msUntilCalm()).toBe(5000);
});
