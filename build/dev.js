// `npm run dev`: the page reloads when it changes, and the engine restarts when it does.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, watch } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ensureBuild, ensureDependencies, npm, root, say, tool, userEnvironment } from './setup.js';

const SETTLE_MS = 200;

ensureDependencies();
const hasDisplay =
  process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
if (hasDisplay && existsSync(join(root, 'node_modules', 'electron', 'path.txt'))) {
  process.exit(tool(['electron-vite', 'dev', '--watch']) ? 0 : 1);
}
say('There is no display, or "npm start" has not downloaded Electron. Serving to a browser.');
ensureBuild();

const token = randomBytes(32).toString('base64url');
let engine = await startEngine('0');
const { port } = engine;
let restarts = Promise.resolve();
let timer;
watch(join(root, 'main'), { recursive: true }, () => {
  clearTimeout(timer);
  timer = setTimeout(() => (restarts = restarts.then(restartEngine)), SETTLE_MS);
});
process.on('exit', () => engine.process.kill());
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));

const [{ createServer }, { svelte }] = await Promise.all([
  import('vite'),
  import('@sveltejs/vite-plugin-svelte'),
]);
const page = await createServer({
  configFile: false,
  root: join(root, 'renderer'),
  plugins: [svelte({ configFile: false })],
  server: { host: '127.0.0.1', proxy: { '/ws': { target: `ws://127.0.0.1:${port}`, ws: true } } },
});
await page.listen();
console.log(`${page.resolvedUrls.local[0]}#token=${token}`);

async function startEngine(wantedPort) {
  const args = [join(root, 'bin', 'coppice.js'), 'serve', '--port', wantedPort];
  const env = { ...userEnvironment(), COPPICE_DEV_TOKEN: token };
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const [link] = await Promise.race([
    once(createInterface({ input: child.stdout }), 'line'),
    exited,
  ]);
  return { process: child, exited, port: URL.canParse(link) ? new URL(link).port : wantedPort };
}

async function restartEngine() {
  if (!npm(['run', '--silent', 'build'])) return;
  engine.process.kill();
  await engine.exited;
  engine = await startEngine(port);
  say('The engine has restarted.');
}
