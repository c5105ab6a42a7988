import { SERVE, SERVER } from '../features/preview/server';
import { calls, says } from '../support/world';
import { expect, test } from './window';

const AUTO = { permissions: { mode: 'auto' } };
const bash = (command) => calls('bash', { command });
const board = (window) => window.sidebar.getByRole('button', { name: /^Board/ }).click();
const column = (page, name) => page.getByRole('region', { name });

test('a race is started, compared side by side, and decided', async ({ open, page }) => {
  const window = await open({
    files: {
      answer: 'none\n',
      'serve.cjs': SERVER,
      'index.html': '<iframe src="answer"></iframe>',
    },
    models: ['wrong', 'right'],
    settings: {
      ...AUTO,
      worktree: {
        sandbox: false,
        run: SERVE,
        check: 'until [ -e "$HOME/go" ]; do sleep 0.05; done; grep -q right answer',
      },
    },
    script: ({ body, toolResults }) =>
      toolResults.length > 0 ? says('Done.') : bash(`echo ${body.model} > answer`),
  });
  await board(window);
  await window.button('Race…').click();
  await expect(page.getByLabel('Attempt 2', { exact: true })).toHaveValue('test/right');
  await page.getByRole('textbox', { name: 'Task' }).fill('Find the answer');
  await window.button('Start the race').click();

  // The comparison stays while its card goes to another column.
  await column(page, 'Working').getByRole('button', { name: 'Compare' }).click();
  window.world.write('../go', '');
  await expect(page.getByRole('dialog')).toContainText(/Checks pass.*Checks fail/s);
  await expect(column(page, 'Ready to review').getByRole('article')).toHaveCount(1);
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();

  await expect(page.getByRole('article', { name: 'Find the answer', exact: true })).toContainText(
    /test\/right.*Checks pass.*test\/wrong.*Checks fail/s,
  );

  const inSidebar = (name) => window.sidebar.getByRole('button', { name });
  await expect(inSidebar(/wrong · Find the answer/)).toContainText('Checks fail');
  await expect(inSidebar(/right · Find the answer/)).toContainText('Checks pass');

  await window.button('Compare').click();
  await expect(page.getByRole('dialog').locator('.line.added')).toHaveText([/right/, /wrong/]);
  await window.button('Running pages').click();
  for (const [index, answer] of ['right', 'wrong'].entries()) {
    const attempt = page.getByRole('dialog').getByRole('region').nth(index);
    await attempt.getByRole('button', { name: 'Start the dev server' }).click();
    await expect(
      attempt.frameLocator('iframe').frameLocator('iframe').getByText(answer),
    ).toBeVisible();
  }
  await window.button('Land this, archive the rest').first().click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect.poll(() => window.world.read('answer')).toBe('right\n');
  await expect(column(page, 'Landed').getByRole('article')).toHaveCount(1);
});
