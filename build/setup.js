// What the npm scripts share. It runs before anything is installed, so it imports only Node.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const EXEC = ['exec', '--no', '--'];
const BUILD_INPUTS = [
  'main',
  'language',
  'preload',
  'renderer',
  'electron.vite.config.ts',
  'build/plain-files.ts',
  'package.json',
  'package-lock.json',
];

/** Progress goes to stderr, since the first line on stdout may be the link to the window. */
export function say(text) {
  console.error(text);
}

/** Returns whether the program succeeded. */
export function run(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: ['inherit', 2, 2], ...options }).status === 0;
}

/** Through npm, the project's programs are found and run on the project's own Node. */
function throughNpm(args) {
  const script = process.env.npm_execpath;
  return script ? [process.execPath, [script, ...args]] : ['npm', args];
}

export function npm(args, options) {
  return run(...throughNpm(args), options);
}

export function tool(command, options) {
  return npm([...EXEC, ...command], options);
}

/** For tools that run side by side, whose output would otherwise mingle. */
export function toolOutput(command) {
  return new Promise((resolve) => {
    const options = { cwd: root, maxBuffer: Infinity };
    execFile(...throughNpm([...EXEC, ...command]), options, (error, stdout, stderr) =>
      resolve({ passed: !error, output: stdout + stderr }),
    );
  });
}

export function ensureDependencies() {
  const stamp = join(root, 'node_modules', '.package-lock.json');
  if (changedAt(stamp) >= changedAt(join(root, 'package-lock.json'))) return;
  say('Installing dependencies…');
  // `ci` would first delete the Node that is running this script, which Windows refuses.
  const command = existsSync(stamp) ? 'install' : 'ci';
  if (!npm([command, '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'])) {
    fail('The dependencies could not be installed. npm says why above.');
  }
}

export function ensureBuild() {
  const stamp = join(root, 'out', '.built');
  if (BUILD_INPUTS.every((input) => changedAt(join(root, input)) < changedAt(stamp))) return;
  say('Building…');
  if (!npm(['run', '--silent', 'build'])) fail('The build failed.');
  writeFileSync(stamp, '');
}

/** Without what npm adds, which agents' commands and terminals would otherwise inherit. */
export function userEnvironment() {
  const addedByNpm = /^(npm_|INIT_CWD$|NODE$|COLOR$)/;
  const addedToPath = /node_modules[\\/]\.bin$|node-gyp-bin$/;
  const variables = Object.entries(process.env).filter(([name]) => !addedByNpm.test(name));
  return Object.fromEntries(
    variables.map(([name, value]) => {
      if (name.toUpperCase() !== 'PATH') return [name, value];
      return [
        name,
        value
          .split(delimiter)
          .filter((folder) => !addedToPath.test(folder))
          .join(delimiter),
      ];
    }),
  );
}

/** For tests that install something. They get none of this machine's other variables. */
export function wayToRegistry() {
  const ofNpm = /^npm_config_(cache|registry|userconfig|globalconfig)$/i;
  const ofNetwork = /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;
  const kept = Object.entries(process.env).filter(
    ([name]) => ofNpm.test(name) || ofNetwork.test(name),
  );
  return JSON.stringify(Object.fromEntries(kept));
}

export function fail(text) {
  say(text);
  process.exit(1);
}

/** Of a folder, the time of the latest change to anything in it. 0 if nothing is there. */
export function changedAt(path) {
  const info = statSync(path, { throwIfNoEntry: false });
  const inside = info?.isDirectory()
    ? readdirSync(path).map((name) => changedAt(join(path, name)))
    : [];
  return Math.max(info?.mtimeMs ?? 0, ...inside);
}
