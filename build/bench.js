// `npm run bench [-- WORDS]`: the benchmarks, or those whose files have these words in their names.
import { ensureBrowser } from './browser.js';
import { ensureBuild, ensureDependencies, tool, wayToRegistry } from './setup.js';

ensureDependencies();
ensureBuild();
const env = {
  ...process.env,
  COPPICE_TEST_BROWSER: await ensureBrowser(),
  COPPICE_TEST_NPM: wayToRegistry(),
};
const command = ['vitest', 'run', '--config', 'test/bench/vitest.config.ts'];
process.exit(tool([...command, ...process.argv.slice(2)], { stdio: 'inherit', env }) ? 0 : 1);
