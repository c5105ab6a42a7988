import dns from 'node:dns';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startAgent } from '../../support/agent';
import { serveOnLoopback } from '../../support/loopback';
import { calls, says } from '../../support/world';

// Asked beforehand, the name server has nothing private to tell.
vi.mock('node:dns/promises', () => ({ lookup: async () => [] }));

test('a name that turns private as the connection is made is not connected to unasked', async () => {
  const site = await serveOnLoopback((_request, response) => response.end('inner'));
  const real = dns.lookup;
  const spy = vi
    .spyOn(dns, 'lookup')
    .mockImplementation((_name, ...rest) => real('127.0.0.1', ...rest));
  onTestFinished(() => spy.mockRestore());
  const fetching = calls('web_fetch', { url: site.url.replace('127.0.0.1', 'shifty.example') });
  const agent = await startAgent({ script: [fetching, fetching, says('Done')] });

  await agent.send('Go');
  expect((await agent.approval()).reason).toContain('private address');
  expect(site.requests).toEqual([]);
  await agent.answer('allow');
  await expect.poll(() => agent.requests).toHaveLength(3);
  expect(agent.world.results).toEqual([expect.stringContaining('a private address'), 'inner']);
});
