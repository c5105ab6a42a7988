// `npm test`: sets up whatever is missing, then runs every test.
import { ensureBrowser } from './browser.js';
import { ensureBuild, ensureDependencies, say, tool, wayToRegistry } from './setup.js';

ensureDependencies();
ensureBuild();
const LONG_RUNS = {
  '--kills': ['test/sessions/kills', { COPPICE_TEST_KILLS: '500' }],
  '--soak': ['test/context/soak', { COPPICE_TEST_TURNS: '10000' }],
  '--package': ['test/shipping/package', { COPPICE_TEST_SHIPPING: '1' }],
  '--install': [
    'test/shipping/install',
    {
      COPPICE_TEST_SHIPPING: '1',
      // Inside npm's scripts, `node` is the project's own. This is the one that started npm.
      COPPICE_TEST_NODE: process.env.npm_node_execpath,
      COPPICE_TEST_NPM: wayToRegistry(),
    },
  ],
};
if (process.argv[2] in LONG_RUNS) {
  const [test, variables] = LONG_RUNS[process.argv[2]];
  const env = { ...process.env, ...variables };
  process.exit(tool(['vitest', 'run', test], { stdio: 'inherit', env }) ? 0 : 1);
}

const browser = await ensureBrowser();
say(`The window is tested in ${browser}.`);

const options = { stdio: 'inherit', env: { ...process.env, COPPICE_TEST_BROWSER: browser } };
const passed = [tool(['vitest', 'run'], options), tool(['playwright', 'test'], options)];
process.exit(passed.every(Boolean) ? 0 : 1);
