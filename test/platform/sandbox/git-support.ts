// Runs commands against what `SandboxedRepository` offers, with no engine around it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Home } from '../../../main/platform/config/home';
import { Git } from '../../../main/platform/git/git';
import { SandboxedRepository, settleStandIns } from '../../../main/platform/sandbox/git/repository';
import { sandboxWorks } from '../../support/sandbox-works';
import { harmlessVariables } from '../../support/world';

export const hasMounts = sandboxWorks && process.platform === 'linux';

export const commit = (name) => `echo ${name} > ${name}.txt; git add -A; git commit -qm ${name}`;

/** A main checkout in `shop`, an agent's worktree in `own` and another's in `beside`. */
export function repository({ init = 'git init -q -b main shop', prepare = '', platform } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'coppice-')));
  const environment = { ...harmlessVariables(), HOME: root, GIT_CONFIG_NOSYSTEM: '1' };
  const opened = [];
  onTestFinished(async () => {
    for (const each of opened) await each.close();
    fs.rmSync(root, { recursive: true, force: true });
  });
  const path = (name) => join(root, name);
  const outside = (folder, script) =>
    execFileSync('sh', ['-ec', script], { cwd: path(folder), env: environment, stdio: 'pipe' })
      .toString()
      .trim();
  const write = (name, content, mode) => {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content, { mode });
  };
  const user = '[user]\nname = Test\nemail = test@example.com\n';
  write('.gitconfig', `${user}[protocol "file"]\nallow = always\n[core]\neditor = true\n`);
  outside('.', init);
  outside(
    'shop',
    `echo a > a.txt; git add -A; git commit -qm First; ${prepare || ':'}
     git worktree add -qb coppice/own ../own; git worktree add -qb coppice/beside ../beside
     git branch release; git branch coppice/idle; git tag v1`,
  );

  const folder = path('.coppice/sandbox');
  function open(name, branch = name === 'shop' ? undefined : `coppice/${name}`) {
    const cwd = path(name);
    const git = new Git(cwd, environment);
    const source = { cwd, root: cwd, git, branch, environment, home: new Home(environment) };
    const sandboxed = new SandboxedRepository(folder, platform);
    opened.push(sandboxed);
    const copies = [];
    const enter = () => sandboxed.enter(source, [...copies]);
    async function start(script) {
      const access = await enter();
      const settings = (await access.settings([])).map((each) => `'${each}'`).join(' ');
      const env = { ...environment, GIT_CONFIG_PARAMETERS: settings };
      const words = [...(platform ? [] : confinement(cwd, access)), 'sh', '-ec', script];
      const child = spawn(words[0], words.slice(1), { cwd, env });
      let output = '';
      for (const stream of [child.stdout, child.stderr])
        stream.on('data', (text) => (output += text));
      const exited = once(child, 'close');
      return {
        exited,
        /** Gives a `read` in the script its line, and waits for the end. */
        async finish() {
          child.stdin.on('error', () => undefined).end('\n');
          const [status] = await exited;
          return { status, output: output.trim(), said: (await access.leave()).join(' ') };
        },
      };
    }
    const run = async (script) => (await start(script)).finish();
    /** What it prints, if it succeeds and the sandbox has nothing to say. */
    async function ok(script) {
      const { status, output, said } = await run(script);
      if (status !== 0 || said) throw new Error(`${script}\n${output}\n${said}`);
      return output;
    }
    /** Nothing is brought out while it runs, or after it. Returns the folder of the stand-in. */
    async function unwatched(script) {
      const access = await enter();
      await access.leave();
      const words = [...confinement(cwd, access), 'sh', '-ec', script];
      execFileSync(words[0], words.slice(1), { env: environment });
      return dirname(access.standIns[0].from);
    }
    async function crashAfter(script) {
      const lease = await unwatched(script);
      fs.renameSync(lease, `${lease}.left`);
      await sandboxed.close();
      fs.rmSync(lease, { recursive: true, force: true });
      fs.renameSync(`${lease}.left`, lease);
    }
    return {
      source,
      copies,
      enter,
      start,
      run,
      ok,
      unwatched,
      crashAfter,
      close: () => sandboxed.close(),
    };
  }
  const refs = () => outside('shop', 'git for-each-ref');
  const faults = () => outside('shop', 'git fsck --no-dangling --no-progress 2>&1');
  const settle = () => settleStandIns(new Home(environment), new Git(path('shop'), environment));
  return { root, path, outside, write, open, refs, faults, folder, settle, environment };
}

function confinement(cwd, { standIns, readOnly }) {
  const mounts = [
    { path: cwd, from: cwd, writable: true },
    ...standIns,
    ...readOnly.filter((path) => fs.existsSync(path)).map((path) => ({ path, from: path })),
  ].sort((a, b) => a.path.length - b.path.length);
  return [
    ...['bwrap', '--unshare-all', '--die-with-parent', '--cap-drop', 'ALL'],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/var/tmp'],
    ...mounts.flatMap(({ path, from, writable }) => [
      writable ? '--bind' : '--ro-bind',
      from,
      path,
    ]),
    ...['--setenv', 'TMPDIR', '/var/tmp', '--chdir', cwd],
  ];
}
