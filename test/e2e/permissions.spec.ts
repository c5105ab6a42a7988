import { calls, says } from '../support/world';
import { expect, test } from './window';

const bash = (command) => calls('bash', { command });
const PLAN = '## Goal\n\n1. Write `b.txt`';
const WRITE = calls('write', { path: 'b.txt', content: 'b' });

const proposes = (plan) => says(`<proposed_plan>\n${plan}\n</proposed_plan>`);

test("a card's rule can be widened for the project, and the rules are listed and tried", async ({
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
  await window.answered('Both.');
  expect(window.world.has('2.txt')).toBe(true);
  await window.send('/permission rules');
  await expect(page.getByRole('row', { name: 'bash(touch *.txt)' })).toContainText('projects');

  await page.keyboard.press('Escape');
  await window.send('/permission test ls && git push --force');
  await expect(page.getByRole('row', { name: 'the whole command' })).toContainText('force pushes');
  await page.keyboard.press('Escape');
  await window.send('/presets');
  await expect(page.getByRole('row', { name: 'read-only-shell' })).toContainText('off');
});

test('a card marks a command that leaves the sandbox, and keeps what is typed on it', async ({
  open,
  page,
}) => {
  const window = await open({
    settings: { permissions: { ask: ['bash(ls*)'] } },
    script: [calls('bash', { command: 'ls', unsandboxed: true })],
  });
  await window.send('Leave');
  await expect(window.card.getByText('Outside the sandbox', { exact: true })).toBeVisible();

  await window.button('Say what to do').click();
  await page.keyboard.type('Half a thought');
  await window.send('/clear');
  await expect(window.card).toHaveCount(0);
  await window.sidebar.getByRole('button', { name: /^Leave/ }).click();
  await expect(window.card.getByRole('textbox')).toHaveValue('Half a thought');
  await page.reload();
  await window.card.getByRole('textbox').press('Escape');
  await page.keyboard.press('4');
  await expect(window.card.getByRole('textbox')).toHaveValue('Half a thought');
  await window.button('Stop').click();
  await expect(window.composer).toHaveValue('Half a thought');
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
    script: [
      WRITE,
      proposes('1. Guess'),
      proposes(PLAN),
      WRITE,
      says('Built.'),
      proposes(PLAN),
      says('Built again.'),
    ],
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
  await window.button('Send back').click();
  await page.keyboard.type('An afterthought');
  await page.reload();
  await expect(card.getByRole('textbox')).toHaveValue('An afterthought');
  await card.getByRole('textbox').press('Escape');
  await window.button('Accept').click();
  await window.answered('Built.');
  await expect(window.composer).toHaveValue('An afterthought');
  await expect(window.button('Mode: edits')).toBeVisible();
  await expect(card).toBeHidden();
  expect(window.world.has('b.txt')).toBe(true);
  expect(window.world.model.requests.at(-1).userTexts.join()).toMatch(
    /Name the file[^]*Stop there/,
  );

  // /do carries out the plan as the card shows it.
  await window.send('/plan Add b');
  await card.getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Text of the plan' }).fill('1. Write it my way');
  await window.send('/do quickly');
  await expect(window.log).toContainText('Built again.');
  expect(window.world.model.requests.at(-1).userTexts.join()).toMatch(/my way\s+quickly/);
});
