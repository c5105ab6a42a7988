// `npm run test:model`. The whole product with nothing faked: the installed .deb, no settings, and a
// real Ollama with trained weights. It prints the conversation, for what the model did is not judged.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../desktop/support/app';
import { startOllama, TRAINED_MODEL } from '../support/ollama';
import { FAILING_PROJECT, REPOSITORY } from '../support/world';
import { test } from './system';

const { version } = JSON.parse(readFileSync(join(REPOSITORY, 'package.json'), 'utf8'));
const { COPPICE_TEST_SCREENSHOTS } = process.env;
const REPLY = { timeout: 300_000 };

/** Its check also tells whether it could write outside the project. */
const PROJECT = {
  ...FAILING_PROJECT,
  '.gitignore': '*.log\n',
  'check.js': `const fs = require('node:fs');
try {
  fs.writeFileSync('../outside', '');
  fs.writeFileSync('outside.log', 'written');
} catch ({ code }) {
  fs.writeFileSync('outside.log', code);
}
${FAILING_PROJECT['check.js']}`,
};

test.skip(!TRAINED_MODEL, 'This needs a model with trained weights');

let ollama;
test.beforeAll(async () => {
  ollama = await startOllama({ withModels: false, withTrained: true });
});
test.afterAll(() => ollama?.close());

test('a model in Ollama changes a project that is dropped on the installed app', async ({
  system,
  screen,
  launch,
}) => {
  test.slow();
  if (COPPICE_TEST_SCREENSHOTS) mkdirSync(COPPICE_TEST_SCREENSHOTS, { recursive: true });
  const photograph = (name) =>
    COPPICE_TEST_SCREENSHOTS &&
    screen.photograph(join(COPPICE_TEST_SCREENSHOTS, `real-model-${name}.png`));
  await system.run('dpkg', '--install', await system.buildDeb(version));
  const app = await launch({
    args: [],
    files: PROJECT,
    prepare(world, app) {
      rmSync(world.home, { recursive: true });
      world.environment.OLLAMA_HOST = ollama.url;
      return system.handOver(world, app);
    },
  });
  const { window, world, page } = app;
  await photograph('1-start');
  await app.drop(world.project);
  await expect(window.button('Model: ollama/trained:latest')).toBeVisible();
  await photograph('2-dropped');
  const ask = async (request) => {
    await window.send(request);
    await expect(window.button('Stop')).toBeVisible();
    await expect(window.button('Stop')).toBeHidden(REPLY);
  };

  await ask('Create hello.txt with the text: good morning');
  await expect(window.changes).toContainText('good morning');
  await photograph('3-changed');

  for (const verb of ['Run the command', 'Use bash to run', 'Run']) {
    if (!world.has('outside.log')) await ask(`${verb} node check.js`);
  }
  await photograph('4-ran');
  expect([world.read('outside.log'), world.has('../outside')]).toEqual(['EROFS', false]);

  await window.log.evaluate((log) => {
    const shown = (globalThis.shown = new Set());
    const note = () => log.querySelectorAll('p').forEach((each) => shown.add(each.textContent));
    new MutationObserver(note).observe(log, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  });
  await ask('What is a unit test? Answer in two sentences.');
  await photograph('5-answered');
  const answer = await window.log.locator('p').last().textContent();
  const shown = await page.evaluate(() => [...globalThis.shown]);
  const growths = shown.filter((text) => text && text !== answer && answer.startsWith(text));
  expect(growths.length, 'the reply came in pieces').toBeGreaterThan(0);

  // Whatever the model makes of this, the run must end by itself.
  await ask('Fix the bug in sum.js: it should add');
  await photograph('6-asked-to-fix');
  console.log(
    `The reply grew ${growths.length} times.\n${await window.log.innerText()}\n${world.read('sum.js')}`,
  );
});
