import { freeAddress, OLLAMA, standIn, startOllama, startRegistry } from '../support/ollama';
import { expect, test } from './window';

const settingsOf = (world) => JSON.parse(world.read('../.coppice/config.json'));

function wizardIn(page) {
  const dialog = page.getByRole('dialog', { name: 'A model on this computer' });
  const button = (name) => dialog.getByRole('button', { name, exact: true });
  return {
    dialog,
    button,
    terminal: dialog.locator('.xterm-rows'),
    radio: (name) => dialog.getByRole('radio', { name }),
    figure: (name) => dialog.locator('dl > div').filter({ hasText: name }).getByRole('definition'),
    shows: (name) => expect(dialog.getByRole('heading', { name, exact: true })).toBeVisible(),
    async download(source) {
      await dialog.getByLabel('Another model').fill(source);
      await button('Download').click();
    },
  };
}

test.describe('with a real Ollama', () => {
  test.skip(!OLLAMA || process.platform !== 'linux', 'Needs Linux and COPPICE_TEST_OLLAMA');
  let registry;
  test.beforeEach(async () => (registry = await startRegistry()));
  test.afterEach(() => registry.close());

  test('a first run goes from no Ollama to a working agent', async ({ open, page }) => {
    test.slow();
    const address = await freeAddress();
    const window = await open({
      api: null,
      files: { 'limits.js': 'export const MAX_RETRIES = 2;\n' },
      prepare(world) {
        Object.assign(world.environment, { OLLAMA_HOST: address, OLLAMA_NO_CLOUD: '1' });
        registry.stock(world.environment.HOME);
        const installer = `ln -s '${OLLAMA}' '${standIn(world)}/ollama' && echo Install complete`;
        standIn(world, { curl: `echo "${installer}"` });
      },
    });
    const { world } = window;
    const wizard = wizardIn(page);
    const { dialog, button } = wizard;

    await page.getByRole('button', { name: /^A model on this computer/ }).click();
    await wizard.shows('Ollama is not installed');
    await expect(dialog).toContainText('curl -fsSL https://ollama.com/install.sh | sh');
    expect(world.has('../bin/ollama')).toBe(false);
    await button('Install Ollama').click();
    await expect(wizard.terminal).toContainText('Install complete');
    await wizard.shows('Ollama is not running');
    await button('Start Ollama').click();
    await wizard.shows('Ollama is ready');
    await button('Continue').click();

    await expect(wizard.radio(/Recommended/)).toBeChecked();
    registry.hold();
    await wizard.download(registry.source('editor'));
    await expect(dialog.getByRole('progressbar')).toHaveAttribute('aria-valuenow', /^(49|50)$/);
    await expect(dialog).toContainText('MB/s');
    await button('Cancel').click();
    await wizard.shows('Download cancelled');
    registry.release();
    await button('Resume').click();

    await wizard.shows('Choose the context size');
    expect(registry.offsets.at(-1)).toBeGreaterThan(0);
    await expect(dialog.getByRole('radio')).toHaveCount(4);
    await expect(wizard.radio(/^16,384 tokens.*14,336/)).toBeVisible();
    await wizard.radio(/^4,096/).check();
    await expect(dialog).toContainText('Below 8,192 tokens');
    await wizard.radio(/^32,768 tokens.*28,672/).check();
    await button('Continue').click();

    await button('Show the settings that save memory').click();
    const cache = dialog.getByRole('listitem').filter({ hasText: 'OLLAMA_KV_CACHE_TYPE' });
    await expect(cache).toContainText('Not set');
    await button('Apply and restart Ollama').click();
    await wizard.shows('Ollama is set to save memory');
    await button('Continue').click();

    await wizard.shows('It works');
    await expect(wizard.figure('Real window')).toHaveText('32,768');
    await expect(wizard.figure('Load time')).toHaveText(/\d s$/);
    await expect(wizard.figure('Tokens a second')).toHaveText(/^\d/);
    await expect(wizard.figure('On the GPU')).toHaveText(/^\d+%$/);
    expect(world.read('limits.js')).toContain('= 2');
    await button('Use this model').click();

    const model = `ollama/${registry.listed('editor')}`;
    await expect(window.button(`Model: ${model}`)).toBeVisible();
    expect(settingsOf(world)).toMatchObject({
      model,
      modelOverrides: { [model]: { contextWindow: 32_768 } },
    });
    await window.send('Raise the retries');
    await expect(window.log).toContainText('the task is done');
    expect(world.read('limits.js')).toContain('= 5');
  });

  test('no server, a failed pull, no tools and a failed proof each say what to do', async ({
    open,
    page,
  }) => {
    const ollama = await startOllama({ withModels: false });
    try {
      registry.stock(ollama.folder);
      const window = await open({ prepare: (world) => standIn(world) });
      const wizard = wizardIn(page);
      const { dialog, button } = wizard;
      const connect = async (address) => {
        await dialog.getByLabel('Address of Ollama').fill(address);
        await button('Connect').click();
      };

      await window.send('/setup');
      await wizard.shows('Ollama cannot be reached');
      await expect(button('Continue')).toBeDisabled();
      await connect(await freeAddress());
      await expect(dialog.getByRole('alert')).toContainText('Nothing answers at');
      await connect(new URL(ollama.url).host);
      await button('Continue').click();

      await wizard.download(registry.source('absent'));
      await wizard.shows('The download failed');
      await expect(dialog.getByRole('alert')).toContainText('The registry has no model');
      await button('Back').click();
      await wizard.download(`${await freeAddress()}/library/editor`);
      await expect(dialog.getByRole('alert')).toContainText('cannot reach the registry');
      await button('Back').click();

      await wizard.download(registry.source('plain'));
      await expect(wizard.radio(/plain.*Cannot call tools/)).toBeChecked();
      await expect(button('Continue')).toBeDisabled();

      await wizard.download(registry.source('reader'));
      await wizard.shows('Choose the context size');
      await button('Continue').click();
      await wizard.shows('There is memory to spare');
      await button('Continue').click();
      await wizard.shows('The proof failed');
      await expect(dialog).toContainText(
        'never edited the file. Try again, or take a larger model',
      );
      await button('Choose another model').click();
      await wizard.shows('Choose a model');
      expect(settingsOf(window.world).model).toBe('test/scripted');
    } finally {
      await ollama.close();
    }
  });
});

test('a silent model shows what it does and for how long, and can be diagnosed', async ({
  open,
  page,
}) => {
  await page.clock.install();
  const window = await open({
    api: 'ollama',
    script: [{ hang: true }],
    prepare: (world) => standIn(world),
  });
  await window.send('Hello');
  await expect(page.getByText('The model is reading the prompt…')).toBeVisible();
  await page.clock.fastForward('02:10');
  await expect(page.getByText(/^2 min \d+ s$/)).toBeVisible();
  await window.button('Seems stuck? Diagnose').click();
  await expect(page.getByText('Ollama answers, and has scripted in memory.')).toBeVisible();
});
