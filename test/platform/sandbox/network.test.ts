// Only servers of the test's own, and names under .test, which are refused before any lookup.
import { describe, expect, test } from 'vitest';
import { loopbackServer, sandboxedWorld, sandboxWorks } from '../../support/sandbox';

// Loopback addresses go past the proxy unless told otherwise.
const throughProxy = (host) => `curl -sS --noproxy '' http://${host}/`;

describe.skipIf(!sandboxWorks)('the network in the sandbox', { timeout: 60_000 }, () => {
  test('an allowed host is reached unasked', async () => {
    const { host } = await loopbackServer();
    const { shell } = await sandboxedWorld({ sandbox: { allowedDomains: [host] } });
    expect(await shell.run(throughProxy(host))).toBe('served');
  });

  test.skipIf(process.platform !== 'linux')(
    'a local server is out of reach, and the model hears of the ways to it',
    async () => {
      const { host, requests } = await loopbackServer();
      const { shell } = await sandboxedWorld();
      expect(await shell.run(`curl -sS http://${host}/`)).toContain(
        `"reach": "localhost:${host.split(':')[1]}"`,
      );
      expect(requests).toEqual([]);
      const running = shell.run(`curl -sS http://${host}/`, { unsandboxed: true });
      await shell.agent.answer('allow');
      expect(await running).toBe('served');
    },
  );

  test.skipIf(process.platform !== 'linux')(
    'a tool that sends no password to the proxy, as Maven, gets through',
    async () => {
      const { host } = await loopbackServer();
      const { shell } = await sandboxedWorld({ sandbox: { allowedDomains: [host] } });
      expect(await shell.run(`${throughProxy(host)} -p -x "\${HTTPS_PROXY#*@}"`)).toBe('served');
    },
  );

  test('a new domain asks, and the model hears of a refusal', async () => {
    const { shell } = await sandboxedWorld();
    const running = shell.run('curl -sS https://tracker.test/; curl -sS http://tracker.test/');
    await expect
      .poll(() => shell.agent.state.approvals, { timeout: 30_000 })
      .toMatchObject([{ summary: 'tracker.test' }]);
    await shell.agent.answer('deny');
    expect(await running).toMatch(/sandbox blocked connections to tracker\.test/);
  });

  test('"allow" lasts for the command, and "always" beyond it', async () => {
    const { host, requests } = await loopbackServer();
    const { shell } = await sandboxedWorld();
    for (const decision of ['allow', 'always']) {
      const running = shell.run(`${throughProxy(host)}; ${throughProxy(host)} # ${decision}`);
      await shell.agent.answer(decision);
      expect(await running).toBe('served\nserved');
    }
    expect(await shell.run(throughProxy(host))).toBe('served');
    expect(requests).toHaveLength(5);
  });

  test('two agents in one workspace are each asked about their own host', async () => {
    const { shell, open } = await sandboxedWorld();
    const shells = [shell, await open()];
    const running = shells.map((each, index) => each.run(`curl -sS http://host-${index}.test/`));
    const asked = await Promise.all(shells.map(({ agent }) => agent.approval()));
    expect(asked.map(({ summary }) => summary)).toEqual(['host-0.test', 'host-1.test']);
    await Promise.all([...shells.map(({ agent }) => agent.answer('deny')), ...running]);
  });

  test('a question goes away when its command ends', async () => {
    const { world, shell } = await sandboxedWorld();
    const running = shell.run('curl -s http://late.test/ & until [ -e go ]; do sleep 0.05; done');
    await shell.agent.approval();
    world.write('go', '');
    expect(await running).toMatch(/late\.test/);
    expect(shell.agent.state.approvals).toEqual([]);
  });
});
