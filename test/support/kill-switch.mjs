// Loaded into the command line. Counts the moments at which it changes something, and dies at one.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { moment, delayMs, alone, countFile } = JSON.parse(process.env.COPPICE_TEST_KILL);
delete process.env.NODE_OPTIONS;
const WRITING_GIT =
  /^(add|branch|checkout(-index)?|commit|fetch|merge|read-tree|reset|submodule|update-(index|ref))$/;
let count = 0;

function descendants(pid) {
  try {
    const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8');
    return (children.match(/\d+/g) ?? []).flatMap((child) => [child, ...descendants(child)]);
  } catch {
    return [];
  }
}

function die() {
  for (const pid of [...(alone ? [] : descendants(process.pid)), process.pid]) {
    try {
      process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It has just ended.
    }
  }
}

function countCalls(module, name, counts, onMoment) {
  const original = module[name];
  module[name] = Object.defineProperties((...args) => {
    if (counts(...args) && count++ === moment) onMoment();
    return original(...args);
  }, Object.getOwnPropertyDescriptors(original));
}

for (const name of ['rename', 'rm', 'link', 'unlink', 'symlink', 'copyFile'])
  countCalls(fs.promises, name, () => true, die);
countCalls(
  childProcess,
  'execFile',
  (_program, args) => args.some((word) => WRITING_GIT.test(word)),
  () => setTimeout(die, delayMs),
);
syncBuiltinESMExports();
process.on('exit', () => fs.writeFileSync(countFile, String(count)));
