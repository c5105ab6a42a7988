import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPackage } from '@electron/asar';
import { electronFolder } from '../../build/electron.js';
import { calls, REPOSITORY, says } from '../support/world';
import { expect, test } from './support/app';
import { doMainJob, MAIN_JOB } from './support/main-job';

const PICKER = 'Choose a project folder';

test('in a folder that is dropped on the app, a failing test is fixed', async ({ launch }) => {
  const app = await launch(MAIN_JOB);
  await doMainJob(app);
  await app.drop(app.world.path('check.js'));
  await expect(app.window.composer).toHaveValue(`@"${app.world.path('check.js')}" `);
});

test('the folder dialog adds a project, and opens beside it the next time', async ({
  launch,
  screen,
}) => {
  const { window, world } = await launch({
    args: [],
    files: { '../work/花屋/a': '', '../work/mill/a': '' },
  });
  const pick = async (typed) => {
    await screen.choose('File', 'Add Project…');
    const {
      bounds: [x, y, width, height],
    } = await screen.focus(PICKER);
    await screen.copy(typed);
    // The dialog takes no keys until it has read its folder.
    await expect(async () => {
      await screen.press('ctrl+l', 'ctrl+a', 'ctrl+v');
      await screen.click([x + width - 50, y + height - 45]);
      await expect.poll(() => screen.titles(), { timeout: 3000 }).not.toContain(PICKER);
    }).toPass();
  };

  await window.button('Choose a folder').click();
  await screen.focus(PICKER);
  await screen.press('Escape');
  await expect.poll(() => screen.titles()).not.toContain(PICKER);
  await pick(join(world.root, 'work', '花屋'));
  await expect(window.sidebar).toContainText('花屋');
  await pick('mill');
  await expect(window.sidebar).toContainText('mill');
});

test('a second instance hands its folder to the first, and ends', async ({ launch }) => {
  const app = await launch({ args: [] });
  expect(await app.spawn(['shop']).ended).toBe(0);
  await expect(app.window.sidebar).toContainText('shop');
  await expect(app.window.composer).toBeVisible();
  expect(app.page.context().pages()).toHaveLength(1);
});

test('agents go on while a dialog says that a folder is missing', async ({ launch, screen }) => {
  const app = await launch({ script: [says('Still here.')] });
  await app.spawn(['gone']).ended;
  await screen.focus('Cannot open the project');
  await app.window.send('Hello');
  await expect(app.window.log).toContainText('Still here.');
  await screen.answer('Cannot open the project');
});

test("a project's .asar file is a file like any other", async ({ launch }) => {
  const app = await launch({
    files: { '../packed/inside.txt': 'one' },
    settings: { permissions: { mode: 'auto' } },
    script: [
      calls('write', { path: 'notes.asar', content: 'plain' }),
      calls('read', { path: 'notes.asar' }),
      calls('bash', { command: 'echo spoilt > theme.asar' }),
      says('Done it.'),
    ],
    prepare: async (world) => {
      await createPackage(world.path('../packed'), world.path('theme.asar'));
      world.commit();
    },
  });
  const { window, world } = app;
  const archive = readFileSync(world.path('theme.asar'));
  await window.send('Go');
  await expect(window.log).toContainText('Done it.');
  expect(world.results[1]).toContain('plain');
  await expect(window.changes).toContainText('theme.asar');

  await app.useCommand();
  const run = async (...args) => expect(await world.run(args)).toMatchObject({ status: 0 });
  await run('undo', '--all');
  expect([readFileSync(world.path('theme.asar')), world.has('notes.asar')]).toEqual([
    archive,
    false,
  ]);
  await run('worktree', 'create', 'copy');
  const [, folder] = world.git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm);
  await run('worktree', 'remove', 'copy');
  await expect.poll(() => globSync('**/theme.asar', { cwd: world.home })).toEqual([]);
  expect(existsSync(folder)).toBe(false);
});

test('from a checkout, as `npm start` runs it, the app opens the folder that it is given', async ({
  launch,
}) => {
  test.skip(process.platform !== 'linux', 'Elsewhere the binary has another name');
  const { window } = await launch({
    script: [says('Hello.')],
    prepare: (_world, app) =>
      Object.assign(app, { prefix: [join(electronFolder(), 'electron')], program: REPOSITORY }),
  });
  await window.send('Hi');
  await expect(window.log).toContainText('Hello.');
});
