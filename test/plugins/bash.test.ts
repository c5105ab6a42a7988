import { chmodSync, existsSync, readdirSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runProcess } from '../../main/platform/processes/run';
import { OutputReader } from '../../main/platform/processes/output-reader';
import { CodeStripper, LineSettler } from '../../main/core/text/plain-text';
import { toolbox } from './tools';

const bash = (command, scope) => toolbox({}, scope).run('bash', { command });

test('nothing can ask a person: not stdin, the terminal, an editor or a password window', async () => {
  const box = toolbox({ person: '#!/bin/sh\ntouch "$HOME/asked"\n' });
  const person = box.path('person');
  chmodSync(person, 0o755);
  const names = 'EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_ASKPASS SSH_ASKPASS PAGER';
  const environment = Object.fromEntries(names.split(' ').map((name) => [name, person]));
  const command = `
    cat; read -r line < /dev/tty || echo no-terminal
    git init -q; git config user.name A; git config user.email a@example.com
    git config core.askPass '${person}'; git config sequence.editor '${person}'
    git commit -q --allow-empty; git commit -q --allow-empty -m One; git rebase -q -i --root
    printf 'protocol=https\\nhost=example.invalid\\n' | git credential fill; $EDITOR; $PAGER`;
  const result = await bash(command, { environment: { ...environment, HOME: box.path('.') } });
  expect(result).toMatch(/no-terminal.*empty commit message.*terminal prompts disabled/s);
  expect(existsSync(box.path('asked'))).toBe(false);
});

test('both streams arrive in order, also when they are opened by name', async () => {
  expect(await bash('echo 1; echo 2 >&2; echo 3 > /dev/stderr; echo 4 | tee /dev/stdout')).toBe(
    '1\n2\n3\n4\n4',
  );
});

test('a character or a code that is cut in two is still understood', async () => {
  const command = String.raw`printf '\346\227'; sleep 0.1; printf '\245\033[3'; sleep 0.1; printf '1mx'`;
  expect(await bash(command)).toBe('日x');
});

test('terminal output gives the same text wherever it is cut', () => {
  const output =
    '\x1b[1;31mred\x1b(B\x1b[m\r\n\x1b]0;title\x07\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\\n' +
    '10%\r50%\r\x1b[K100%\r\n\x1b[?25l_\bb\x07old\x1b7\nlast\r';
  const cuts = fc.uniqueArray(fc.nat(output.length), { maxLength: 40 });
  const property = fc.property(cuts, (places) => {
    const [stripper, settler] = [new CodeStripper(), new LineSettler()];
    const ends = [...places.sort((a, b) => a - b), output.length];
    const chunks = ends.map((end, index) => output.slice(ends[index - 1] ?? 0, end));
    const text = chunks.map((chunk) => settler.push(stripper.push(chunk))).join('');
    expect(text + settler.end()).toBe('red\nlink\n100%\nbold\nlast');
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test('a flood keeps its start and end, and is bounded on disk', async () => {
  const old = Array.from({ length: 5 }, (_, index) => `outputs/00000000000${index}.txt`);
  const box = toolbox(Object.fromEntries(old.map((path) => [path, ''])));
  for (const [index, path] of old.entries()) {
    truncateSync(box.path(path), 100 * 2 ** 20);
    utimesSync(box.path(path), index + 1, index + 1);
  }
  const result = await box.run('bash', {
    command: 'echo FIRST; yes | head -c 110000000; echo LAST',
  });
  expect(result).toMatch(/^FIRST\n.*The first 100 MB are in .*LAST$/s);
  expect(result.length).toBeLessThan(30_000);
  const sizes = readdirSync(box.path('outputs')).map(
    (name) => statSync(box.path(`outputs/${name}`)).size,
  );
  expect([sizes, existsSync(box.path(old[0]))]).toEqual([Array(5).fill(100 * 2 ** 20), false]);
});

test('many small pieces that wait for a slow reader when the command exits all arrive', async () => {
  const stream = new PassThrough();
  let text = '';
  const onOutput = (piece) => new Promise((done) => setTimeout(() => done((text += piece)), 110));
  const reader = new OutputReader([['stdout', Object.assign(stream, { unref() {} })]], onOutput);
  for (const piece of 'abcdefghijklmn') stream.push(piece);
  stream.end();
  await reader.drain();
  expect(text).toBe('abcdefghijklmn');
});

test('a slow reader gets all the output', async () => {
  let text = '';
  const onOutput = (piece) => new Promise((done) => setTimeout(() => done((text += piece)), 300));
  await toolbox().context.processes.shell('seq 30000', { onOutput });
  expect(text.split('\n')).toHaveLength(30_001);
});

test("the sandbox's note is passed on", async () => {
  const confine = async (command) => ({
    ...(await runProcess(command, command)),
    blocked: 'Blocked.',
  });
  expect(await bash('echo no; exit 1', { confine })).toBe('no\n[Exit status 1.]\nBlocked.');
});

test('shell.path chooses the shell, and a wrong one is explained', async () => {
  const box = toolbox({ shell: '#!/bin/sh\necho chosen\n' });
  chmodSync(box.path('shell'), 0o755);
  expect(await bash('true', { shellPath: box.path('shell') })).toBe('chosen');
  for (const shellPath of [box.path('missing'), box.path('.'), 'bash']) {
    expect(await bash('true', { shellPath })).toContain('shell.path must be the full path');
  }
});

test('a command that cannot be started is explained', async () => {
  expect(await bash('echo \0')).toContain('NUL');
  expect(await bash(`echo ${'x'.repeat(3_000_000)}`)).toContain('too long');
});
