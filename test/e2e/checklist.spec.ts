import { calls, says } from '../support/world';
import { expect, test } from './window';

test('the goal and the checklist show in the pane and on the board', async ({ open, page }) => {
  const todos = [
    { content: 'Find the heron', status: 'completed' },
    { content: 'Feed the heron', status: 'in_progress' },
  ];
  const window = await open({ script: [calls('todo_write', { todos }), says('Under way.')] });
  await window.send('/goal Look after the heron');
  await expect(window.log).toContainText('Under way.');
  const items = page.getByRole('region', { name: 'Checklist' }).getByRole('listitem');
  await expect(items).toHaveText(['Find the heron', 'Feed the heron']);
  await window.button('Pause the goal').click();
  await expect(page.getByRole('region', { name: 'Goal' })).toContainText('paused');
  await window.button('Board').click();
  const card = page.getByRole('article', { name: 'Look after the heron' });
  await expect(card.getByRole('progressbar')).toHaveAttribute('aria-valuetext', '1 of 2 done');
});
