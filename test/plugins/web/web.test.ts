import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { addressOf, looksPrivate } from '../../../main/plugins/web/addresses';
import { Agent, createWorld, runCalls, startAgent, startEngine } from '../../support/agent';
import { serveOnLoopback } from '../../support/loopback';
import { calls, REPOSITORY } from '../../support/world';

const PAGE = `<html><head><title>Birds</title><script>var spy</script></head><body><nav>Menu</nav>
<h1>The heron</h1><p>See <a href="/egret">egret_one</a>.</p><pre>a &lt; b\n  c</pre>
<table><tr><th>Name</th><th>Legs</th></tr><tr><td>Crane</td><td>2</td></tr></table></body></html>`;

function site(routes) {
  return serveOnLoopback(({ url }, response) => {
    const [type, body] = routes[url] ?? [];
    if (type === 'to') response.writeHead(302, { location: body }).end();
    else response.writeHead(type ? 200 : 404, { 'content-type': type ?? 'text/plain' }).end(body);
  });
}

const allowing = (...hosts) => ({
  settings: { permissions: { allow: hosts.map((host) => `web_fetch(${host})`) } },
});
const fetches = (url, offset) => calls('web_fetch', { url, offset });

test('pages come as Markdown in any encoding, and what is not text is named', async () => {
  const { url, host } = await site({
    '/': ['to', '/heron'],
    '/heron': ['text/html', PAGE],
    '/japanese': ['text/html', iconv.encode('<meta charset="Shift_JIS"><p>青鷺</p>', 'shift_jis')],
    '/zip': ['application/zip', Buffer.from([80, 75, 3, 4, 0, 0, 0, 255, 0, 1])],
    '/loop': ['to', '/loop'],
    '/fake': ['image/png', Buffer.from([80, 75, 3, 4, 0, 0, 0, 255, 0, 1])],
    '/deep': ['text/html', `${'<div>'.repeat(20_000)}bottom`],
  });
  const paths = ['/', '/japanese', '/zip', '/loop', '/gone', '/deep', '/fake'];
  const { results } = await runCalls(
    paths.map((path) => fetches(url + path)),
    allowing(host),
  );
  expect(results[0]).toMatch(
    /^Title: Birds\n\n# The heron.*```\na < b\n {2}c\n```.*\| Crane +\| 2/s,
  );
  expect(results[0]).toContain(`[egret_one](${url}/egret)`);
  expect(results[0]).not.toMatch(/spy|Menu/);
  expect(results.slice(1).join('\n')).toMatch(
    /^青鷺\n.*application\/zip.*\n.*10 times.*\n.*404.*\nbottom\n.*not text, but image\/png\.$/,
  );
});

test("a manual's page keeps its warnings, its lines of code and its links", async () => {
  const page = `<title>Q &amp; A</title><base href="/docs/"><aside>Menu</aside><article>
    <aside>Back up first.</aside><pre><span>one<br></span><div>two</div><div>three</div></pre>
    <a href="next">Next</a></article>`;
  const { url, host } = await site({ '/': ['text/html', page] });
  const { results } = await runCalls([fetches(url)], { git: false, ...allowing(host) });
  expect(results).toEqual([
    `Title: Q & A\n\nBack up first.\n\n\`\`\`\none\ntwo\nthree\n\`\`\`\n\n[Next](${url}/docs/next)`,
  ]);
});

test('a long page comes in parts that join up, from one download of bounded size', async () => {
  const text = 'A line of the page.\n'.repeat(300_000);
  const { url, host, requests } = await site({ '/': ['text/plain; charset=utf-8', text] });
  const script = ({ toolResults }, index) =>
    index < 2
      ? fetches(url, Number(/offset (\d+)/.exec(toolResults[0]?.text)?.[1] ?? 0))
      : undefined;
  const { results } = await runCalls(script, allowing(host));
  const joined = results.map((result) => result.replace(/\n\[Characters.*$/, '')).join('');
  expect([joined.length > 50_000, text.startsWith(joined), requests.length]).toEqual([
    true,
    true,
    1,
  ]);
  expect(results[0]).toMatch(/of 5242\d{3}\./);
});

test('a redirect to another host is not followed, and "always" covers one host', async () => {
  const other = await site({ '/': ['text/plain', 'there'] });
  const { url, host } = await site({ '/': ['to', other.url], '/b': ['text/plain', 'b'] });
  const agent = await startAgent({
    mode: 'edits',
    script: [fetches(url), fetches(`${url}/b`), fetches(other.url)],
  });
  await agent.send('Go');
  expect((await agent.approval()).rules).toEqual([`web_fetch(${host})`]);
  await agent.answer('always', { scope: 'session' });
  await expect.poll(() => agent.state.approvals[0]?.summary).toBe(other.url);
  expect([agent.world.results, other.requests]).toEqual([
    [expect.stringContaining(other.url), 'b'],
    [],
  ]);
});

test('a private address asks even in auto, and under a rule for all hosts', async () => {
  const { url, requests } = await site({});
  const agent = await startAgent({ script: [fetches(url)], ...allowing('*') });
  await agent.send('Go');
  expect([(await agent.approval()).reason, requests]).toEqual([
    expect.stringContaining('private address'),
    [],
  ]);
});

test('private addresses are known in every spelling, and other schemes are refused', () => {
  const own = [
    'localhost:80',
    'http://2130706433',
    'http://0x7f.1',
    'http://[::1]',
    'http://[::ffff:10.0.0.1]',
    'a.localhost.',
    'wiki',
    'http://[fd00::1]',
  ];
  expect(own.filter((text) => !looksPrivate(addressOf(text)))).toEqual([]);
  expect(['example.com', 'http://203.0.113.9'].map(addressOf).filter(looksPrivate)).toEqual([]);
  for (const text of ['file:///a', 'http://user:word@example.com', ''])
    expect(() => addressOf(text)).toThrow();
});

test('search is offered once a SearXNG is set, and its query stays text', async () => {
  const results = [{ title: 'Herons', url: 'https://example.com/', content: 'They\nwade.' }];
  const { url, requests } = await serveOnLoopback((_request, response) =>
    response.end(JSON.stringify({ results })),
  );
  const agent = await startAgent({
    script: [{ text: 'Hello' }, calls('web_search', { query: 'a&format=csv' })],
  });
  await agent.run('Hello');
  expect(agent.requests[0].toolNames).not.toContain('web_search');
  agent.world.configure({ plugins: { settings: { web: { searxng: `${url}/searx/` } } } });
  await agent.run('Go');
  expect(agent.world.results).toEqual(['Herons\nhttps://example.com/\nThey wade.']);
  expect(requests[0].url).toBe('/searx/search?q=a%26format%3Dcsv&format=json');
});

test.for([
  ['../bin', 'serve --mode standard: heron'],
  ['bin', expect.stringContaining('no tool')],
  ['..bin', expect.stringContaining('no tool')],
])('browsr-agent is used from PATH, but not from the project (%s)', async ([folder, result]) => {
  const world = await createWorld({ script: [calls('web_search', { query: 'heron' })] });
  const standIn = join(REPOSITORY, 'test/plugins/web/browsr-agent.mjs');
  world.write(
    `${folder}/browsr-agent`,
    `#!/bin/sh\nexec '${process.execPath}' '${standIn}' "$@"\n`,
  );
  chmodSync(world.path(`${folder}/browsr-agent`), 0o755);
  world.environment.PATH = world.path(folder) + delimiter + world.environment.PATH;
  await (
    await Agent.open(world, await startEngine(world), { choices: { mode: 'auto' } })
  ).run('Go');
  expect(world.results).toEqual([result]);
});
