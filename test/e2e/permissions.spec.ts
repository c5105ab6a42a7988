import { calls, says } from '../support/world';
import { expect, test } from './window';

const bash = (command) => calls('bash', { command });
const PLAN = '## Goal\n\n1. Write `b.txt`';
const WRITE = calls('write', { path: 'b.txt', content: 'b' });

test('the card gives its reason and its rule, which the user can widen for the project', async ({
  open,
  page,
}) => {
  const window = await open({ script: [bash('touch 1.txt'), bash('touch 2.txt'), says('Both.')] });
  await window.send('Go');
  await expect(window.card).toContainText('No rule allows "touch 1.txt"');
  await expect(window.card).toContainText('bash(touch 1.txt)');
  await window.button('Widen').click();
  const rules = page.getByRole('textbox', { name: 'Rules to add' });
  await expect(rules).toHaveValue('bash(touch *)');
  await rules.fill('');
  // Digits are the card's shortcuts, except in here.
  await rules.pressSequentially('bash(touch 3*)');
  await window.button('Always').click();
  await expect(window.card.getByRole('alert')).toContainText('would not allow this call');

  await rules.fill('bash(touch *.txt)');
  await window.button('This project').click();
  await window.button('Always').click();
  await expect(window.log).toContainText('Both.');
  expect(window.world.has('2.txt')).toBe(true);
  await window.send('/permission rules');
  await expect(page.getByRole('row', { name: 'bash(touch *.txt)' })).toContainText('projects');
});

test('the card marks a command that leaves the sandbox', async ({ open }) => {
  const window = await open({
    settings: { permissions: { ask: ['bash(ls*)'] } },
    script: [calls('bash', { command: 'ls', unsandboxed: true })],
  });
  await window.send('Go');
  await expect(window.card.getByText('Outside the sandbox', { exact: true })).toBeVisible();
});

test('/permission test and /presets answer in the window', async ({ open, page }) => {
  const window = await open();
  await window.send('/permission test ls && git push --force');
  await expect(page.getByRole('row', { name: 'the whole command' })).toContainText('force pushes');
  await page.keyboard.press('Escape');
  await window.send('/presets');
  await expect(page.getByRole('row', { name: 'read-only-shell' })).toContainText('off');
});

test("in agent mode the card gives the judge's reason", async ({ open }) => {
  const window = await open({
    settings: { permissions: { mode: 'agent' } },
    script: [bash('touch a'), says('{"risk": 0.7, "reason": "Nobody asked for <b>it</b>."}')],
  });
  await window.send('Go');
  await expect(window.card).toContainText('70%. Nobody asked for <b>it</b>.');
});

test('a plan is sent back, survives a reload, and is edited and accepted', async ({
  open,
  page,
}) => {
  const window = await open({
    script: [WRITE, says('1. Guess'), says(PLAN), WRITE, says('Built.')],
  });
  const card = page.getByRole('region', { name: 'Plan' });
  await window.send('/plan Add b');
  await expect(card).toContainText('Guess');
  await window.button('Send back').click();
  await page.keyboard.type('Name the file\n');
  await expect(card.getByRole('heading', { name: 'Goal' })).toBeVisible();
  await page.reload();
  expect(window.world.has('b.txt')).toBe(false);

  await card.getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Text of the plan' }).fill(`${PLAN}\n2. Stop there`);
  await window.button('Accept').click();
  await expect(window.log).toContainText('Built.');
  await expect(window.button('Mode: edits')).toBeVisible();
  await expect(card).toBeHidden();
  expect(window.world.has('b.txt')).toBe(true);
  expect(window.world.model.requests.at(-1).userTexts.join()).toMatch(
    /Name the file[^]*Stop there/,
  );
});

test('/do carries out the plan as the card shows it', async ({ open, page }) => {
  const window = await open({ script: [says(PLAN), WRITE, says('Built.')] });
  await window.send('/plan Add b');
  await page.getByRole('region', { name: 'Plan' }).getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Text of the plan' }).fill('1. Write it my way');
  await window.send('/do quickly');
  await expect(window.log).toContainText('Built.');
  expect(window.world.model.requests.at(-1).userTexts.join()).toMatch(/my way\s+quickly/);
});
