import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { join, relative } from 'node:path';
import { choose } from '../e2e/window';
import { tryingWebRtc } from '../features/preview/server';
import { sandboxWorks } from '../support/sandbox-works';
import { calls, REPOSITORY, says } from '../support/world';
import { expect, test } from './support/app';

test.skip(process.platform !== 'linux' || !sandboxWorks, 'The default settings need the sandbox');

const { COPPICE_TEST_SCREENSHOTS } = process.env;
const VITE = `'${process.execPath}' '${join(REPOSITORY, 'node_modules/vite/bin/vite.js')}'`;
const SHOP = {
  '.gitignore': 'node_modules\n',
  'package.json': JSON.stringify({ type: 'module', scripts: { dev: `${VITE} --port 0` } }),
  'index.html': `<!doctype html><meta charset="utf-8"><title>Tea shop</title>
<header><b>Tea shop</b><a href="#teas">Teas</a><a href="#cart">Cart</a></header>
<main></main><script type="module" src="/src/main.js"></script>`,
  'public/frame.html': '<script>console.log("A frame of another site runs")</script>',
  'src/style.css': `:root { color-scheme: light dark; font: 15px system-ui }
body { margin: 0; background: Canvas } main { padding: 4px 20px }
header { display: flex; gap: 16px; padding: 14px 20px; background: #2f6b4f; color: white }
header b { flex: 1 } header a { color: inherit }
p { display: flex; justify-content: space-between; align-items: center }
button { padding: 6px 14px; border: 0; border-radius: 6px; background: #2f6b4f; color: white }`,
  'src/cart.js': `export const cart = [];
export const total = () => cart.reduce((sum, tea) => sum + tea.price, 0).toFixd(2);
`,
  'src/main.js': `import './style.css';
import { cart, total } from './cart.js';
const TEAS = [{ name: 'Sencha', price: 4.5 }, { name: 'Oolong', price: 6 }];
const main = document.querySelector('main');
function draw() {
  if (location.hash === '#cart') return (main.innerHTML = '<h2>Cart</h2><p>Total: ' + total());
  main.innerHTML = '<h2>Teas</h2>' + TEAS.map(({ name }) => \`<p>\${name}<button>Add \${name}</button>\`).join('');
  main.querySelectorAll('button').forEach((button, at) => (button.onclick = () => cart.push(TEAS[at])));
}
const frame = Object.assign(document.createElement('iframe'), { hidden: true });
frame.src = location.origin.replace('localhost', '127.0.0.1') + '/frame.html';
document.body.append(frame);
addEventListener('hashchange', draw);
draw();
`,
};

const browse = (action, more) => calls('browser', { action, ...more });

const STEPS = [
  calls('job_start', { command: 'npm run dev' }),
  browse('open'),
  browse('click', { target: 'Add Sencha' }),
  browse('click', { target: 'Cart' }),
  calls('read', { path: 'src/cart.js' }),
  calls('edit', { path: 'src/cart.js', old_string: 'toFixd', new_string: 'toFixed' }),
  browse('wait', { text: 'Total: 0.00', seconds: 60 }),
  browse('resize', { width: 1280, height: 800 }),
  browse('click', { target: 'Teas' }),
  browse('click', { target: 'Add Oolong' }),
  browse('click', { target: 'Cart' }),
  browse('screenshot'),
  browse('logs'),
  says('The cart called `toFixd`. It shows its total now, and the console is clean.'),
  browse('click', { target: 'Teas' }),
  browse('screenshot'),
  says('Seen.'),
  browse('open', { url: 'public/frame.html' }),
  says('Unseen.'),
];

test('an agent starts a Vite app, clicks through it and mends an error, while the preview shows it', async ({
  launch,
  screen,
}) => {
  const [seen, hidden] = [Promise.withResolvers(), Promise.withResolvers()];
  const holds = { 4: seen.promise, 15: hidden.promise };
  const app = await launch({
    files: SHOP,
    settings: { sandbox: {} },
    // The app's own Chromium does the work.
    prepare: (world) => void (world.environment.COPPICE_BROWSER = world.path('no-browser')),
    script: async (_request, index) => (await holds[index], STEPS[index]),
  });
  const { page, window, world } = app;
  const pane = page.getByRole('region', { name: 'Preview' });
  const photograph = async (name) => {
    for (const theme of COPPICE_TEST_SCREENSHOTS ? ['light', 'dark'] : []) {
      await app.call('settings/save', { key: ['theme'], value: theme });
      await page.waitForTimeout(1500);
      await screen.photograph(join(COPPICE_TEST_SCREENSHOTS, `preview-${name}-${theme}.png`));
    }
  };
  const lastPicture = () => {
    const pictures = JSON.stringify(world.model.requests.at(-1).body).match(
      /(?<=png;base64,)[\w+/=]+/g,
    );
    const bytes = Buffer.from(pictures.at(-1), 'base64');
    return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  };
  const { path } = await app.call('worktree/create', { folder: world.project, name: 'cart' });
  await app.call('session/start', { folder: path, focus: true });
  await expect(page.getByText('coppice/cart').first()).toBeVisible();

  await window.send('The cart does not open. Find out why, and mend it.');
  await window.requested(5);
  expect(world.results[3]).toMatch(/\[error\] Uncaught TypeError: .*toFixd[^]*src\/cart\.js/);
  await pane.getByRole('button', { name: 'Console: 1 error' }).click();
  await expect(pane.getByRole('listitem').last()).toContainText('toFixd is not a function');
  await expect(pane.getByRole('textbox', { name: 'Address' })).toHaveValue(
    /^http:\/\/localhost:\d+\/#cart$/,
  );
  await expect(pane).not.toContainText('Blocked');
  await photograph('error');

  await window.composer.click();
  seen.resolve();
  await window.answered('the console is clean');
  expect(world.results[10]).toContain('Total: 6.00');
  expect(lastPicture()).toEqual([1280, 800]);
  for (const words of ['[vite] connected', 'A frame of another site runs'])
    expect(world.results[12]).toContain(words);
  expect(world.results[12]).not.toMatch(/\[(error|request)\]/);
  expect(world.read(join('..', relative(world.root, path), 'src/cart.js'))).toContain('toFixed');
  expect(world.read('src/cart.js')).toContain('toFixd');
  // The agent's clicks have not taken the keyboard.
  await screen.type('Mine');
  await expect(window.composer).toHaveValue('Mine');
  await choose(pane.getByRole('combobox', { name: 'Size of the page' }), 'Fit');
  await photograph('mended');

  // The page is a view of its own, without the bridge, and lies where the pane is.
  const shop = page
    .context()
    .pages()
    .find((each) => each.url().startsWith('http://localhost'));
  const reached = await shop.evaluate(
    async (addresses) => {
      const tries = addresses.map((address) => fetch(address, { mode: 'no-cors' }));
      const outcomes = (await Promise.allSettled(tries)).map(({ status }) => status);
      return [typeof coppiceDesktop, typeof require, ...outcomes];
    },
    ['app://coppice/', `file://${world.path('index.html')}`, `${world.model.url}/v1/models`],
  );
  expect(reached).toEqual(['undefined', 'undefined', 'rejected', 'rejected', 'rejected']);
  await expect(pane).toContainText(`Blocked: ${new URL(world.model.url).host}`);
  const datagrams = [];
  const stun = createSocket('udp4', (bytes) => datagrams.push(bytes)).bind(0, '127.0.0.1');
  await once(stun.unref(), 'listening');
  await Promise.race([shop.evaluate(tryingWebRtc(stun.address().port)), once(stun, 'message')]);
  stun.close();
  expect(datagrams).toEqual([]);

  await pane.getByRole('button', { name: 'Point at an element' }).click();
  await expect(pane.getByRole('status')).toBeVisible();
  await expect(async () => {
    const box = await pane.getByRole('img', { name: 'The previewed page' }).boundingBox();
    const [left, top] = await page.evaluate(() => [screenX, screenY + outerHeight - innerHeight]);
    await screen.click([left + box.x + 50, top + box.y + 22].map(Math.round));
    await expect(page.locator('img[src^="data:image/png"]:not([role=log] *)')).toHaveCount(1, {
      timeout: 3000,
    });
  }).toPass({ timeout: 40_000 });
  await photograph('pointed');

  // Behind another tab, and with the window put away, the agent can still use it.
  await page.getByRole('tab', { name: 'Changes' }).click();
  await window.composer.press('Enter');
  await window.requested(16);
  await screen.closeWindow();
  await expect.poll(() => screen.titles()).toEqual([]);
  hidden.resolve();
  await window.requested(17);
  expect(JSON.stringify(world.model.requests.at(-1).body)).toMatch(
    /<b>Tea shop<\/b>.*font-weight: 700;/,
  );
  expect(world.results.at(-2)).toContain('button "Add Sencha"');
  expect(world.results.at(-1)).toContain(`(${lastPicture().join('×')})`);

  // A page that no pane has ever shown has a size too.
  const { sessionId } = await app.call('session/start', { folder: world.project });
  await app.call('session/send', { sessionId, text: 'Look' });
  await window.requested(19);
  expect(world.results.at(-1)).toContain('(1280×800)');
});
