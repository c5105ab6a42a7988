// Only servers and sockets of the test's own.
import { once } from 'node:events';
import { existsSync, readFileSync, readlinkSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listenersIn } from '../../../main/platform/processes/sockets';
import { ForeignSockets } from '../../../main/platform/sandbox/linux/foreign-sockets';
import { createWorld } from '../../support/agent';
import { jobWorld, UNTIL_GO } from '../../features/jobs/support';
import { loopbackServer, processesWith, sandboxWorks } from '../../support/sandbox';

const node = `'${process.execPath}'`;
const serving = (...where) =>
  `require('http').createServer((_, out) => out.end('inner')).listen(${where.map((each) => JSON.stringify(each))})`;
const bodyAt = (port) => fetch(`http://localhost:${port}/`).then((reply) => reply.text());
const sandboxed = (options) => jobWorld({ mode: 'edits', settings: { sandbox: {} }, ...options });

async function startServer({ world, agent }, ...where) {
  world.write('serve.cjs', serving(...where));
  await agent.use('job_start', { command: `${node} serve.cjs` });
  await expect.poll(() => agent.jobs.at(-1)?.forwards, { timeout: 20_000 }).toHaveLength(1);
  return agent.jobs.at(-1).forwards[0];
}

async function socketAt(path) {
  const visits = [];
  const server = createServer((request, response) =>
    response.end(String(visits.push(request.url))),
  );
  await once(server.listen(path), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return visits;
}

describe.skipIf(!sandboxWorks || process.platform !== 'linux')(
  "a workspace's network",
  { timeout: 60_000 },
  () => {
    test("a job's server answers the next command and the user, until the job ends", async () => {
      const place = await sandboxed();
      const { agent } = place;
      const { port, outerPort } = await startServer(place, 0, '0.0.0.0');
      expect(await agent.use('bash', { command: `curl -sS localhost:${port}` })).toBe('inner');
      expect(await bodyAt(outerPort)).toBe('inner');
      expect(await agent.use('job_output', { id: 1 })).toContain(`localhost:${outerPort}`);

      await agent.use('bash', { command: 'kill $(pgrep -f "serv[e].cjs")' });
      await agent.endOf(1);
      await expect(bodyAt(outerPort)).rejects.toThrow();
      await agent.run('And?');
      expect(await agent.use('job_kill', { id: 1 })).toMatch(/^Job 1 .* ended/);
    });

    test('under a port that the user has taken, it gets another, and the model hears which', async () => {
      const { host, requests } = await loopbackServer();
      const taken = Number(host.split(':')[1]);
      const place = await sandboxed();
      const { port, outerPort } = await startServer(place, taken, '127.0.0.1');
      expect([port, outerPort === taken, await bodyAt(outerPort)]).toEqual([taken, false, 'inner']);
      expect(await place.agent.use('bash', { command: `curl -sS ${host}` })).toBe('inner');
      const told = JSON.stringify(place.world.model.requests.at(-1).body.messages);
      expect([told.includes(`they open localhost:${outerPort}`), requests]).toEqual([true, []]);
    });

    test("another workspace's server is out of reach", async () => {
      const place = await sandboxed({ files: { '../other/a': '' } });
      const { outerPort } = await startServer(place, 0, '127.0.0.1');
      const other = await place.open({ folder: place.world.path('../other') });
      expect(await other.use('bash', { command: `curl -sS localhost:${outerPort}` })).toMatch(
        /Exit status 7/,
      );
    });

    test('one approval opens a local port: for the command, or for the project', async () => {
      const { host, requests } = await loopbackServer();
      const port = Number(host.split(':')[1]);
      const { agent, open } = await sandboxed();
      const command = `curl -sS localhost:${port}`;
      const reaching = async (decision, more) => {
        const using = agent.use('bash', { command, reach: `localhost:${port}` });
        expect((await agent.approval()).reason).toContain(`your own server at localhost:${port}`);
        await agent.answer(decision, more);
        return using;
      };
      expect(await reaching('deny')).toMatch(/^Not run/);
      expect(await reaching('allow')).toBe('served');
      expect(await agent.use('bash', { command })).toMatch(/Exit status 7/);
      expect(await reaching('always', { scope: 'project' })).toBe('served');
      expect(await (await open()).use('bash', { command })).toBe('served');
      expect(requests).toHaveLength(3);
      expect(await agent.use('bash', { command, reach: 'localhost' })).toMatch(
        /takes localhost:PORT/,
      );
    });

    test("a job's Unix socket answers a command, and the user's do not, wherever they lie", async () => {
      const place = await sandboxed();
      const { world, agent } = place;
      const users = await Promise.all(
        ['in.sock', '../out.sock'].map((name) => socketAt(world.path(name))),
      );
      users.push(await socketAt(world.path('../bound')));
      renameSync(world.path('../bound'), world.path('../renamed.sock'));
      world.write('serve.cjs', serving('own.sock'));
      await agent.use('job_start', { command: `${node} serve.cjs` });
      await expect.poll(() => world.has('own.sock')).toBe(true);
      const command =
        'for s in own in ../out ../renamed; do curl -s --unix-socket $s.sock http://x/; done; true';
      expect([await agent.use('bash', { command }), users]).toEqual(['inner', [[], [], []]]);
    });

    test('what changes outside while a job runs is guarded again, and the job runs on', async () => {
      const { world, agent } = await sandboxed({ files: { '.envrc': 'old', '../near/a': '' } });
      const tries =
        'echo x >> .envrc; cat .npmrc; curl -s --unix-socket ../near/late.sock http://x/';
      world.write('wait.sh', `echo $$ > pid; ${UNTIL_GO}; ${tries}; echo over`);
      await agent.use('job_start', { command: 'echo; sh wait.sh' });
      await expect.poll(() => world.has('pid')).toBe(true);

      world.write('.envrc.new', 'new');
      renameSync(world.path('.envrc.new'), world.path('.envrc'));
      world.write('.npmrc', 'fund=false\n_authToken=DUMMY\n');
      const visits = await socketAt(world.path('../near/late.sock'));
      const [{ pid }] = processesWith('wait.sh')
        .filter((each) => cwdOf(each.pid) === world.project)
        .slice(-1);
      await expect
        .poll(
          () =>
            readFileSync(`/proc/${pid}/mountinfo`, 'utf8')
              .match(/\/(\.envrc|\.npmrc|late\.sock) r/g)
              ?.map((each) => each.slice(1, 4)),
          { timeout: 20_000 },
        )
        .toEqual(expect.arrayContaining(['.en', '.np', 'lat']));
      world.write('go', '');

      expect((await agent.endOf(1)).cause).toBe('exited');
      expect(await agent.use('job_output', { id: 1, from: 0 })).toMatch(
        /^(?![^]*DUMMY)[^]*fund=false[^]*over/,
      );
      expect([world.read('.envrc'), visits]).toEqual(['new', []]);
    });
  },
);

test.skipIf(process.platform !== 'linux')(
  'a socket is covered in a folder that is shown within a hidden one, as /run/media is',
  async () => {
    const world = await createWorld({ files: { 'media/a': '' } });
    const [hidden, shown] = ['bus', 'media/disk.sock'].map((name) => world.path(name));
    await Promise.all([hidden, shown].map(socketAt));
    const covered = [];
    const namespaces = {
      programs: {},
      proc: '/proc',
      run: async (_, args) => covered.push(...args),
    };
    const sight = { hidden: [world.project], shown: [world.path('media')] };
    await new ForeignSockets(namespaces, sight, []).cover();
    expect([covered.includes(hidden), covered.includes(shown)]).toEqual([false, true]);
  },
);

function cwdOf(pid) {
  return existsSync(`/proc/${pid}/cwd`) ? readlinkSync(`/proc/${pid}/cwd`) : undefined;
}

test("the kernel's table of sockets gives an address at which each listener answers", () => {
  const row = (address, state) =>
    `   0: ${address}:1435 ${'0'.repeat(address.length)}:0000 ${state} 00000000:00000000 00:00000000 00000000  1000        0 4711 1 0000000000000000 100 0 0 10 0`;
  const addresses = [
    '00000000',
    '0200007F',
    '0'.repeat(32),
    `${'0'.repeat(24)}01000000`,
    `${'0'.repeat(16)}FFFF00000100007F`,
  ];
  const table = [...addresses.map((address) => row(address, '0A')), row('0100007F', '01')].join(
    '\n',
  );
  expect(listenersIn(table)).toEqual(
    ['127.0.0.1', '127.0.0.2', '::1', '::1', '127.0.0.1'].map((host) => ({
      host,
      port: 5173,
      inode: '4711',
    })),
  );
});
