// `npm run test:toolchains [-- NAME…]`: test/toolchains, with the tools that a machine seldom has.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ensureBuild, ensureDependencies, fail, npm, root, run } from './setup.js';

const CACHE = join(root, '.cache', 'toolchains');
const FROM_NPM = ['pnpm@10', 'yarn@1', 'bun@1'];
const FROM_PYPI = ['uv', 'poetry'];
const [NODE_TOOLS, PYTHON_TOOLS] = [join(CACHE, 'node_modules/.bin'), join(CACHE, 'python/bin')];

function ensureTools() {
  const quietly = ['--no-audit', '--no-fund', '--loglevel=error'];
  const hasNode =
    existsSync(join(NODE_TOOLS, 'bun')) ||
    npm(['install', '--prefix', CACHE, ...quietly, ...FROM_NPM]);
  const hasPython =
    existsSync(join(PYTHON_TOOLS, 'poetry')) ||
    (run('python3', ['-m', 'venv', join(CACHE, 'python')]) &&
      run(join(PYTHON_TOOLS, 'pip'), ['install', '--quiet', ...FROM_PYPI]));
  if (!hasNode || !hasPython) fail('The package managers could not be installed.');
}

ensureDependencies();
ensureBuild();
ensureTools();
// This project's own vite, tsc and node would stand in for what a worktree lacks.
const machine = process.env.PATH.split(delimiter).filter((each) => !each.includes('node_modules'));
const env = { ...process.env, PATH: [NODE_TOOLS, ...machine, PYTHON_TOOLS].join(delimiter) };
const args = ['test/toolchains/run.ts', ...process.argv.slice(2)];
process.exit(run(process.execPath, args, { env, stdio: 'inherit' }) ? 0 : 1);
