import { cast, gate, task } from '../features/subagents/cast';
import { calls, says } from '../support/world';
import { expect, test } from './window';

test('a subagent shows its steps, goes to the background, is read, messaged and reviewed', async ({
  open,
  page,
}) => {
  const report = gate(says('The sum **subtracts**.'));
  const { script } = cast({
    'Find the fault': [
      { text: 'I will delegate.', ...task('Mend the sum', { isolation: 'worktree' }) },
      says('It works in the background.'),
      says('The report has come.'),
    ],
    'Mend the sum': [
      calls('read', { path: 'sum.js' }),
      calls('bash', { command: 'echo mended > sum.js' }),
      report,
    ],
    'And the rest?': [says('The rest is fine.')],
  });
  const window = await open({ script, files: { 'sum.js': 'a - b\n' } });
  await window.send('Find the fault');
  const card = window.log.getByRole('region', { name: 'Task 1 · general-purpose' });
  await expect(card.getByRole('listitem').first()).toContainText('sum.js');
  await expect(window.card).toContainText('general-purpose (task 1), a subagent, asks');
  await window.button('Run in the background').click();
  await expect(window.log).toContainText('It works in the background.');

  await page.getByRole('region', { name: 'Subagents at work' }).getByText('Mend the sum').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Allow', exact: true }).click();
  report.release();
  await expect(dialog.getByRole('log')).toContainText('The sum subtracts.');
  await expect(dialog.getByRole('img', { name: 'Done' }).first()).toBeVisible();
  await expect(dialog.getByPlaceholder('make it go on')).toBeVisible();
  await dialog.getByRole('textbox').fill('And the rest?');
  await page.reload();
  await window.log.getByTitle(/^Open/).first().click();
  await expect(dialog.getByRole('textbox')).toHaveValue('And the rest?');
  await dialog.getByRole('textbox').press('Enter');
  await expect(dialog.getByRole('log')).toContainText('The rest is fine.');
  await expect(dialog.getByPlaceholder('make it go on')).toBeVisible();
  await page.keyboard.press('Escape');

  await expect(window.log).toContainText('The report has come.');
  await expect(window.sidebar.getByRole('button', { name: /^Mend the sum/ })).toHaveCount(1);
  await card.getByRole('button', { name: 'Review' }).click();
  await expect(window.changes).toContainText('mended');
});

test("a forked skill's report is drawn, its transcript opens, and a wide table stays legible", async ({
  open,
  page,
}) => {
  const plugin = `export default (api) => api.registerCommand({ name: 'wide', run: () => (
    { view: { type: 'table', rows: [['src/'.repeat(40), 'failed', 'word '.repeat(40)]] } }) });`;
  const window = await open({
    script: [calls('read', { path: 'sum.js' }), says('## Two faults'), says('Noted.')],
    files: {
      'sum.js': 'a - b\n',
      '../.coppice/skills/audit.md': '---\ndescription: Checks sums\nmode: fork\n---\nAudit it.',
      '../.coppice/plugins/wide.js': plugin,
    },
  });
  await window.send('/audit all');
  await expect(window.log).toContainText('Noted.');
  await page.reload();
  const card = window.log.getByRole('region', { name: 'The skill audit' });
  await expect(card.getByRole('heading')).toHaveText('Two faults');
  await card.getByText('Checks sums').click();
  await expect(page.getByRole('dialog').getByRole('log')).toContainText('sum.js');
  await page.keyboard.press('Escape');

  await window.send('/wide now');
  expect((await page.getByRole('cell', { name: 'failed' }).boundingBox()).width).toBeGreaterThan(
    40,
  );
});
