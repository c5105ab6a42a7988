// How much memory a flood of output adds to a headless run, as its peak resident size.
// On Linux, after a build: npx node test/bench/shell-output.js
import { readFileSync } from 'node:fs';
import { calls, World } from '../support/world.ts';

const FLOOD = 'head -c 700000000';
const COMMANDS = {
  nothing: 'true',
  'one line': `${FLOOD} /dev/zero | tr '\\0' z`,
  'short lines': `yes 'a line of a build log' | ${FLOOD}`,
  'colour and Japanese': `yes $'\\e[32m日本語\\e[0m done\\r' | ${FLOOD}`,
  'progress bar': `yes ' 45% [=====>     ]' | tr '\\n' '\\r' | ${FLOOD}`,
};

for (const [name, command] of Object.entries(COMMANDS)) {
  let peakMb;
  const measure = () => {
    const status = readFileSync(`/proc/${coppice.child.pid}/status`, 'utf8');
    peakMb = Number(/VmHWM:\s*(\d+)/.exec(status)[1]) / 1024;
    return { text: 'Done.' };
  };
  const script = (_, index) => (index === 0 ? calls('bash', { command, timeout: 600 }) : measure());
  const world = await World.create({ script });
  const startedAt = Date.now();
  const coppice = world.start(['-p', 'Go', '--permission', 'auto']);
  coppice.child.stdin.end();
  const { status, stderr } = await coppice.ended;
  if (status !== 0) throw new Error(stderr);
  console.log(`${name}: peak ${peakMb.toFixed(0)} MB, ${(Date.now() - startedAt) / 1000} s`);
  await world.close();
}
