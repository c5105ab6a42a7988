// `npm test`: sets up whatever is missing, then runs every test. A flag names a run of another kind.
import { ensureBrowser } from './browser.js';
import { electronFolder, ensurePackedApp } from './electron.js';
import { ensureBuild, ensureDependencies, fail, say, tool, wayToRegistry } from './setup.js';

const [kind = '--all', ...rest] = process.argv.slice(2);

const runner =
  (...command) =>
  (args, variables) =>
    tool([...command, ...args, ...rest], {
      stdio: 'inherit',
      env: { ...process.env, ...variables },
    });
const vitest = runner('vitest', 'run');
const playwright = runner('playwright', 'test');
const browser = async () => ({ COPPICE_TEST_BROWSER: await ensureBrowser() });
const packedApp = () => ({ COPPICE_TEST_APP: ensurePackedApp() });

/** Each gives a list of whether its parts passed. */
const RUNS = {
  async '--all'() {
    const found = await browser();
    say(`The window is tested in ${found.COPPICE_TEST_BROWSER}.`);
    const isWanted = electronFolder() || process.env.COPPICE_TEST_ELECTRON === 'required';
    const app = isWanted ? packedApp() : {};
    return [
      vitest([], found),
      playwright(['--project=window', '--project=desktop'], { ...found, ...app }),
    ];
  },
  '--desktop': () => [playwright(['--project=desktop'], packedApp())],
  '--kills': () => [vitest(['/kills.test'], { COPPICE_TEST_KILLS: '500' })],
  '--soak': () => [vitest(['test/agents/coppice/soak'], { COPPICE_TEST_TURNS: '10000' })],
  '--package': async () => [
    vitest(['test/shipping/package'], {
      ...packedApp(),
      ...(await browser()),
      COPPICE_TEST_SHIPPING: '1',
    }),
    playwright(['--project=shipping', 'test/shipping/installers'], packedApp()),
  ],
  // For `npm run test:model`, which names the model and Ollama in the environment.
  '--real-model': () => [
    playwright(['--project=shipping', 'test/shipping/real-model'], packedApp()),
  ],
  '--install': async () => [
    vitest(['test/shipping/install.test'], {
      ...(await browser()),
      COPPICE_TEST_SHIPPING: '1',
      // Inside npm's scripts, `node` is the project's own. This is the one that started npm.
      COPPICE_TEST_NODE: process.env.npm_node_execpath,
      COPPICE_TEST_NPM: wayToRegistry(),
    }),
  ],
};

if (!Object.hasOwn(RUNS, kind)) fail(`${kind} is none of ${Object.keys(RUNS).join(', ')}.`);
ensureDependencies();
ensureBuild();
process.exit((await RUNS[kind]()).every(Boolean) ? 0 : 1);
