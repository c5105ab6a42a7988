import { assistant, saveSession, user } from '../features/history/support';
import { call, calls, says } from '../support/world';
import { choose, expect, test } from './window';

const fromEnd = (log) =>
  log.evaluate((each) => each.scrollHeight - each.clientHeight - each.scrollTop);

test('Markdown is drawn, code is coloured and copied, and HTML stays text', async ({
  open,
  page,
}) => {
  const text = () =>
    [
      '**Bold** [site](https://example.com) [trap](javascript:alert(1))',
      `<img src=/icon.svg onerror="window.ran = true"> ![remote](${picture})`,
      '<script>window.ran = true</script>',
      'Inline <code><button>Allow</button></code>',
      '```js\nconst answer = "<b>";\n```',
    ].join('\n\n');
  const window = await open({ script: () => says(text()) });
  const picture = `${window.world.model.url}/picture.png`;
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await window.send('Show me');

  await expect(window.log.locator('strong')).toHaveText('Bold');
  await expect(window.log.locator('.hljs-keyword')).toHaveText('const');
  await expect(window.log).toContainText('<script>window.ran = true</script>');
  await expect(window.log.getByRole('link')).toHaveText(['site', 'Image: remote']);
  await expect(window.log.locator('img, script')).toHaveCount(0);
  await expect(window.button('Allow')).toHaveCount(0);
  await expect(window.sidebar).toContainText('Done');
  await window.log.locator('figure').getByRole('button').click();
  await expect.poll(() => window.clipboard()).toBe('const answer = "<b>";');
  expect(await page.evaluate(() => globalThis.ran)).toBeUndefined();
  expect(requested).not.toContain(picture);
});

test('thinking and calls fold and unfold, and a streaming reply keeps its end in view', async ({
  open,
  page,
}) => {
  const looks = [call('read', { path: 'a.txt' }), call('grep', { pattern: 'alpha' })];
  const window = await open({
    files: { 'a.txt': 'alpha\n' },
    script: [
      { thinking: 'A private thought.', toolCalls: looks },
      says('Seen.'),
      { text: `${'A paragraph.\n\n'.repeat(100)}Last words.`, chunkChars: 25, chunkDelayMs: 8 },
    ],
  });
  await window.send('Look');
  await window.answered('Seen.');
  await expect(window.log).toContainText('Read 1 file, made 1 search');
  await expect(window.log).not.toContainText('A private thought.');
  await window.log.getByRole('button', { name: /Thought/ }).click();
  await expect(window.log).toContainText('A private thought.');
  await page.keyboard.press('ControlOrMeta+o');
  await expect(window.log).toContainText('a.txt:1:alpha');

  await window.send('Talk');
  await window.answered('Last words.');
  await expect.poll(() => fromEnd(window.log)).toBeLessThan(2);
});

test('a card shows the diff, takes digits only while focused, and passes on what to do instead', async ({
  open,
  page,
}) => {
  const window = await open({
    settings: { permissions: { mode: 'review' } },
    script: [
      calls('write', { path: 'a.txt', content: 'first\n' }),
      calls('write', { path: 'b.txt', content: 'second\n' }),
    ],
  });
  await window.send('Write');
  await expect(window.card).toContainText('first');
  await page.keyboard.type('1');
  await expect(window.composer).toHaveValue('1');
  await page.keyboard.press('Tab');
  await page.keyboard.press('4');
  await page.keyboard.type('Use b.txt, step 1\n');

  await expect(window.card).toContainText('second');
  expect(window.world.results[0]).toContain('Use b.txt, step 1');
  await page.keyboard.press('Tab');
  await page.keyboard.press('1');
  await expect(window.log).toContainText('done');
  expect([window.world.has('a.txt'), window.world.read('b.txt')]).toEqual([false, 'second\n']);
});

test("a command's output shows while it runs, and Esc stops it", async ({ open, page }) => {
  const window = await open({
    settings: { permissions: { mode: 'auto' } },
    script: [calls('bash', { command: 'echo $((6 * 7)); sleep 600' })],
  });
  await window.send('Run');
  await expect(window.log).toContainText('42');
  await page.keyboard.press('Escape');
  await expect(window.log).toContainText('You stopped the agent.');
});

test('a retry counts down, a refused key is replaced, and a cut reply goes on', async ({
  open,
  page,
}) => {
  const window = await open({
    script: [
      { status: 429, headers: { 'retry-after': '300' } },
      { status: 401 },
      { status: 401 },
      { text: 'Ba', stop: 'length' },
      says('Back.'),
    ],
    prepare(world) {
      delete world.environment.TEST_KEY;
      world.write('../.coppice/.env', 'TEST_KEY=dummy-old\n');
    },
  });
  await window.send('Hello');
  await expect(window.log).toContainText(/Trying again in 2\d\d s \(1 of 5\)/);
  await page.keyboard.press('Escape');
  await expect(window.log).toContainText('You stopped the agent.');
  await window.send('Again');
  await expect(window.log).toContainText('Enter another in the window');
  await window.log.getByRole('button', { name: 'Try again', exact: true }).click();
  await window.requested(3);
  await page.getByLabel('New key for test').fill('dummy-new');
  await window.button('Save and try again').click();
  await expect(window.log).toContainText('The reply was cut off at the output limit.');
  await window.log.getByRole('button', { name: 'Go on' }).click();
  await expect(window.log).toContainText('Back.');
  expect(window.world.model.requests.at(-1).headers.authorization).toBe('Bearer dummy-new');
});

test('at the limit on requests the window asks whether to go on', async ({ open }) => {
  const window = await open({
    settings: { maxTurns: 1 },
    script: [calls('glob', { pattern: '*' }), says('Finished.')],
  });
  await window.send('Work');
  await expect(window.sidebar).toContainText('1 needs you');
  await window.button('Go on').click();
  await expect(window.log).toContainText('Finished.');
});

test('a long conversation is virtualised and paged, and followed only from its end', async ({
  open,
  page,
}) => {
  const reply = Promise.withResolvers();
  const step = (index) => ({
    text: `Step ${index}.`,
    ...calls('read', { path: 'a.txt', limit: index + 1 }),
  });
  const window = await open({
    files: { 'a.txt': 'a' },
    script: (_request, index) =>
      index < 150 ? step(index) : index === 150 ? says('The end.') : reply.promise,
    prepare: (world) => world.run(['-p', 'The very first message']),
    args: ['-c'],
  });
  await expect(window.log.getByText('The end.')).toBeInViewport();
  expect(await window.log.getByText(/^Step/).count()).toBeLessThan(60);

  await window.send('More');
  await expect(window.log.getByText('Working…')).toBeInViewport();
  await window.log.hover();
  await page.mouse.wheel(0, -500);
  await expect(window.button('Jump to latest')).toBeVisible();
  reply.resolve({
    text: `${'A paragraph.\n\n'.repeat(80)}Last words.`,
    chunkChars: 40,
    chunkDelayMs: 5,
  });
  await expect(window.sidebar).toContainText('Done');
  expect(await fromEnd(window.log)).toBeGreaterThan(400);
  await window.button('Jump to latest').click();
  await expect(window.log.getByText('Last words.')).toBeInViewport();

  await expect(async () => {
    await page.keyboard.press('ControlOrMeta+ArrowUp');
    await expect(window.log.getByText('The very first message')).toBeInViewport({ timeout: 500 });
  }).toPass();

  // In the composer, the keys move the caret first.
  await page.reload();
  await window.composer.fill('Typed');
  await page.keyboard.press('ControlOrMeta+Home');
  await expect(window.log.getByText('Last words.')).toBeInViewport();
  await page.keyboard.press('ControlOrMeta+Home');
  await expect(window.log.getByText('The very first message')).toBeInViewport();
  await window.composer.fill('');
  await page.keyboard.press('ControlOrMeta+End');
  await expect(window.log.getByText('Last words.')).toBeInViewport();
  await page.keyboard.press('PageUp');
  await expect(window.button('Jump to latest')).toBeVisible();
});

test('two sessions run at once, each with its own status and draft', async ({ open, page }) => {
  const window = await open({
    script: ({ userTexts }) =>
      userTexts[0] === 'Slow task' ? { hang: true } : says('Quick answer.'),
  });
  await window.send('Slow task');
  await expect(window.sidebar.getByRole('button', { name: /Slow task/ })).toContainText('Working');
  await window.composer.fill('A note for the slow one');
  await page.keyboard.press('Alt+n');
  await choose(page.getByLabel('Works in'), 'The folder itself');
  await window.button('Start').click();
  await expect(window.composer).toHaveValue('');
  await window.send('Quick task');
  await expect(window.sidebar.getByRole('button', { name: /Quick task/ })).toContainText('Done');
  await expect(window.sidebar.getByRole('button', { name: /Slow task/ })).toContainText('Working');
  await page.keyboard.press('ControlOrMeta+2');
  await expect(window.composer).toHaveValue('A note for the slow one');
  await expect(window.log).not.toContainText('Quick answer.');
});

test('a long session opens, and a reply grows in it without being drawn anew', async ({ open }) => {
  const lines = Array.from({ length: 45 }, (_, index) => (index % 10 ? `let a${index};` : ''));
  const items = Array.from({ length: 25 }, (_, index) => `${index + 1}. item ${index} in a.txt`);
  const text = `${items.join('\n')}\n\n\`\`\`js\n${lines.join('\n')}\n\`\`\`\n\nThe end`;
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const pauseAt = Math.ceil(text.indexOf('a25') / 20);
  const beforeChunk = (index) => index > pauseAt && released;
  const filler = Array.from({ length: 3000 }, (_, index) =>
    [user, assistant][index % 2](`Line ${index} ${'.'.repeat(100)}`),
  );
  const content = [{ type: 'text', text: 'Lines' }];
  const sizes = { tokensBefore: 90_000, tokensAfter: 100 };
  filler.splice(2990, 0, { type: 'compaction', kept: 0, content, summary: 'Lines', ...sizes });
  const window = await open({
    files: { 'a.txt': '' },
    script: [{ text, chunkChars: 20, chunkDelayMs: 2, beforeChunk }],
    prepare: (world) => saveSession(world, 'Long', filler, { at: Date.now() - 2 * 86_400_000 }),
  });
  const { log } = window;
  await window.sidebar.getByTitle('Long', { exact: true }).click();
  await expect(log).toContainText('Line 2999');
  await expect(window.composer).toBeFocused();
  await window.send('Write');
  await expect(log).toContainText('a22');
  // The first listing is drawn once more, when the highlighter has come.
  await expect(log.locator('pre .lines .hljs-keyword').first()).toBeAttached();
  const early = await log.locator('pre .lines').first().elementHandle();
  release();

  await expect(log).toContainText('The end');
  await expect(window.button('Stop')).toBeHidden();
  expect(await early.evaluate(({ isConnected }) => isConnected)).toBe(true);
  expect(await log.locator('pre > code').textContent()).toBe(lines.join('\n'));
  await expect(log.locator('ol > li > a')).toHaveCount(items.length);
  await expect(log.locator('ol')).toHaveCount(1);
  expect(await log.locator('*').count()).toBeLessThan(1500);
});
