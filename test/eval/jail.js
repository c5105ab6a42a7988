// Where agents and graders run: namespaces with no network, and of this machine's files only the
// system's and those that are named. So no task, result, key or earlier attempt is in sight.
import { spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { root } from '../../build/setup.js';

const HOME = '/home/user';

const SYSTEM = ['/usr', '/etc', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store', '/sys'];
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];
// bubblewrap's own /proc is partly covered, and no sandbox can then be made inside.
const OWN_PROCESSES = ['--map-current-user', '--pid', '--fork', '--kill-child', '--mount-proc'];
const CONFINED = [
  '--unshare-user --uid 1000 --gid 1000 --cap-drop ALL --unshare-net --unshare-ipc',
  '--new-session --die-with-parent --bind /proc /proc --dev /dev --dir /run --dir /var/tmp',
].flatMap((line) => line.split(' '));

/** Otherwise Coppice would be measured without its sandbox. */
const NESTED = 'bwrap --ro-bind / / --proc /proc --unshare-all socat -V'.split(' ');

const open = new Set();
process.on('exit', () => open.forEach((jail) => jail.remove()));

/** The reason why no jail can be made here, if there is one. */
export function whyNoJail() {
  if (process.platform !== 'linux') return 'This is not Linux.';
  const args = [
    ...OWN_PROCESSES,
    'bwrap',
    ...systemMounts(),
    ...CONFINED,
    '--dir',
    '/tmp',
    ...NESTED,
  ];
  const { status, error, stderr } = spawnSync('unshare', args, { encoding: 'utf8' });
  return status === 0 ? undefined : (error?.message ?? stderr.trim());
}

export class Jail {
  folder = mkdtempSync(join(tmpdir(), 'coppice-eval-'));
  home = join(this.folder, 'home');
  #toolchain;
  #child;

  /** `workspace` is the folder that appears as /workspace. */
  constructor(toolchain, workspace = join(this.folder, 'workspace')) {
    open.add(this);
    this.#toolchain = toolchain;

    this.workspace = workspace;
    for (const folder of [workspace, this.home, join(this.folder, 'tmp')])
      mkdirSync(folder, { recursive: true });
    for (const [path, source] of Object.entries(toolchain.seeds ?? {}))
      cpSync(source, join(this.home, path), { recursive: true });
  }

  /** `shown` maps paths inside to paths outside, read-only. Killing the child ends all inside. */
  start(command, { shown = {}, variables, timeoutMs } = {}) {
    const { folders = [], path = [] } = this.#toolchain;
    const readOnly = [...folders.map((folder) => [folder, folder]), ...Object.entries(shown)];
    const mounts = [
      systemMounts(),
      ['--bind', join(this.folder, 'tmp'), '/tmp'],
      ['--bind', this.home, HOME],
      ['--bind', this.workspace, '/workspace', '--chdir', '/workspace'],
      commonTools(),
      readOnly.flatMap(([inside, outside]) => ['--ro-bind', outside, inside]),
    ].flat();
    const env = {
      HOME,
      PATH: ['/tools/bin', ...path, ...SYSTEM_PATH].join(':'),
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      ...this.#toolchain.variables,
      ...variables,
    };
    const args = [...OWN_PROCESSES, 'bwrap', ...CONFINED, ...mounts, '--', ...command];
    this.#child = spawn('unshare', args, { env, timeout: timeoutMs, killSignal: 'SIGKILL' });
    return this.#child;
  }

  /** Runs a shell script to its end. */
  run(script, options) {
    const child = this.start(['sh', '-c', script], options);
    let output = '';
    child.stdin.end();
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => (output = (output + text).slice(-200_000)));
    return new Promise((resolve, reject) =>
      child.on('error', reject).on('close', (status) => resolve({ status, output })),
    );
  }

  remove() {
    open.delete(this);
    this.#child?.kill('SIGKILL');

    // Go, for one, leaves folders that may not be written.
    spawnSync('chmod', ['-R', 'u+rwX', this.folder]);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

function systemMounts() {
  const isInSight = (path) => SYSTEM.some((folder) => path.startsWith(`${folder}/`));
  const covered = [root, homedir()].filter(existsSync).map((path) => realpathSync(path));
  return [
    ...SYSTEM.flatMap((folder) => ['--ro-bind-try', folder, folder]),
    ...covered.filter(isInSight).flatMap((folder) => ['--tmpfs', folder]),
  ];
}

/** Node, npm, and ripgrep, which the peers would otherwise try to download. */
function commonTools() {
  const { rgPath } = createRequire(import.meta.url)('@vscode/ripgrep');
  const npm = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'npm'))
    .filter(existsSync)
    .map((path) => realpathSync(path))
    .find((path) => path.endsWith('/bin/npm-cli.js'));
  return [
    ['--ro-bind', process.execPath, '/tools/bin/node'],
    ['--ro-bind', rgPath, '/tools/bin/rg'],
    npm ? ['--ro-bind', dirname(dirname(npm)), '/tools/npm'] : [],
    npm ? ['--symlink', '/tools/npm/bin/npm-cli.js', '/tools/bin/npm'] : [],
  ].flat();
}
