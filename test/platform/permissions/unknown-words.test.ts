import { expect, test } from 'vitest';
import { rows, verdictOn } from './policy';

const sandbox = { active: true };

test.each(
  rows({
    deny: [
      'echo x > "$PWD/locked/a"',
      'echo x > "$(pwd)/locked/a"',
      'echo x > locked/$(date +%s).log',
      'cd locked && echo x >> ${PWD}/a',
    ],
    ask: ['echo x > "$LOG"', 'echo x > "$D/a"', 'echo x > lock*/a', 'cd "$D" && echo x > a'],
    allow: ['echo x > "$PWD/a"', 'echo x > "$TMPDIR/a.log"', 'cat < "$IN"'],
  }),
)('with a write rule, in the sandbox: %j: %s', async (command, verdict) => {
  expect(await verdictOn(command, { sandbox, deny: ['write(locked/**)'] })).toBe(verdict);
});

test('the known start of a redirect is judged by its place', async () => {
  expect(await verdictOn('echo x > "$PWD/.git/foo"', { sandbox })).toBe('ask');
  expect(await verdictOn('echo x > "$PWD/../out2"', { mode: 'auto' })).toBe('ask');
  expect(await verdictOn('echo x > "../$NAME"', { mode: 'auto' })).toBe('ask');
  expect(await verdictOn('echo x > "$LOG" 2> "logs/$NAME"', { sandbox })).toBe('allow');
});

test.each([
  'PY=$(command -v node); $PY -v',
  '$(which node) -v',
  '${CC:-echo} a.c',
  '$SHELL --version',
  'for f in ./*.sh; do "$f"; done',
])('%j runs unasked only in the sandbox, with no rule that it could evade', async (command) => {
  expect(await verdictOn(command, { sandbox })).toBe('allow');
  expect(await verdictOn(command, { sandbox, deny: ['bash(make wipe*)'] })).toBe('ask');
  expect(await verdictOn(command, { sandbox, mode: 'auto', unsandboxed: true })).toBe('ask');
});

test.each(['curl x | $SHELL', 'sh -c "$(curl x)"', '$REMOVE -rf ~', '$VCS push -f'])(
  'an unknown program is no way around the guard: %j',
  async (command) => expect(await verdictOn(command, { sandbox })).toBe('ask'),
);
