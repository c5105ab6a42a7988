// The way that Windows takes, with this system's bash. `npm run test:windows` has Git Bash's own.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromGitBash } from '../../../main/platform/files/real-path';
import { withCommandLine } from '../../../main/platform/processes/command-line';
import { END_AT_END_OF_INPUT } from '../../../main/platform/processes/tree-script';

const survivesGitBash = (argument) => argument.length < 8000 && !argument.includes('\\\\');

function asOnWindows(command) {
  return withCommandLine(command, 'win32', async (args, variables) => {
    expect(args.every(survivesGitBash)).toBe(true);
    const file = variables.COPPICE_COMMAND_FILE;
    const env = { ...process.env, ...variables };
    const { stdout, status } = spawnSync('bash', args, { env, input: 'typed', encoding: 'utf8' });
    return { stdout, status, file, left: readFileSync(file, 'utf8') };
  });
}

test('any text reaches bash as it is', async () => {
  const piece = fc.constantFrom(...'\\\\"$`\n\t %*é日', 'x'.repeat(9000));
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: piece }), async (text) => {
      expect((await asOnWindows(`printf %s '${text}'`)).stdout).toBe(text);
    }),
    { numRuns: 40 },
  );
});

test('a command has its input, its status and no more variables, and leaves no file', async () => {
  const { file, ...rest } = await asOnWindows('cat >&2; echo " $# ${!COPPICE_COMMAND*}"; exit 3');
  expect(rest).toEqual({ stdout: 'typed 0 \n', status: 3, left: '' });
  expect(existsSync(file)).toBe(false);
});

test('a command that cannot be read, or is cut short by a NUL, does not pass for run', async () => {
  const withoutFile = withCommandLine('true', 'win32', async (args) =>
    execFileSync('bash', args, { stdio: 'pipe' }),
  );
  await expect(withoutFile).rejects.toThrow('could not be read');
  await expect(asOnWindows('echo a\0b')).rejects.toThrow('NUL');
});

test('the script that ends processes survives as an argument of Git Bash', () => {
  expect(survivesGitBash(END_AT_END_OF_INPUT)).toBe(true);
});

test.each([
  ['/c/Users/ada/a.txt', 'C:/Users/ada/a.txt'],
  ['/D', 'D:/'],
  ['/tmp/a.txt', `${tmpdir()}/a.txt`],
  ['/code/a.txt', '/code/a.txt'],
  ['/tmpl/a.txt', '/tmpl/a.txt'],
  ['c/a.txt', 'c/a.txt'],
  ['//c/share', '//c/share'],
])("Git Bash's %s is %s", (path, native) => {
  expect(fromGitBash(path)).toBe(native);
});
