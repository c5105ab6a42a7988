import { expect, test } from 'vitest';
import { firstError } from '../../renderer/checks/first-error';

// The line that should be found begins with an arrow.
test.each([
  ['tsc', '> tsc --noEmitOnError', "→a.ts(1,7): error TS2322: Type 'string' is no number."],
  [
    'Node',
    'node:assert:95',
    '  throw new AssertionError(obj);',
    '→AssertionError [ERR_X]: -1 == 5',
  ],
  ['Vitest', ' ✓ shows Error: for a wrong key', '→   × adds 3ms', ' FAIL  sum.test.ts > adds'],
  ['TAP', '# Subtest: prints ERROR', 'ok 1 - prints ERROR', '→not ok 2 - adds'],
  ['Python', 'Traceback (most recent call last):', '    raise KeyError(x)', "→KeyError: 'x'"],
  ['pytest', 'a.py::test_ERROR PASSED', '→a.py::test_sum FAILED'],
  ['Cargo', 'warning: unused: `std::error::Error`', '3 | use error: x', '→error[E0308]: mismatch'],
  ['gcc', 'a.c:1:2: warning: unused', "→a.c:3:5: error: expected ';'", 'make: *** [a] Error 1'],
  ['Go', '# shop', '→./main.go:5:2: undefined: x'],
  ['ESLint', '  1:1  warning  No console', '→  2:7  error  Unused', '✖ 2 problems'],
  ['a shell', 'Building', '→bash: line 1: pnpm: command not found'],
  ['a program that names no error', 'Found 0 errors in src/errors.ts', '0 failed'],
])('the first error of %s', (_name, ...lines) => {
  const printed = lines.map((line) => line.replace('→', ''));
  expect(firstError(printed)).toBe(lines.findIndex((line) => line.startsWith('→')));
});
