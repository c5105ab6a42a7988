import { calls, FAILING_PROJECT, says } from '../support/world';
import { choose, expect, test, Window } from './window';

/** A browser of their own, on a line that the test can cut. */
async function guestAt(browser, link, viewport) {
  const page = await browser.newPage({ viewport, hasTouch: viewport?.width < 800 });
  const guest = Object.assign(new Window(page), { faults: [], isCut: false });
  page.on('pageerror', (error) => guest.faults.push(error.stack));
  await page.routeWebSocket('**/ws', (line) => {
    if (guest.isCut) return line.close();
    guest.cut = () => ((guest.isCut = true), line.close());
    line.connectToServer().onMessage((text) => {
      if (JSON.parse(text).type === 'error') guest.faults.push(text);
      line.send(text);
    });
  });
  await page.goto(link);
  return guest;
}

/** The controls on screen that are too small for a finger. A checkbox is pressed by its label. */
function smallTargets({ page }) {
  return page.locator('button, summary, input, textarea, [role=option]').evaluateAll((controls) =>
    controls.flatMap((control) => {
      const { width, height } = (control.closest('label') ?? control).getBoundingClientRect();
      const isSmall = control.checkVisibility() && Math.min(width, height) < 44;
      return isSmall ? `${width} × ${height}: ${control.outerHTML.slice(0, 150)}` : [];
    }),
  );
}

async function invite(dialog, name, role, scope) {
  await dialog.getByLabel('Name').fill(name);
  await choose(dialog.getByLabel('Role'), role);
  if (scope) await choose(dialog.getByLabel('Access to'), scope);
  await dialog.getByRole('button', { name: 'Create link' }).click();
  await expect(dialog.getByRole('img', { name: 'The link as a QR code' })).toBeVisible();
  const link = await dialog.getByLabel('Invitation link').inputValue();
  await dialog.getByRole('button', { name: 'Invite someone else' }).click();
  return link;
}

test('an owner, a viewer and a reviewer follow one running agent', async ({
  open,
  page,
  browser,
}) => {
  const owner = await open({
    files: FAILING_PROJECT,
    script: [
      calls('read', { path: 'sum.js' }),
      calls('edit', { path: 'sum.js', old_string: 'a - b', new_string: 'a + b' }),
      calls('bash', { command: 'node check.js' }),
      says('The check passes now.'),
      says('Comment 1: They are in cents.'),
      says('I will add one.'),
    ],
  });
  await owner.send('Fix the sum');
  await expect(owner.card).toBeVisible();
  await expect(page.getByText('Sharing is on')).toHaveCount(0);
  await owner.button('Share').click();
  const dialog = page.getByRole('dialog', { name: 'Share' });
  const links = [
    await invite(dialog, 'Vic', 'Viewer', 'The project shop'),
    await invite(dialog, 'Rae', 'Reviewer'),
  ];
  await page.keyboard.press('Escape');

  // The viewer, on a phone, comes in by the board and can do nothing but look.
  const viewer = await guestAt(browser, links[0], { width: 400, height: 800 });
  const reviewer = await guestAt(browser, links[1], { width: 1200, height: 800 });
  await expect(viewer.page.getByRole('region', { name: 'Needs you' })).toContainText('check.js');
  await expect(viewer.page.getByRole('button')).toHaveText(['Fix the sum']);
  await viewer.button('Fix the sum').click();
  for (const guest of [viewer, reviewer]) {
    await expect(guest.card).toContainText('node check.js');
    await expect(guest.card.getByRole('button')).toHaveCount(0);
  }
  await expect(viewer.composer).toHaveCount(0);
  expect((await viewer.card.boundingBox()).width).toBeLessThan(400);
  await expect(owner.button('Sharing is on · 2 here')).toBeVisible();
  await expect(
    page.getByRole('img', { name: 'Watching: Vic, viewer, Rae, reviewer' }),
  ).toBeVisible();

  await reviewer.button('Comment on line 3').click();
  await reviewer.page.getByRole('textbox', { name: 'Comment' }).fill('Are these <b>cents</b>?');
  await expect(reviewer.button('Send to agent')).toHaveCount(0);
  await reviewer.button('Add to review').click();
  await expect(owner.changes).toContainText(/Rae \(guest\).*Are these <b>cents<\/b>\?/);

  // What happens while the viewer's line is down is there once it is back.
  await viewer.cut();
  await expect(viewer.page.getByRole('alert')).toContainText('connection');
  await owner.card.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(reviewer.log).toContainText(/Owner allowed\s*node check\.js.*The check passes now/);
  await expect(viewer.log).not.toContainText('The check passes now');
  viewer.isCut = false;
  await expect(viewer.log).toContainText(/Owner allowed\s*node check\.js.*The check passes now/);
  await expect(viewer.card).toHaveCount(0);

  await owner.button('Send 1 comment').click();
  await expect(reviewer.changes).toContainText('They are in cents.');
  await reviewer.button('Sign off').click();
  await expect(owner.changes).toContainText('Rae (guest) signed off');
  await reviewer.send('Please add a test');
  await owner.button('Pass on').click();
  await expect(viewer.log).toContainText(/Rae \(guest\)\s*Please add a test.*I will add one/);
  await viewer.page.getByRole('tab', { name: 'Changes' }).click();
  await expect(viewer.changes).toContainText('Are these <b>cents</b>?');
  await expect(
    viewer.changes.getByRole('button', { name: /Revert|Reply|Comment|edit/ }),
  ).toHaveCount(0);

  await owner.type('echo from-$((1 + 1))');
  await expect(reviewer.terminal).toHaveCount(0);
  await owner.button('Let guests read this terminal').click();
  await expect(reviewer.terminal).toContainText('from-2');

  await owner.send('/share');
  await owner.button('Revoke the link of Rae').click();
  await expect(reviewer.page.getByRole('alert')).toContainText('This link has been revoked');
  await expect(reviewer.log).toHaveCount(0);
  await reviewer.page.reload();
  await expect(reviewer.page.getByRole('alert')).toContainText('This link has been revoked');
  await expect(owner.button('Sharing is on · 1 here')).toBeVisible();
  await expect(viewer.changes).toBeVisible();
  await owner.button('Stop sharing').click();
  await expect(viewer.page.getByRole('alert')).toContainText('This link has been revoked');
  await expect(page.getByText('Sharing is on')).toHaveCount(0);
  expect([...viewer.faults, ...reviewer.faults]).toEqual([]);
  for (const guest of [viewer, reviewer]) await guest.page.close();
});

test("a driver sends and answers, short of what is the owner's", async ({
  open,
  page,
  browser,
}) => {
  const owner = await open({
    args: ['--invite', 'driver:Dee', '.'],
    script: [
      says('Ready.'),
      calls('bash', { command: 'touch made' }),
      calls('bash', { command: 'touch out', unsandboxed: true }),
    ],
  });
  await owner.send('Get ready');
  const driver = await guestAt(browser, await owner.server.nextLine(), { width: 400, height: 800 });
  await expect(driver.button('Get ready')).toBeVisible();
  expect(await smallTargets(driver)).toEqual([]);
  await driver.button('Get ready').click();
  await driver.composer.fill('Make a file');
  await driver.page.reload();
  await expect(driver.composer).toHaveValue('Make a file');
  await driver.composer.press('Enter');
  await expect(driver.card.getByRole('button')).toHaveText([/Allow/, /Deny/, /Say what/]);
  expect(await smallTargets(driver)).toEqual([]);
  await driver.card.getByRole('button', { name: 'Allow' }).click();
  await expect(owner.log).toContainText(
    /Dee \(guest\)\s*Make a file.*Dee \(guest\) allowed\s*touch made/,
  );
  await expect(driver.card).toContainText('Only the owner can allow this.');
  await expect(driver.card.getByRole('button')).toHaveText([/Deny/, /Say what/]);
  await driver.button('Say what to do').click();
  await driver.card.getByRole('textbox').fill('Stay inside');
  await owner.button('Stop').click();
  await expect(driver.composer).toHaveValue('Stay inside');

  owner.world.write('notes.txt', 'one\n');
  await driver.page.getByRole('tab', { name: 'Changes' }).click();
  await driver.button('Comment on line 1').click();
  await driver.page.getByRole('textbox', { name: 'Comment' }).fill('Only one?');
  await driver.button('Add to review').click();
  await expect(driver.button('Reply')).toBeVisible();
  await driver.changes.getByLabel('Which changes').click();
  await expect(driver.page.getByRole('option').first()).toBeVisible();
  expect(await smallTargets(driver)).toEqual([]);
  await owner.send('/share');
  await choose(page.getByLabel('Role'), 'Driver');
  await expect(page.getByRole('dialog')).toContainText('amounts to running commands');
  expect([owner.world.has('made'), driver.faults]).toEqual([true, []]);
  await driver.page.close();
});

test("a read rule withholds a command's output until the owner shares it", async ({
  open,
  page,
  browser,
}) => {
  const owner = await open({
    settings: { permissions: { mode: 'auto', deny: ['read(.env)'] } },
    script: [calls('bash', { command: 'echo $((6 * 7))00' }), says('It ran.')],
  });
  await owner.send('Count');
  await expect(page.getByText('It ran.')).toBeVisible();
  await owner.button('Share').click();
  const dialog = page.getByRole('dialog', { name: 'Share' });
  const viewer = await guestAt(browser, await invite(dialog, 'Vic', 'Viewer'));
  await viewer.page.getByText('echo $((6 * 7))00').click();
  await expect(viewer.page.getByText('Output is withheld from guests')).toBeVisible();
  await dialog.getByLabel('Share output with Vic').check();
  await expect(viewer.page.getByText('4200')).toBeVisible();
  expect(viewer.faults).toEqual([]);
  await viewer.page.close();
});
