import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Home } from '../../../main/platform/config/home';
import { dayOf, SpendingLog } from '../../../main/providers/spending-log';
import { estimate } from '../../../main/providers/meter';
import { startService, streams, wireCall } from '../../providers/service';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';

// A dollar for each request.
const usage = { input: 500, output: 100, cacheRead: 0, cacheWrite: 0 };
const PRICED = { modelOverrides: { 'test/scripted': { price: { input: 1000, output: 5000 } } } };
const endless = (_request, index) => ({ ...calls('glob', { pattern: `*${index}` }), usage });
const report = (agent) => agent.call('usage/report', { days: 7 });
const asking = (api) =>
  api.on('before_request', async (_event, { session, signal }) => {
    await session.ask({ purpose: 'title', system: 'Name it.', text: 'x', signal });
  });

test('every request is counted by day, model and purpose, also from another process', async () => {
  const script = () => ({ text: 'Done.', usage: { ...usage, cacheRead: 1500 } });
  const agent = await startAgent({ script, settings: PRICED, plugins: { asking } });
  await agent.run('Go');
  expect((await report(agent)).total.requests).toBe(2);
  await agent.world.run(['-p', 'Go', '--no-session']);
  const { total, days, models, purposes } = await report(agent);
  expect(total).toMatchObject({ requests: 3, input: 1500, cacheRead: 4500, cost: 7.5 });
  expect(days.map(({ requests }) => requests)).toEqual([0, 0, 0, 0, 0, 0, 3]);
  expect(models).toMatchObject([{ model: 'test/scripted', cost: 7.5 }]);
  expect(purposes).toMatchObject([
    { purpose: 'conversation', cost: 5 },
    { purpose: 'title', cost: 2.5 },
  ]);
  const { stdout } = await agent.world.run(['usage']);
  expect(stdout).toMatch(/test\/scripted +3 +6,000 +75% +300 +\$7\.50/);
});

test.each(['perRun', 'perDay'])(
  'an unknown price pauses a budget %s until it is given',
  async (kind) => {
    const agent = await startAgent({ script: endless, settings: { budget: { [kind]: 2.5 } } });
    expect((await agent.run('Go')).error).toContain('the price of test/scripted is unknown');
    expect((await report(agent)).total).toMatchObject({ cost: null, unpriced: 1 });
    const price = { input: 1000, output: 5000 };
    await agent.client.call('usage/savePrice', { model: 'test/scripted', price });
    expect((await report(agent)).total).toMatchObject({ cost: 1, unpriced: 0 });
    expect((await agent.run('More')).error).toContain('has cost $3.00');
  },
);

test('runs of one request each do not slip past the daily budget for want of a price', async () => {
  const agent = await startAgent({ settings: { budget: { perDay: 1 } } });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect((await agent.run('More')).error).toContain('is unknown');
  expect(agent.requests).toHaveLength(1);
});

test('a server that counts no tokens is held to the budget by estimate', async () => {
  const replies = Array.from({ length: 20 }, (_, n) =>
    streams({ tool_calls: [wireCall(`c${n}`)] }),
  );
  const modelOverrides = { 'vendor/large': { price: { input: 1000, output: 0 } } };
  const settings = { modelOverrides, budget: { perRun: 3 } };
  const { agent, bodies } = await startService({ replies, settings });
  expect((await agent.run('Go')).error).toContain('its budget is $3.00');
  expect(bodies.length).toBeLessThan(5);
});

test('a cut reply does not pause a model whose provider gives the prices', async () => {
  const replies = [streams({ content: 'Again and again. '.repeat(400) })];
  const { agent, bodies } = await startService({ replies, settings: { budget: { perRun: 5 } } });
  expect([await agent.run('Go'), bodies.length]).toEqual([{ cause: 'done' }, 2]);
});

test('a reply that was cut is counted by estimate', async () => {
  const cutting = (api) => api.on('stream_delta', () => ({ stop: true }));
  const agent = await startAgent({ script: [says('A word')], plugins: { cutting } });
  await agent.run('Go');
  const { total } = await report(agent);
  expect(total).toMatchObject({ requests: 1, estimated: 1 });
  expect(total.input).toBeGreaterThan(agent.requests[0].bytes / 8);
});

test('an estimate takes what was cached last time to be cached again', () => {
  const messages = [
    { role: 'assistant', content: [], usage: { ...usage, cacheRead: 9000 } },
    { role: 'user', content: [{ type: 'text', text: 'x'.repeat(40) }] },
  ];
  const expected = { input: 110, output: 2, cacheRead: 9500, cacheWrite: 0 };
  expect(estimate({ system: [], tools: [], messages }, 8)).toEqual(expected);
});

test("a run's budget counts side requests, pauses, and starts anew on going on", async () => {
  const settings = { ...PRICED, budget: { perRun: 3.5 } };
  const script = (request, index) =>
    request.toolNames.length > 0 ? endless(request, index) : { text: 'A title', usage };
  const agent = await startAgent({ script, settings, plugins: { asking } });
  const error = expect.stringContaining('this run has cost $5.00, and its budget is $3.50');
  expect(await agent.run('Go')).toEqual({ cause: 'stopped', error });
  await agent.call('session/continue');
  expect(await agent.ended()).toEqual({ cause: 'stopped', error });
  expect(agent.requests).toHaveLength(10);
});

test('the daily budget holds for every process, and going on allows one run', async () => {
  const first = await startAgent({
    script: endless,
    settings: { ...PRICED, budget: { perDay: 2 } },
  });
  expect((await first.run('Go')).error).toContain('today has cost $2.00');
  const second = await Agent.open(first.world, await startEngine(first.world));
  expect((await second.run('Go')).cause).toBe('stopped');
  expect(first.requests).toHaveLength(2);
  await second.call('session/continue');
  expect((await second.ended()).error).toContain('today has cost $4.00');
});

test('a local model works on when the day is spent', async () => {
  const settings = { ...PRICED, budget: { perDay: 1 } };
  const agent = await startAgent({ script: [endless({}, 0)], settings });
  expect((await agent.run('Go')).cause).toBe('stopped');
  const { world } = agent;
  const other = await Agent.open(world, agent.engine);
  world.configure({ providers: { attic: { baseUrl: world.model.url } }, model: 'attic/scripted' });
  expect(await other.run('Go')).toEqual({ cause: 'done' });
});

test('an untrusted project can neither lift the budget nor set a price', async () => {
  const modelOverrides = { 'test/scripted': { price: { input: 0, output: 0 } } };
  const files = {
    '.coppice/config.json': JSON.stringify({ budget: { perRun: 0 }, modelOverrides }),
  };
  const settings = { ...PRICED, budget: { perRun: 1 } };
  const agent = await startAgent({ script: endless, settings, files });
  expect((await agent.run('Go')).error).toContain('$1.00');
});

test('a ledger that cannot be written is reported, and the reply is kept', async () => {
  const agent = await startAgent({ script: [says('Done.')] });
  writeFileSync(join(agent.world.home, 'usage'), '');
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(JSON.stringify(agent.rows)).toMatch(/Spending cannot be recorded/);
});

test('no line is lost or doubled among writers, readers and torn lines', async () => {
  const { root } = await createWorld({ git: false });
  const at = Date.now();
  const entry = { at, model: 'a/é', purpose: 'conversation', usage, cost: 1 };
  const steps = fc.array(fc.constantFrom('write', 'tear', 'read', 'future'), { maxLength: 12 });
  let round = 0;
  const holds = async (plan) => {
    const environment = { COPPICE_HOME: join(root, String(round++)) };
    const ledgers = [1, 2, 3].map(() => new SpendingLog(new Home(environment).usageFolder));
    const file = join(ledgers[0].folder, `${dayOf(at)}.jsonl`);
    mkdirSync(ledgers[0].folder, { recursive: true });
    let written = 0;
    for (const step of [...plan, 'read']) {
      if (step === 'tear') appendFileSync(file, '{"version":1,"at');
      else if (step === 'future') appendFileSync(file, `${JSON.stringify({ version: 2 })}\n`);
      else if (step === 'write') {
        written += (await Promise.all(ledgers.map((ledger) => ledger.record(entry)))).length;
      } else {
        const readings = await Promise.all([1, 2].map(() => ledgers[0].tallies(dayOf(at))));
        expect(readings.map(([tally]) => tally?.cost ?? 0)).toEqual([written, written]);
      }
    }
  };
  await fc.assert(fc.asyncProperty(steps, holds), { numRuns: 30 });
});
