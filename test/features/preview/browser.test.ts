import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { IDLE_MS } from '../../../main/features/preview/tab';
import { loopbackServer, sandboxWorks } from '../../support/sandbox';
import { SERVE, tryingWebRtc } from './server';
import { browsing, hasChromium } from './support';

const SHOP = `<!doctype html><title>Shop</title><h1>Shop</h1>
<form onsubmit="event.preventDefault(); out.textContent = 'Found ' + q.value + ' in ' + size.value">
  <label>Search <input id="q"></label>
  <select id="size" aria-label="Size"><option>Small</option><option>Large</option></select>
</form>
<p id="out"></p>
<button onclick="console.log('buying'); fetch('/cart'); if (confirm('Sure?')) missing()">Buy</button>
<button>Same</button><button>Same</button><a href="/next.html" target="_blank">Next</a>`;

describe.skipIf(!hasChromium)('with a Chromium', () => {
  test("an agent uses its job's server unasked, and hears of what goes wrong once", async () => {
    const { browse, serve, agent } = await browsing({
      files: { 'index.html': SHOP, 'next.html': '<h1>Second</h1>' },
    });
    expect(await browse({ action: 'snapshot' })).toContain('No page is open');
    const address = await serve();
    const opened = await browse({ action: 'open' });
    expect(opened).toContain(`Page: ${address}/ "Shop" (1280×800)`);

    await browse({ action: 'select', target: 'Size', text: 'Large' });
    const typed = await browse({ action: 'type', target: 'Search', text: 'größe', submit: true });
    expect(typed).toContain('Found größe in Large');
    const [, reference] = /button "Buy" \[ref=(\w+)\]/.exec(typed);
    const clicked = await browse({ action: 'click', target: reference });
    expect(clicked).toContain("Accepted the page's confirm: Sure?");
    expect(clicked).toContain('[error] Uncaught ReferenceError: missing is not defined');
    expect(clicked).toContain(`[request] GET ${address}/cart: 404 Not Found`);
    expect(clicked).not.toContain('buying');

    const ambiguous = await browse({ action: 'click', target: 'Same' });
    expect(ambiguous).toMatch(/^2 elements match "Same"[^]*button "Same" \[ref=/);
    expect(ambiguous).not.toContain('ReferenceError');
    expect(await browse({ action: 'logs' })).toMatch(/\[log\] buying[^]*ReferenceError/);

    expect(await browse({ action: 'resize', width: 390, height: 600 })).toContain('(390×600)');
    await browse({ action: 'screenshot' });
    const [, picture] = /image\/png;base64,([\w+/=]+)/.exec(
      JSON.stringify(agent.requests.at(-1).body),
    );
    expect(Buffer.from(picture, 'base64').readUInt32BE(16)).toBe(390);

    await browse({ action: 'click', target: 'Next' });
    expect(await browse({ action: 'wait', text: 'Second' })).toContain(`${address}/next.html`);
    expect(await browse({ action: 'back' })).toContain('heading "Shop"');
  });

  test('nothing in a page gets to another port until the user allows it', async () => {
    const other = await loopbackServer();
    const there = `http://${other.host}`;
    const datagrams = [];
    const stun = createSocket('udp4', (bytes) => datagrams.push(bytes)).bind(0, '127.0.0.1');
    onTestFinished(() => void stun.close());
    await once(stun, 'listening');

    const { browse, serve, agent, latest } = await browsing({
      files: {
        'worker.js': `fetch('${there}/worker').catch(() => {}).then(() => postMessage(0))`,
        'service.js': `oninstall = (event) => event.waitUntil(fetch('${there}/service').catch(() => {}))`,
        'index.html': `<img src="${there}/image"><iframe src="${there}/frame"></iframe>
          <a href="${there}/popup" target="_blank">Pop</a>
          <script>Promise.allSettled([
                        fetch('/to?${there}/redirected'),
            ${tryingWebRtc(stun.address().port)},

            new Promise((done) => (new WebSocket('ws://${other.host}/socket').onclose = done)),
            new Promise((done) => (new Worker('worker.js').onmessage = done)),
            navigator.serviceWorker.register('service.js').then(() => navigator.serviceWorker.ready),
          ]).then(() => document.body.append('All tried'))</script>`,
      },
    });
    const [address, site] = [await serve(), await latest('preview')];
    await agent.run('/permission auto');
    const opened = await browse({ action: 'open', url: address });
    expect(opened).toContain(`GET ${there}/image: ${other.host} has not been allowed.`);
    expect(opened).toContain(`Blocked by the network rules: ${other.host}.`);
    expect(await browse({ action: 'wait', text: 'All tried', seconds: 60 })).toMatch(/^Page: /);
    await browse({ action: 'click', target: 'Pop' });
    expect(await browse({ action: 'open', url: `${address}/to?${there}/away` })).toContain(
      `The page did not load: ${other.host} has not been allowed.`,
    );
    for (const url of [there, there.replace('127.0.0.1', '[::ffff:127.0.0.1]')])
      expect(await browse({ action: 'open', url }, 'deny')).toContain('The user denied');
    expect([...other.requests, ...datagrams]).toEqual([]);
    await expect.poll(() => site.blocked).toEqual([other.host]);

    await browse({ action: 'open', url: address });
    await browse({ action: 'reach', url: other.host }, 'allow');
    await expect
      .poll(() => other.requests)
      .toEqual(expect.arrayContaining(['/image', '/frame', '/redirected', '/socket', '/worker']));
    expect(await browse({ action: 'open', url: there })).toContain('served');
  });

  test('the rules of web_fetch and the sandbox decide about a host, and plan mode only looks', async () => {
    const [denied, named, opened, asked] = await Promise.all([1, 2, 3, 4].map(loopbackServer));
    const { browse, agent, world } = await browsing({
      settings: {
        permissions: { deny: [`web_fetch(${denied.host})`], allow: [`web_fetch(${named.host})`] },
        sandbox: { enabled: false, localPorts: [Number(opened.host.split(':')[1])] },
      },
    });
    const open = ({ host }, answer) => browse({ action: 'open', url: host }, answer);
    expect(await open(denied)).toMatch(/^Refused: The rule web_fetch/);
    expect(await open(named)).toContain('served');
    expect(await open(opened)).toContain('served');
    expect(await open(asked, 'always')).toContain('served');

    expect(await browse({ action: 'open', url: 'javascript:alert(1)' })).toContain(
      'That is no http://',
    );

    // Not even the user's typing lifts a refusal.
    await agent.call('preview/open', { url: denied.host, isChosen: true });
    expect(await browse({ action: 'wait' })).toContain('The page did not load: The rule web_fetch');
    expect(denied.requests).toEqual([]);

    await agent.run('/permission plan');
    world.write('page.html', '<button>Buy</button>');
    expect(await browse({ action: 'open', url: 'page.html' })).toContain('Buy');
    expect(await browse({ action: 'click', target: 'Buy' })).toContain('Plan mode only reads');
  });

  test('a file, and each file that it loads, is judged as a read', async () => {
    const { browse, world } = await browsing({
      files: {
        'a b.html': `<h1>Größe</h1><script src="app.js"></script><iframe src="private/x.html"></iframe>
          <iframe src="../outside.html"></iframe><iframe src=".npmrc"></iframe>`,
        'app.js': 'document.body.append("Script ran")',
        'private/x.html': 'Denied words',
        '../outside.html': 'Outside words',
      },
      settings: { permissions: { deny: ['read(private/**)'] } },
    });
    world.write('.npmrc', '//registry.example/:_authToken=dummy-token-0123456789\n');
    const open = (path, answer) =>
      browse({ action: 'open', url: pathToFileURL(world.path(path)).href }, answer);
    const page = await open('a b.html');
    expect(page).toContain(`Page: ${pathToFileURL(world.path('a b.html')).href}`);
    expect(page).toMatch(/Größe[^]*Script ran[^]*hidden secret/);
    expect(page).toMatch(/GET file:\S+private\/x.html: 403/);
    expect(page).not.toMatch(/Denied words|Outside words|dummy-token/);
    expect(await open('private/x.html')).toMatch(/^Refused: The rule read/);
    expect(await open('../outside.html', 'allow')).toContain('Outside words');
  });

  test.skipIf(!sandboxWorks || process.platform !== 'linux')(
    'each worktree finds its own server at the port that it opened, with cookies of its own',
    async () => {
      const taken = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
      await once(taken, 'listening');
      onTestFinished(() => void taken.close());
      const { port } = taken.address();
      const first = await browsing({
        settings: { sandbox: {} },
        files: {
          'index.html': `<body><script>document.body.append('Had: ' + document.cookie + localStorage.length + '.');
            document.cookie = 'seen=yes'; localStorage.seen = 1</script>`,
        },
      });
      const { world, agent } = first;
      const { path } = await agent.client.call('worktree/create', {
        folder: world.project,
        name: 'b',
      });
      const second = await first.seat({ folder: path });
      world.write('only-here.html', 'In the checkout');
      for (const { serve, browse } of [first, second]) {
        await serve(port);
        expect(await browse({ action: 'open', url: `localhost:${port}` })).toContain('Had: 0.');
      }
      expect(await first.browse({ action: 'reload' })).toContain('Had: seen=yes1.');
      expect(await first.browse({ action: 'open', url: '/only-here.html' })).toContain(
        'In the checkout',
      );
      expect(await second.browse({ action: 'open', url: '/only-here.html' })).toContain('404');

      const site = await first.latest('preview');
      await expect.poll(() => site.servers).toHaveLength(1);
      await second.browse(
        { action: 'open', url: `localhost:${site.servers[0].outerPort}` },
        'deny',
      );
    },
  );

  test("the user opens a terminal's server, points at an element, and the page ends when idle", async () => {
    const { agent, latest, browse } = await browsing({
      files: {
        'index.html': `<style>body { margin: 0 } .buy { display: block; width: 120px; height: 40px; color: red }</style>
          <button class="buy">One</button><button class="buy" onclick="console.error('pressed')">Two</button>
          <script>console.warn('visit', (localStorage.visits = Number(localStorage.visits ?? 0) + 1))</script>`,
      },
    });
    const [site, log] = [await latest('preview'), await latest('preview/console')];
    const { id: terminalId } = await agent.call('terminal/open', { columns: 80, rows: 24 });
    // The first stands for a tunnel or a debugger, which prints no web address.
    const data = `${SERVE} > /dev/null & ${SERVE}\r`;
    await agent.client.call('terminal/write', { terminalId, data });
    await expect.poll(() => site.servers).toMatchObject([{ isOwn: true }, { isOwn: false }]);
    await browse({ action: 'open', url: site.servers[1].address }, 'deny');

    await agent.call('preview/open', { url: site.servers[0].address, isChosen: false });
    await expect
      .poll(() => log.entries?.at(-1))
      .toMatchObject({ level: 'warning', text: 'visit 1' });

    let element;
    void agent.call('preview/point').then((pointed) => (element = pointed));
    const click = async () => {
      for (const mouse of ['down', 'up'])
        await agent.call('preview/input', { input: { mouse, x: 20, y: 60, clicks: 1 } });
    };
    await expect.poll(async () => element ?? click(), { interval: 300 }).toBeTruthy();
    expect(element).toMatchObject({
      selector: 'button.buy:nth-child(2)',
      html: expect.stringMatching(/^<button class="buy".*>Two<\/button>$/),
      styles: expect.stringContaining('color: rgb(255, 0, 0);'),
    });
    const picture = Buffer.from(element.picture.data, 'base64');
    expect([picture.readUInt32BE(16), picture.readUInt32BE(20)]).toEqual([128, 56]);

    const timers = vi.spyOn(globalThis, 'setTimeout');
    onTestFinished(() => timers.mockRestore());
    await browse({ action: 'snapshot' });
    timers.mock.calls.findLast(([, delay]) => delay === IDLE_MS)[0]();
    expect(await browse({ action: 'logs' })).toMatch(/was opened again[^]*visit 2/);
  });
});

test.runIf(process.platform === 'linux')(
  'without a Chromium, the model is told how to get one',
  async () => {
    const { browse, world } = await browsing({ files: { 'page.html': 'Hello' } });
    const open = () => browse({ action: 'open', url: 'page.html' });
    world.environment.COPPICE_BROWSER = world.path('nowhere');
    expect(await open()).toContain('COPPICE_BROWSER must be the full path of a Chromium');

    symlinkSync(execFileSync('which', ['git'], { encoding: 'utf8' }).trim(), world.path('../git'));
    Object.assign(world.environment, { COPPICE_BROWSER: undefined, PATH: world.root });
    expect(await open()).toMatch(
      /No Chromium was found.*npx playwright-core@[\d.]+ install chromium/,
    );
  },
);

test.runIf(process.platform === 'linux')(
  "a job does not make another's port its own by listening there too",
  async () => {
    const shared = { host: '127.0.0.1', reusePort: true };
    const other = createServer((socket) => socket.destroy()).listen({ ...shared, port: 0 });
    await once(other, 'listening');
    onTestFinished(() => void other.close());
    const { port } = other.address();
    const script = `require('net').createServer().listen(${JSON.stringify({ ...shared, port })},
      () => console.log('At http://localhost:${port}/ now'))`;
    const { serve, browse } = await browsing({ files: { 'serve.cjs': script } });
    const url = await serve();
    expect(await browse({ action: 'open', url }, 'deny')).toContain('The user denied');
  },
);
