import { addHostedAgent } from '../support/hosted';
import { says } from '../support/world';
import { choose, expect, test } from './window';

const HOOKS = {
  hooks: { SessionStart: [{ hooks: [{ type: 'command', command: './prepare.sh' }] }] },
};

test('another agent is chosen, trusted, signed in to and approved, and hands its worktree over', async ({
  open,
  page,
}) => {
  const turns = {
    Mend: [
      { think: 'It is one line.', say: 'On it.' },
      { edit: 'a.txt', text: 'new\n' },
      { say: 'Mended.' },
    ],
  };
  const window = await open({
    files: { 'a.txt': 'old\n', '.gemini/settings.json': JSON.stringify(HOOKS) },
    settings: { permissions: { mode: 'review' } },
    script: [says('Taken over.')],
    prepare: (world) => addHostedAgent(world, { turns, signedOut: true }),
  });
  const dialog = page.getByRole('dialog');
  await window.sidebar
    .getByRole('button', { name: /^New agent/ })
    .first()
    .click();
  await choose(dialog.getByRole('combobox', { name: 'Agent' }), 'small');
  await expect(dialog).toContainText("outside Coppice's sandbox");
  await window.button('Start').click();

  await window.button('Look at them…').click();
  await expect(dialog).toContainText('./prepare.sh');
  await dialog.getByRole('button', { name: /^Trust/ }).click();
  await window.button('Type it in a terminal').click();
  await expect(window.screen).toContainText('--login');
  await window.type('');
  await expect.poll(() => window.world.has('../small/signed-in')).toBe(true);
  await window.button('Try again').click();
  await window.button('Model: small').click();
  await page.getByRole('option', { name: 'large' }).click();
  await expect(window.button('Model: large')).toBeVisible();

  await window.send('Mend a.txt');
  await expect(window.card).toContainText('a.txt');
  await window.button('Allow').click();
  await window.answered('Mended.');
  await expect(window.changes).toContainText('new');
  await expect(page.getByText('Outside the sandbox', { exact: true })).toBeVisible();
  await expect(window.log.getByRole('button', { name: /Fork|Rewind/ })).toHaveCount(0);
  expect(await window.barriers()).toEqual([]);

  await window.button('Agent: small').click();
  await page.getByRole('option', { name: 'Coppice' }).click();
  await expect(dialog.getByRole('region', { name: 'Summary' })).toContainText('- a.txt');
  await window.button('Hand over').click();
  await window.answered('Taken over.');
  await expect(window.sidebar.getByRole('button', { name: /Mend a.txt/ })).toHaveCount(2);
  await expect(window.changes).toContainText('new');

  // A race has no session yet in which to ask for trust.
  window.world.write('.mcp.json', JSON.stringify({ mcpServers: { db: { command: './db.sh' } } }));
  await window.sidebar.getByRole('button', { name: /^Board/ }).click();
  await window.button('Race…').click();
  await choose(dialog.getByRole('combobox', { name: 'Agent of attempt 1' }), 'small');
  await expect(window.button('Start the race')).toBeDisabled();
  await window.button('Look at them…').click();
  await expect(dialog.last()).toContainText('./db.sh');
  await dialog.getByRole('button', { name: /^Trust/ }).click();
  await expect(window.button('Start the race')).toBeEnabled();
});
