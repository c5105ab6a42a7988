// The life of a server: starting, failing, changing, being shared and ending.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Agent, createWorld } from '../../support/agent';
import { serveOnLoopback } from '../../support/loopback';
import { call, calls, says } from '../../support/world';
import { startProject } from '../../support/worktrees';
import {
  endpoint,
  pidsIn,
  program,
  reply,
  serverTools,
  settled,
  startWith,
  statesOf,
  viewOf,
} from './support';
import { toolNamed, untidyServer } from './untidy.mjs';

/** One that has ended but was never collected counts as gone. */
function living(pids) {
  const all = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return pids.filter((pid) => new RegExp(`^ *${pid} +[^Z ]`, 'm').test(all));
}

test('untidy names, schemas and output spoil no request and no call', async () => {
  const long = 'x'.repeat(90);
  const tree = {
    type: 'object',
    properties: { kids: { type: 'array', items: { $ref: '#/$defs/tree' } } },
  };
  const either = ['id', 'page[size]'].map((key) => ({
    properties: { [key]: { type: 'string' } },
    required: [key],
  }));
  const names = ['a.b', 'a_b', 'a/b', `${long}1`, `${long}2`, '検索'];
  const tools = [
    ...names,
    toolNamed('tree', { inputSchema: { $ref: '#/$defs/tree', $defs: { tree } } }),
    toolNamed('either', { inputSchema: { anyOf: either } }),
    { name: 'bare', description: 'half a pair \ud83d', inputSchema: 'none' },
    { description: 'no name' },
    null,
    'a_b',
  ];
  const argumentsOf = (name) => (name.endsWith('either') ? { page_size_: '5' } : {});
  const script = (request, index) =>
    index === 0
      ? { toolCalls: serverTools(request).map((name) => call(name, argumentsOf(name))) }
      : says('Done.');
  const agent = await startWith(
    { 'my.server': program(tools, { noisy: true }) },
    { api: 'anthropic', script, settings: { toolSearch: { tools: 100 } } },
  );
  expect((await agent.run('Go')).cause).toBe('done');
  expect(agent.world.results.toSorted()).toEqual(
    [...names, 'tree', 'bare']
      .map((name) => `called <${name}> {}`)
      .concat('called <either> {"page[size]":"5"}')
      .toSorted(),
  );
  const { text } = await viewOf(agent, '/mcp logs my.server');
  expect(text).toMatch(/\d warming up\n[^]*it has no name[^]*a_b is listed twice/);
  expect(text).not.toContain('Method not found');
});

test('variables reach env and headers, secret ones are masked', async () => {
  const web = await endpoint({ tools: [] });
  const local = program(['variable']);
  const env = { ...local.env, A: '${DOCS_TOKEN}', B: '${UNSET:-plain} ${STAGE}', C: '${DATABASE}' };
  const toolCalls = ['A', 'B', 'C', 'TEST_KEY'].map((name) =>
    call('mcp__local__variable', { name }),
  );
  const agent = await startWith(
    {
      local: { ...local, env },
      web: { url: web.url, headers: { Authorization: 'Bearer ${DOCS_TOKEN}' } },
      lacking: { url: web.url, headers: { A: '${UNSET}' } },
    },
    {
      script: [{ toolCalls }],
      files: { '../.coppice/.env': 'DOCS_TOKEN=dummy-docs-token\n' },
      environment: { STAGE: 'production', DATABASE: 'postgres://me:dummy@db/shop' },
    },
  );
  await agent.run('Go');
  expect(agent.world.results).toEqual([
    '<[hidden key: DOCS_TOKEN]>',
    '<plain production>',
    '<[hidden key: DATABASE]>',
    '<unset>',
  ]);
  expect(web.requests[0].headers.authorization).toBe('Bearer dummy-docs-token');
  expect(agent.state.warnings).toEqual([expect.stringMatching(/"lacking".*UNSET is not set/)]);
});

test('each server that cannot start says why, and stops nothing else', async () => {
  const silent = await endpoint({ intercept: () => true });
  const broken = await endpoint({ intercept: (_, response) => !reply(response, 500, 'Oops') });
  const agent = await startWith(
    {
      missing: { command: 'no-such-program' },
      line: { command: '/no/server --port 1' },
      dying: { command: 'sh', args: ['-c', 'echo No licence >&2; exit 2'] },
      silent: { url: silent.url, connectTimeoutSeconds: 0.05 },
      broken: { url: broken.url },
      both: { command: 'sh', url: silent.url },
      wrong: { command: 'sh', args: '-c' },
      off: { command: 'no-such-program', disabled: true },
      good: { url: (await endpoint({ tools: ['get'] })).url },
    },
    { script: [calls('mcp__good__get')] },
  );
  await agent.run('Go');
  expect(agent.world.results).toEqual(['called <get> {}']);
  expect((await viewOf(agent, '/mcp')).rows.map((row) => row.join(' '))).toEqual(
    [
      /^missing .*"no-such-program" is not on the PATH/,
      /^line .*was not found. Its arguments must be given apart/,
      /^dying .*exited with status 2. No licence/,
      /^silent .*did not answer within 0.05 s/,
      /^broken .*HTTP 500. "Oops"/,
      /^both left out: .*either "command" or "url"/,
      /^wrong left out: .*"args"/,
      /^off off/,
      /^good connected: 1 tool, 1 prompt/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(agent.state.warnings).toHaveLength(7);
  await expect(agent.send('/mcp logs nobody')).rejects.toThrow('Name one of the servers: missing');
});

test('a crashed server comes back by itself, later each time, and on /mcp reconnect', async () => {
  const crash = [calls('mcp__s__crash'), says('Oh.')];
  const agent = await startWith({ s: program(['crash']) }, { script: [...crash, ...crash] });
  await agent.run('Go');
  expect(agent.world.results).toEqual([expect.stringMatching(/status 3. Out of cheese/)]);
  await expect.poll(() => statesOf(agent)).toEqual(['connected']);
  await agent.run('Again');
  expect((await viewOf(agent, '/mcp logs')).text).toMatch(/again in 1 s[^]*again in 2 s/);
  expect((await viewOf(agent, '/mcp reconnect s')).rows[0][1]).toMatch(/^connected/);
  expect([living(pidsIn(agent.world)).length, agent.state.warnings]).toEqual([1, []]);
});

test('a call ends at its limit or on a stop, and a changed list counts at once', async () => {
  const agent = await startWith(
    { slow: { ...program(['hang']), callTimeoutSeconds: 0.05 }, s: program(['hang', 'grow']) },
    { script: [calls('mcp__slow__hang'), calls('mcp__s__hang'), calls('mcp__s__grow')] },
  );
  await agent.send('Go');
  await expect.poll(async () => (await viewOf(agent, '/mcp logs s')).text).toContain('Hanging');
  expect(agent.world.results).toEqual([expect.stringContaining('did not answer within 0.05 s')]);
  await agent.call('session/stop');
  expect((await agent.ended()).cause).toBe('aborted');
  await expect
    .poll(async () => (await viewOf(agent, '/mcp logs s')).text)
    .toContain('Told to stop');
  await agent.run('Grow');
  expect(serverTools(agent.requests.at(-1))).toEqual(['mcp__s__grown', 'mcp__slow__hang']);
});

test('an HTTP session that has expired is replaced, and the call is made once', async () => {
  let made = 0;
  const web = await endpoint({ tools: ['pay'], actions: { pay: () => `paid ${++made}` } });
  const agent = await startWith({ web: { url: web.url } }, { script: [calls('mcp__web__pay')] });
  web.sessions.clear();
  await agent.run('Go');
  expect([agent.world.results, web.count('initialize')]).toEqual([['paid 1'], 2]);
  await agent.engine.close();
  expect(web.requests.at(-1).method).toBe('DELETE');
});

test('an HTTP server that goes away is noticed, and picked up again', async () => {
  let isDown = false;
  const web = await endpoint({
    tools: ['get'],
    intercept: (_, response) => isDown && response.destroy(),
  });
  const turn = [calls('mcp__web__get'), says('Done.')];
  const agent = await startWith({ web: { url: web.url } }, { script: [...turn, ...turn] });
  isDown = true;
  await agent.run('Go');
  await expect.poll(() => agent.state.warnings).toEqual([expect.stringContaining('not connected')]);
  isDown = false;
  await agent.run('Again');
  expect([agent.world.results[1], agent.state.warnings]).toEqual(['called <get> {}', []]);
});

test('an address that ends in /sse is spoken to in the older way', async () => {
  const answer = untidyServer({ tools: [toolNamed('get')] });
  let stream;
  const { url } = await serveOnLoopback(async ({ method, body }, response) => {
    if (method === 'GET') {
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      return stream.write('event: endpoint\ndata: /messages\n\n');
    }
    reply(response, 202);
    const message = await answer(JSON.parse(body));
    if (message) stream.write(`data: ${JSON.stringify(message)}\n\n`);
  });
  const agent = await startWith(
    { old: { url: `${url}/sse` } },
    { script: [calls('mcp__old__get')] },
  );
  await agent.run('Go');
  expect(agent.world.results).toEqual(['called <get> {}']);
});

test('agents share a server unless it depends on a folder that they do not share', async () => {
  const web = await endpoint({ tools: [] });
  const servers = {
    here: program(['where']),
    fixed: { ...program(['where']), cwd: '~' },
    web: { url: web.url },
  };
  const turn = [
    { toolCalls: [call('mcp__here__where'), call('mcp__fixed__where')] },
    says('Done.'),
  ];
  const first = await startWith(servers, {
    script: [...turn, ...turn, ...turn],
    files: { '../other/a': '' },
    settings: { trustedProjects: ['~'] },
  });
  const { world, engine } = first;
  const seen = [];
  for (const folder of [world.project, world.project, world.path('../other')]) {
    const agent = await settled(
      await Agent.open(world, engine, { folder, choices: { mode: 'auto' } }),
    );
    await agent.run('Go');
    seen.push(world.results);
  }
  expect(seen[1]).toEqual(seen[0]);
  expect(seen[2]).toEqual([expect.stringContaining(world.path('../other')), seen[0][1]]);
  expect([pidsIn(world).length, web.count('initialize')]).toEqual([3, 1]);
});

test("a worktree's server waits for a session, and stays down once that is removed", async () => {
  const web = await endpoint({ tools: [] });
  const settings = {
    mcpServers: { web: { url: web.url, headers: { folder: '${workspaceFolder}' } } },
  };
  const { call: command, make } = await startProject({ settings });
  await command('plugin/list');
  const tree = await make('tree');
  const agent = await settled(await tree.agent());
  expect([...new Set(web.requests.map(({ headers }) => headers.folder))]).toEqual([tree.folder]);
  await command('worktree/remove', { name: 'tree' });
  await expect.poll(() => web.requests.at(-1).method).toBe('DELETE');
  expect(await statesOf(agent)).toEqual([]);
});

test('a server ends with its children, on leaving the settings or with the engine', async () => {
  const stubborn = program(['get'], { stubborn: true });
  const agent = await startWith({ one: stubborn, two: stubborn });
  const pids = pidsIn(agent.world);
  expect(living(pids)).toHaveLength(4);
  agent.world.configure({ mcpServers: { two: stubborn } });
  await agent.run('Go');
  expect(serverTools(agent.requests[0])).toEqual(['mcp__two__get']);
  await expect.poll(() => living(pids), { interval: 200 }).toHaveLength(2);
  await agent.engine.close();
  expect(living(pids)).toEqual([]);
});

test('a headless run sends a prompt with its image, and leaves nothing when killed', async () => {
  const settings = { mcpServers: { s: program([], { stubborn: true }) } };
  const world = await createWorld({
    git: false,
    settings,
    api: 'anthropic',
    script: [{ hang: true }],
  });
  const run = world.start(['-p', '/mcp__s__look_at closely']);
  run.child.stdin.end();
  await expect.poll(() => world.model.requests).toHaveLength(1);
  const [{ userTexts, body }] = world.model.requests;
  expect(userTexts.at(-1)).toContain('What is this?\n\n[An image]\n\nclosely');
  expect(JSON.stringify(body)).toContain('"media_type":"image/png"');
  expect(living(pidsIn(world))).toHaveLength(2);
  await run.stop('SIGKILL');
  await expect.poll(() => living(pidsIn(world)), { interval: 200 }).toEqual([]);
});
