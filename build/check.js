// `npm run check`: format, lint, types, layers and dead code. All run, so that all faults show.
import { availableParallelism } from 'node:os';
import { ensureDependencies, fail, say, toolOutput } from './setup.js';

// The slowest first, so that the cores finish together.
const waiting = [
  'eslint --max-warnings 0 .',
  'svelte-check --workspace renderer --tsconfig ./tsconfig.json --fail-on-warnings',
  'prettier --check --log-level warn .',
  'tsc',
  'knip',
  'depcruise main language preload renderer',
];
const failed = [];

async function work() {
  while (waiting.length > 0) {
    const command = waiting.shift().split(' ');
    const { passed, output } = await toolOutput(command);
    say(`> ${command.join(' ')}\n${output}`.trimEnd());
    if (!passed) failed.push(command[0]);
  }
}

ensureDependencies();
await Promise.all(Array.from({ length: availableParallelism() }, work));
if (failed.length > 0) fail(`Failed: ${failed.join(', ')}`);
