// `npm run test:package`. The .deb, installed and updated, and the update of an AppImage.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, cpSync, createReadStream, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect } from '../desktop/support/app';
import { appImageScript, writeAppImage } from '../desktop/support/app-image';
import { doMainJob, MAIN_JOB } from '../desktop/support/main-job';
import { REPOSITORY } from '../support/world';
import { test as systemTest, USER } from './system';

const { version } = JSON.parse(readFileSync(join(REPOSITORY, 'package.json'), 'utf8'));
const NEWER = '99.0.0';
const QUESTION = 'Quit Coppice';
const FEED = process.arch === 'x64' ? 'latest-linux.yml' : `latest-linux-${process.arch}.yml`;
/** Stands for the dialog that asks for a password. */
const PKEXEC = '#!/bin/sh\n[ -e "$HOME/password-given" ] || exit 126\nshift\nexec sudo -n "$@"\n';

const test = systemTest.extend({
  /** A release address on loopback, which serves the files in its `folder`. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  async feed({}, use) {
    const feed = { isDamaged: false };
    const release = { version: NEWER, tarball: { file: 'coppice.tgz', integrity: '' } };
    const server = createServer(({ url }, response) => {
      const [name] = url.split('?');
      if (name === '/release.json') return response.end(JSON.stringify(release));
      if (feed.isDamaged && !name.endsWith('.yml')) return response.end('cut short');
      createReadStream(join(feed.folder, name))
        .on('error', () => response.writeHead(404).end())
        .pipe(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use(Object.assign(feed, { url: `http://127.0.0.1:${server.address().port}` }));
    server.close().closeAllConnections();
  },
});

const offer = ({ window }) => window.button(`Update to ${NEWER} and restart`);

test('the .deb installs, does the main job for a user other than root, updates itself and goes', async ({
  system,
  feed,
  screen,
  launch,
}) => {
  const [current, newer] = [await system.buildDeb(version), await system.buildDeb(NEWER)];
  feed.folder = dirname(newer);
  const installed = () => system.run('dpkg-query', '--show', '--showformat=${Version}', 'coppice');
  await system.run('dpkg', '--install', current);
  await system.run('sh', '-c', `echo '${USER} ALL=NOPASSWD: ALL' > /etc/sudoers.d/${USER}`);
  const app = await launch({
    ...MAIN_JOB,
    files: { ...MAIN_JOB.files, '../bin/pkexec': PKEXEC },
    script: [...MAIN_JOB.script, { hang: true }],
    settings: { ...MAIN_JOB.settings, updateUrl: feed.url },
    prepare(world, app) {
      chmodSync(world.path('../bin/pkexec'), 0o755);
      return system.handOver(world, app);
    },
  });
  const { world } = app;

  await test.step('the desktop knows the window by its launcher', async () => {
    const entry = await system.run('cat', '/usr/share/applications/coppice.desktop');
    const [{ kind }] = await screen.windows();
    expect(entry).toContain(`StartupWMClass=${kind.split('.')[0]}\n`);
    const [, icon] = /^Icon=(.*)$/m.exec(entry);
    await system.run('test', '-f', `/usr/share/icons/hicolor/256x256/apps/${icon}.png`);
  });

  await test.step("the main job, with the page in Chromium's sandbox", async () => {
    await doMainJob(app);
    const [page] = await app.processes('renderer');
    const status = readFileSync(`/proc/${page}/status`, 'utf8');
    expect(status).toMatch(/^Uid:\t[1-9][^]*^Seccomp:\t2/m);
  });

  await test.step('a damaged download and a password that is not given change nothing', async () => {
    feed.isDamaged = true;
    await offer(app).click();
    await expect(app.page.getByText(/The update failed: sha512 checksum mismatch/)).toBeVisible();
    feed.isDamaged = false;
    await app.window.send('Take your time');
    await app.window.requested(MAIN_JOB.script.length + 1);
    await offer(app).click();
    await screen.answer(QUESTION, 'Right');
    await expect(app.page.getByText(/The update failed: .*126/)).toBeVisible();
    expect(await installed()).toBe(version);
  });

  await test.step('`coppice update` asks again, installs, and leaves an app in which sudo works', async () => {
    world.write('../password-given', '');
    await app.useCommand();
    await app.followRestart(async () => {
      expect(await world.run(['update'])).toMatchObject({ status: 0 });
      await screen.answer(QUESTION, 'Right');
    });
    expect(await installed()).toBe(NEWER);
    await expect(app.window.log).toContainText('Take your time');
    await app.window.type('echo "sudo gives $(sudo -n id -un)"');
    await expect(app.window.screen).toContainText('sudo gives root');
  });

  await app.close();
  await system.run('dpkg', '--purge', 'coppice');
  expect(await system.run('find', '/opt', '/usr/bin', '-maxdepth', '1', '-iname', 'coppice*')).toBe(
    '',
  );
});

test('an AppImage is replaced at the next quit if that is put off, and else starts again', async ({
  feed,
  screen,
  launch,
}) => {
  let publish;
  const app = await launch({
    script: [{ hang: true }],
    settings: { updateUrl: feed.url },
    prepare(world, app) {
      const mount = (feed.folder = join(world.root, 'mount'));
      cpSync(dirname(app.program), mount, { recursive: true });
      writeFileSync(join(mount, 'resources/app-update.yml'), 'updaterCacheDirName: updates\n');
      app.program = writeAppImage(world, mount);
      publish = (mark) => {
        const image = appImageScript(world, mount).replace('\n', `\nexport MARK=${mark}\n`);
        const sha512 = createHash('sha512').update(image).digest('base64');
        const url = `Coppice-linux-${process.arch}.AppImage`;
        writeFileSync(join(mount, url), image);
        writeFileSync(
          join(mount, FEED),
          JSON.stringify({ version: NEWER, files: [{ url, sha512 }] }),
        );
      };
    },
  });
  const image = () => readFileSync(app.program, 'utf8');
  publish('second');
  await app.window.send('Take your time');
  await app.window.requested(1);
  await offer(app).click();
  await screen.answer(QUESTION);
  await app.window.button('Stop').click();
  await expect(app.window.button('Stop')).toBeHidden();
  expect(image()).not.toContain('MARK');
  await screen.choose('File', 'Quit Coppice');
  expect(await app.ended).toBe(0);
  expect(image()).toContain('MARK=second');

  publish('third');
  await app.start();
  await app.followRestart(() => offer(app).click());
  await app.window.type(
    'echo "the $MARK image, $(grep NoNewPrivs /proc/self/status | tr -d "\\t")"',
  );
  await expect(app.window.screen).toContainText('the third image, NoNewPrivs:0');
});
