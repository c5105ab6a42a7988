// This machine as a test may change it. In a mount namespace, the system's folders are overlaid with
// temporary ones, so a package that is installed or a user who is added is seen nowhere else.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { debOptions } from '../../build/electron.js';
import { need, test as desktopTest } from '../desktop/support/app';
import { REPOSITORY } from '../support/world';

export const USER = 'coppice-test';
const PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const OVERLAY = `for name in etc opt usr var; do
  mkdir $name $name.work
  mount -t overlay overlay -o "lowerdir=/$name,upperdir=$PWD/$name,workdir=$PWD/$name.work" /$name
done; echo ready; read -r _`;

const run = promisify(execFile);
const canInstall =
  process.getuid?.() === 0 &&
  spawnSync('unshare', ['--mount', 'dpkg-deb', '--version']).status === 0;

class System {
  folder = mkdtempSync(join(tmpdir(), 'coppice-system-'));
  /** electron-builder adds files to the app that it wraps, so it gets a copy. */
  app = join(this.folder, 'app');

  async open() {
    chmodSync(this.folder, 0o755);
    cpSync(dirname(process.env.COPPICE_TEST_APP), this.app, { recursive: true });
    this.holder = spawn('unshare', ['--mount', '--propagation=private', 'sh', '-ec', OVERLAY], {
      cwd: this.folder,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.ended = once(this.holder, 'exit');
    const [sign] = await Promise.race([once(this.holder.stdout, 'data'), this.ended]);
    if (String(sign) !== 'ready\n') throw new Error("The system's folders could not be overlaid.");
    this.enter = ['nsenter', `--target=${this.holder.pid}`, '--mount'];
    await this.run('useradd', '--no-create-home', USER);
    // The project's check needs a Node that this user may run.
    await this.run('cp', '--remove-destination', process.execPath, '/usr/local/bin/node');
  }

  /** As root. */
  async run(...words) {
    const [program, ...args] = [...this.enter, ...words];
    return (await run(program, args, { env: { PATH } })).stdout;
  }

  /** With electron-builder, from the packed app. Beside the .deb lies the updater's feed. */
  async buildDeb(version) {
    const output = join(this.folder, version);
    const { flags, env } = debOptions();
    const builder = join(REPOSITORY, 'node_modules/electron-builder/cli.js');
    const target = [
      '--linux',
      'deb',
      `--${process.arch}`,
      '--publish=never',
      `--prepackaged=${this.app}`,
    ];
    const settings = [
      `-c.directories.output=${output}`,
      `-c.extraMetadata.version=${version}`,
      '-c.deb.compression=gz',
    ];
    await run(process.execPath, [builder, ...target, ...settings, ...flags], {
      cwd: REPOSITORY,
      // Compressing would take longer than the tests.
      env: { ...env, DPKG_DEB_COMPRESSOR_LEVEL: '0' },
    });
    return join(
      output,
      readdirSync(output).find((name) => name.endsWith('.deb')),
    );
  }

  /** Has the app start as it was installed, for a user other than root and in Chromium's sandbox. */
  async handOver(world, app) {
    await this.run('chown', '-R', `${USER}:`, world.root);
    world.environment.PATH = `${join(world.root, 'bin')}:${PATH}`;
    const asUser = ['setpriv', `--reuid=${USER}`, `--regid=${USER}`, '--init-groups'];
    Object.assign(app, {
      program: 'coppice-desktop',
      isRoot: false,
      prefix: [...this.enter, '--wd=.', ...asUser],
    });
  }

  async close() {
    this.holder?.stdin.end();
    await this.ended;
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export const test = desktopTest.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  async system({}, use) {
    need(canInstall, 'Installing a .deb takes root, dpkg and mount namespaces');
    const system = new System();
    try {
      await system.open();
      await use(system);
    } finally {
      await system.close();
    }
  },
});
