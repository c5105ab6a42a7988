import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls } from '../support/world';
import { npmProject } from '../features/worktrees/npm-project';
import { expect, test } from './window';

test('set-up shows its output, and the dev server has a tab, a link and a log for the agent', async ({
  open,
  page,
}) => {
  const window = await open({
    settings: {
      worktree: {
        setup: 'echo installing things; until [ -e "$HOME/go" ]; do sleep 0.05; done',
        run: 'echo "serving http://localhost:$COPPICE_PORT/app "; sleep 600',
      },
    },
    script: ({ userTexts }, index) =>
      index === 0
        ? calls('read', { path: /goes to (.*\.log)/.exec(userTexts.join())[1] })
        : undefined,
  });
  await window.send('/worktree create shop');
  await expect(page.getByText('installing things')).toBeVisible();
  window.world.write('../go', '');
  await window.button('Start the dev server').click();
  await expect(page.getByRole('link', { name: /localhost:200/ })).toHaveAttribute('href', /\/app$/);
  await expect(window.screen).toContainText('serving');
  await window.send('How is the server?');
  await expect(window.log).toContainText('done');
  expect(window.world.results[0]).toContain('serving http://localhost');
  await window.button('Stop the dev server').click();
  await expect(window.button('Start the dev server')).toBeVisible();
});

test('New agent shows what will run, and copies the settings that are chosen', async ({
  open,
  page,
}) => {
  const window = await open({
    files: { ...npmProject(), '.gitignore': '.env*' },
    prepare: (world) => world.write('.env.local', 'A=1'),
  });
  await window.composer.press('Alt+n');
  const setUp = page.getByRole('group', { name: /^Set-up/ });
  await expect(setUp).toContainText('npm ci from package-lock.json');
  const install = setUp.getByRole('checkbox', { name: /without a sandbox/ });
  await expect(install).not.toBeChecked();
  await install.check();
  await setUp.getByRole('checkbox', { name: /Copy .env.local/ }).check();
  await page.getByRole('textbox', { name: 'Task' }).fill('Go');
  await page.getByRole('button', { name: 'Start', exact: true }).click();
  await expect(window.log).toContainText('done');
  const [{ path }] = JSON.parse((await window.world.run(['worktree', 'list', '--json'])).stdout);
  for (const made of ['.env.local', 'node_modules/tiny'])
    expect(existsSync(join(path, made))).toBe(true);
});

test('commands are suggested, and a removal lists its work and can be taken back', async ({
  open,
  page,
}) => {
  let path;
  const window = await open({
    files: { 'package.json': '{ "scripts": { "test": "node --test" } }' },
    async prepare(world) {
      path = (await world.run(['worktree', 'create', 'busy'])).stdout.trim();
      writeFileSync(join(path, 'notes.txt'), 'hours of work');
    },
  });
  await window.sidebar.getByRole('button', { name: /^Board/ }).click();
  await window.button('Worktrees').click();
  await window.button('Use npm run test').click();
  await window.button('Save').click();
  await expect(page.getByText('Saved to your own settings')).toBeAttached();

  const row = page.getByRole('listitem', { name: 'busy' });
  await expect(row).toContainText('1 MB');
  await window.button('Remove').click();
  await expect(row).toContainText('notes.txt');
  expect(existsSync(path)).toBe(true);

  writeFileSync(join(path, 'later.txt'), 'more');
  await window.button('Discard this work and remove').click();
  await expect(row).toContainText('It has changed since you were asked');
  await expect(row).toContainText('later.txt');
  await window.button('Discard this work and remove').click();
  await expect(row).toHaveText([/Kept for 14 more days/]);
  expect(existsSync(path)).toBe(false);

  await window.button('Restore').click();
  await expect(row).toHaveText([/Archive\b/]);
  await window.button('Archive').click();
  await expect(row).toHaveText([/Archived/]);
  await row.getByText('Files').click();
  await expect(row).toContainText(/Archived.*notes.txt/s);
  await window.button('Remove').click();
  await window.button('Discard this work and remove').click();
  await expect(row).toHaveText([/Kept for/]);
  await window.button('Empty…').click();
  await row.getByText('Files').click();
  await expect(row).toContainText('notes.txt');
  await window.button('Delete for good').click();
  await expect(row).toHaveCount(0);

  await window.world.run(['worktree', 'create', 'busy']);
  writeFileSync(join(path, 'notes.txt'), 'finished');
  await window.world.run(['worktree', 'land', 'busy']);
  await expect(row).toContainText('Landed on main');
  await window.button('Remove all landed').click();
  await expect(row).toHaveText([/Kept for/]);
  await window.button('Undo').click();
  await expect(row).toHaveText([/Landed on main/]);
});

test('a conversation whose worktree is gone says so, and restores it', async ({ open, page }) => {
  const window = await open({});
  const { world } = window;
  const worktree = (...args) => world.run(['worktree', ...args]);
  await window.send('/worktree create shop');
  await expect(window.button('More actions')).toBeEnabled();
  await window.send('Hello');
  await window.answered('done');
  const [{ path }] = JSON.parse((await worktree('list', '--json')).stdout);
  writeFileSync(join(path, 'notes.txt'), 'hours of work');
  const notice = page.getByText("This conversation's worktree has been removed");

  await worktree('remove', 'shop', '--discard');
  await expect(notice).toBeVisible();
  await window.button('Restore').click();
  await expect(page.getByText('notes.txt').first()).toBeVisible();
  await expect(notice).toHaveCount(0);

  await worktree('remove', 'shop', '--discard');
  await worktree('create', 'shop');
  await window.button('Restore').click();
  await expect(page.getByText('coppice/shop-2').first()).toBeVisible();
  await expect(window.log).toContainText('Hello');
  expect([existsSync(`${path}-2/notes.txt`), existsSync(`${path}/notes.txt`)]).toEqual([
    true,
    false,
  ]);
});
