// `npm run check`: format, lint, types, layers and dead code. All run, so that all faults show.
import { ensureDependencies, fail, say, tool } from './setup.js';

const CHECKS = [
  'prettier --check --log-level warn .',
  'eslint --max-warnings 0 .',
  'tsc',
  'svelte-check --workspace renderer --tsconfig ./tsconfig.json --fail-on-warnings',
  'depcruise main preload renderer',
  'knip',
];

ensureDependencies();
const failed = CHECKS.filter((command) => {
  say(`> ${command}`);
  return !tool(command.split(' '));
});
if (failed.length > 0) fail(`Failed: ${failed.map((command) => command.split(' ')[0]).join(', ')}`);
