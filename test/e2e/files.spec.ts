import { calls, FAILING_PROJECT, says, TINY_PNG } from '../support/world';
import { expect, test } from './window';

const README = `# Shop

![logo](logo.png) ![far](https://example.invalid/a.png) [the sum](../sum.js#L3)

<img src="x"><a href="javascript:alert(1)">Run</a><script>document.title='ran'</script><p class="floating">Plain</p>
`;

test('a file is found, edited beside the agent and in two pages, kept through a restart and saved', async ({
  open,
  page,
}) => {
  const window = await open({
    files: FAILING_PROJECT,
    settings: { permissions: { mode: 'auto' } },
    script: [
      calls('bash', { command: 'perl -pi -e s/Adds/Sums/ sum.js; echo check.js:2:9' }),
      says('Reworded.'),
    ],
  });
  const { files, world } = window;
  const editor = files.getByRole('textbox', { name: 'sum.js' });
  await window.composer.press('ControlOrMeta+p');
  await page.getByRole('combobox', { name: 'Go to file' }).fill('smjs:3:12');
  await page.keyboard.press('Enter');
  await expect(files).toContainText('Line 3, column 12');
  await expect(editor).toBeFocused();
  const second = await page.context().newPage();
  await second.goto(window.server.link);
  const secondEditor = second.getByRole('textbox', { name: 'sum.js' });
  await secondEditor.press('ControlOrMeta+End');
  await second.keyboard.type('// Second');
  await page.keyboard.press('Delete');
  await page.keyboard.type('+');
  await expect(editor.locator('span', { hasText: 'return' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+l');
  await expect(window.composer).toHaveValue(
    'From sum.js:3 (not saved):\n```\n  return a + b;\n```\n',
  );

  await window.send('Reword the comment');
  await window.answered('Reworded.');
  await second.close();
  await window.server.stop();
  await page.goto('about:blank');
  await window.serve([world.project, '-c']);
  await expect(editor).toContainText('a + b');
  await expect(files.getByRole('alert')).toContainText('changed on disk');
  expect(await window.barriers()).toEqual([]);
  await window.button('Merge both').click();
  await expect(editor).toContainText('Sums');
  await expect(editor).toBeFocused();
  await page.keyboard.press('ControlOrMeta+s');
  await expect.poll(() => world.read('sum.js')).toMatch(/Sums[^]*a \+ b[^]*Second/);

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('amounts');
  await expect(files.locator('.cm-searchMatch')).toHaveText('amounts');
  await window.log.locator('[data-fold]').first().click();
  await window.log.getByRole('link', { name: 'check.js:2:9' }).click();
  await expect(files).toContainText('Line 2, column 9');
});

test('the tree takes keys, search leads to its line, and previews run and fetch nothing', async ({
  open,
  page,
}) => {
  const window = await open({
    files: {
      ...FAILING_PROJECT,
      'docs/README.md': README,
      'docs/logo.png': Buffer.from(TINY_PNG, 'base64'),
    },
  });
  const { files, world } = window;
  const rows = files.getByRole('treeitem');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  world.write('sum.js', `${FAILING_PROJECT['sum.js']}// More\n`);
  await window.composer.press('ControlOrMeta+Shift+E');
  await expect(rows).toHaveText(['docs', 'check.js', 'sum.js']);
  await expect(rows.last().locator('[data-mark=M]')).toBeVisible();
  await press('c', 'F2');
  await page.keyboard.type('test\n');
  await expect(rows).toHaveText(['docs', 'sum.js', 'test.js']);
  await press('Delete');
  await expect(rows).toHaveCount(2);
  await window.button('Restore').click();
  await expect(rows).toHaveCount(3);
  await files.getByRole('tree').press('Home');
  await press('ArrowRight');
  await expect(rows).toHaveCount(5);
  expect(await window.barriers()).toEqual([]);
  await press('ArrowDown', 'Enter');
  await expect(files.locator('figure')).toContainText('1 × 1');

  await press('ControlOrMeta+Shift+H');
  await files.getByRole('textbox', { name: 'Search in files' }).fill('the sum');
  await expect(files).toContainText('1 line in 1 file');
  await press('ArrowDown', 'Enter');
  await expect(files).toContainText('Line 3, column 58');
  await files.getByRole('button', { name: 'Preview' }).click();
  const preview = files.getByRole('article');
  await expect(preview.getByRole('img', { name: 'logo' })).toHaveAttribute(
    'src',
    /^data:image\/png/,
  );
  await expect(preview.locator('img')).toHaveCount(1);
  await expect(preview.locator('script, [class], [href^=javascript]')).toHaveCount(0);
  await preview.getByRole('link', { name: 'the sum' }).click();
  await expect(files.locator('.cm-activeLine')).toContainText('a - b');
});
