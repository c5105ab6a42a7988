// `npm run test:install`. Installs what is committed, as a user would, with npm's registry.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { createWorld } from '../support/agent';
import { serveOnLoopback } from '../support/loopback';
import { REPOSITORY } from '../support/world';
import { expectHeadlessJob, expectServedJob } from './main-job';

const { COPPICE_TEST_SHIPPING, COPPICE_TEST_NODE: node, COPPICE_TEST_NPM = '{}' } = process.env;
const PATIENCE_MS = 15 * 60_000;

describe.runIf(COPPICE_TEST_SHIPPING && node)('installed', { timeout: PATIENCE_MS }, () => {
  let folder, tarball;
  const ownTools = /node_modules[\\/]\.bin$/;
  const path = process.env.PATH.split(delimiter).filter((each) => !ownTools.test(each));
  // Where npm finds its registry and its cache.
  const settings = {
    ...JSON.parse(COPPICE_TEST_NPM),
    PATH: [dirname(node ?? ''), ...path].join(delimiter),
  };
  const npm = (args, cwd = folder) =>
    execFileSync('npm', args, { cwd, env: { ...process.env, ...settings }, stdio: 'pipe' });

  function install(source, name) {
    const prefix = join(folder, name);
    npm(['install', '--global', `--prefix=${prefix}`, source]);
    return [node, join(prefix, 'bin', 'coppice')];
  }

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'coppice-install-'));
    npm(['pack', `--pack-destination=${folder}`], REPOSITORY);
    tarball = join(folder, `coppice-${version}.tgz`);
    console.log(`On Node ${execFileSync(node, ['--version'], { encoding: 'utf8' })}`);
  }, PATIENCE_MS);

  afterAll(() => rmSync(folder, { recursive: true, force: true }), PATIENCE_MS);

  test("from npm pack's tarball, it does the main job and updates itself", async () => {
    const command = install(tarball, 'from-tarball');
    await expectHeadlessJob(command);
    await expectServedJob(command);

    // A release that says who it is, in the files that the workflow would publish.
    const release = join(folder, 'release');
    mkdirSync(release);
    const manifest = { name: 'coppice', version: '99.0.0', bin: { coppice: 'cli.js' } };
    writeFileSync(join(release, 'package.json'), JSON.stringify(manifest));
    writeFileSync(join(release, 'cli.js'), '#!/usr/bin/env node\nconsole.log("99.0.0");');
    npm(['pack'], release);
    execFileSync(node, [join(REPOSITORY, 'build/release-files.js'), release]);
    let isDamaged = true;
    const server = await serveOnLoopback(({ url }, response) =>
      response.end(isDamaged && url.endsWith('.tgz') ? 'cut' : readFileSync(join(release, url))),
    );
    const world = await createWorld({ settings: { updateUrl: server.url } });
    world.command = command;
    const run = (...args) => world.run(args, { environment: settings });
    expect((await run('update')).stderr).toContain('does not match its digest');
    expect((await run('--version')).stdout).toBe(`${version}\n`);
    isDamaged = false;
    expect(await run('update')).toMatchObject({ status: 0 });
    expect((await run('--version')).stdout).toBe('99.0.0\n');
  });

  test('from a git address, it does the main job', async () => {
    const command = install(`git+${pathToFileURL(REPOSITORY).href}`, 'from-git');
    await expectHeadlessJob(command);
    await expectServedJob(command);
  });
});
