// `tap.mjs FOLDER PROGRAM…` runs the program, and writes the lines of both directions to a file there.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const [folder, program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
for (const [input, output] of [
  [process.stdin, child.stdin],
  [child.stdout, process.stdout],
]) {
  createInterface({ input }).on('line', (line) => {
    appendFileSync(join(folder, String(process.pid)), `${line}\n`);
    output.write(`${line}\n`);
  });
}
process.stdin.on('end', () => child.stdin.end());
process.on('SIGTERM', () => child.kill());
child.on('close', (status) => process.exit(status ?? 1));
