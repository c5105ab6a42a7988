import { expect, test } from './window';

test('a shortcut right after Esc opens a dialog that stays, and the keys are listed', async ({
  open,
  page,
}) => {
  const window = await open();
  await expect(window.composer).toBeFocused();
  const palette = page.getByRole('combobox', { name: 'Command palette' });
  await page.keyboard.press('Control+Shift+k');
  await palette.fill('first');
  await page.evaluate(async () => {
    const dialog = document.querySelector('dialog[open]');
    const closed = new Promise((resolve) => dialog.addEventListener('close', resolve));
    dialog.requestClose();
    await Promise.resolve();
    const key = { code: 'KeyK', key: 'K', ctrlKey: true, shiftKey: true, bubbles: true };
    document.body.dispatchEvent(new KeyboardEvent('keydown', key));
    await closed;
  });
  await expect(palette).toHaveValue('');
  await expect(palette).toBeVisible();

  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+/');
  await expect(page.getByRole('dialog').locator('p')).toContainText([
    /New agent\s*Alt N/,
    /Command palette\s*Ctrl K/,
    /Changes\s*Ctrl Shift D/,
    /Terminal\s*Ctrl `/,
    /Search all sessions\s*Ctrl Shift F/,
    /Settings\s*Ctrl ,/,
  ]);
});
