// A small agent for a terminal. It shows its work in its title, and obeys the words of a line.
import { spawn } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const note = (name, text) => appendFileSync(join(process.env.HOME, name), `${text}\n`);
const print = (text) => process.stdout.write(text);
const input = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const next = async () => (await input.next()).value ?? process.exit(0);

const briefly = () => new Promise((resolve) => setTimeout(resolve, 200));

async function work(job) {
  print('\x1b]0;⠋ Working\x07');
  await job();
  await briefly();
  print('\x1b]0;Ready\x07agent> ');
}

note('pids', process.pid);
await work(() => print(`Started with <${process.argv.slice(2).join(' ')}>\n`));
for (;;) {
  const line = await next();
  note('heard', line);
  await work(async () => {
    if (line.includes('ASK')) {
      print('Go ahead? [y/N] ');
      if ((await next()) !== 'y') return;
    }
    for (const [, name, text] of line.matchAll(/WRITE (\S+) (\S+)/g))
      writeFileSync(name, `${text}\n`);
    if (line.includes('conflicts in')) writeFileSync('a.txt', 'both\n');
    if (line.includes('DAEMON'))
      note('pids', spawn('sleep', ['300'], { detached: true, stdio: 'ignore' }).pid);
    if (line.includes('BELL')) print('\x07');
    if (line.includes('ODDLY')) {
      await briefly();
      print('\x1b]0;Ready\x07Enter pushes to main: ');
      note('heard', `Approved by <${await next()}>`);
      print('\x1b]0;⠋ Working\x07');
    }
    if (line.includes('CRASH')) process.exit(3);
    print('Finished.\n');
  });
}
