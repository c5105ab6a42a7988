import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isInside } from '../../../main/platform/files/real-path';
import { hasDisplay } from '../../../main/hosts/cli/electron-binary';
import {
  bashCandidates,
  interactiveShell,
  missingBashMessage,
  unpackedPath,
} from '../../../main/platform/processes/platform';

test("Windows gets Git's bash, never WSL's", () => {
  const environment = { Path: 'C:\\Windows\\System32;D:\\Git\\cmd', ProgramFiles: 'C:\\Programs' };
  expect(bashCandidates(environment, 'win32')).toEqual([
    'D:\\Git\\bin\\bash.exe',
    'C:\\Programs\\Git\\bin\\bash.exe',
  ]);
});

test('Git Bash is found however Git is on the path, and its absence is explained', () => {
  const environment = { PATH: 'E:\\PortableGit\\usr\\bin;git\\cmd', PROGRAMFILES: 'C:\\Programs' };
  expect(bashCandidates(environment, 'win32')).toEqual([
    'E:\\PortableGit\\bin\\bash.exe',
    'C:\\Programs\\Git\\bin\\bash.exe',
  ]);
  expect(String(missingBashMessage('win32'))).toMatch(/Git for Windows.*shell\.path/);
});

test('a bash that came with the project is never taken', () => {
  expect(bashCandidates({ PATH: '.:bin::/usr/bin' }, 'linux')).toEqual([
    '/usr/bin/bash',
    '/bin/bash',
  ]);
});

test('shells, displays and paths differ by system', () => {
  expect(interactiveShell({ SHELL: '/bin/zsh' }, 'darwin')).toEqual({
    program: '/bin/zsh',
    args: ['-l'],
  });
  expect([hasDisplay({}, 'linux'), hasDisplay({}, 'darwin')]).toEqual([false, true]);
  expect([
    isInside('C:\\a', 'c:\\A\\b', 'win32'),
    isInside('C:\\a', 'D:\\a', 'win32'),
    isInside('/a', '/ab', 'linux'),
  ]).toEqual([true, false, false]);
  expect(unpackedPath('/x/app.asar/rg')).toBe('/x/app.asar.unpacked/rg');
});

test('a path is inside a folder exactly if the way there does not go up', () => {
  const path = fc
    .array(fc.constantFrom('a', 'ab', '.a', '..a', '.', '..', ''), { maxLength: 4 })
    .map((names) => `/${names.join('/')}`);
  fc.assert(
    fc.property(path, path, (folder, inner) => {
      expect(isInside(folder, inner, 'linux')).toBe(
        posix.relative(folder, inner).split('/')[0] !== '..',
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});
