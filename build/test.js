// `npm test`: sets up whatever is missing, then runs every test.
import { ensureBrowser } from './browser.js';
import { ensureBuild, ensureDependencies, say, tool } from './setup.js';

ensureDependencies();
ensureBuild();
if (process.argv.includes('--kills')) {
  const env = { ...process.env, COPPICE_TEST_KILLS: '500' };
  process.exit(tool(['vitest', 'run', 'test/sessions/kills'], { stdio: 'inherit', env }) ? 0 : 1);
}

const browser = await ensureBrowser();
say(`The window is tested in ${browser}.`);

const options = { stdio: 'inherit', env: { ...process.env, COPPICE_TEST_BROWSER: browser } };
const passed = [tool(['vitest', 'run'], options), tool(['playwright', 'test'], options)];
process.exit(passed.every(Boolean) ? 0 : 1);
