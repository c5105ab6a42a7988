import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { usesTls } from '../../../main/hosts/server/address';
import { createWorld, startAgent, startEngine } from '../../support/agent';
import { eventsOf, invite, serveGuests, Socket } from '../../support/guests';

const tokenOf = (link) => link.split('#token=')[1];
const reasonFor = async (link) => {
  const headers = { authorization: `Bearer ${tokenOf(link)}` };
  return (await fetch(new URL('/ws', link), { headers })).text();
};

test('a link outlasts a restart, is kept only as a hash, and ends when another process revokes it', async () => {
  const agent = await startAgent({ git: false });
  const { world } = agent;
  expect(await eventsOf(agent.client, 'sharing')).toMatchObject([{ entrance: null }]);
  const [kim, lee] = [
    await invite(agent, 'viewer'),
    await invite(agent, 'viewer', { name: 'Lee' }),
  ];
  const file = join(world.home, 'sharing', 'invitations.json');
  expect(readFileSync(file, 'utf8')).not.toContain(tokenOf(kim.link).slice(-20));
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
  await agent.engine.close();

  await serveGuests(await startEngine(world), world);
  const guests = [await Socket.open(kim.link), await Socket.open(lee.link)];
  expect((await guests[0].ask('command', 'sharing/welcome')).value.name).toBe('Kim');
  const other = (await startEngine(world)).connect();
  await other.call('sharing/revoke', { invitationId: kim.invitation.id });
  expect(await guests[0].closed).toEqual([4001, 'revoked']);
  await expect(Socket.open(kim.link)).rejects.toThrow('401');
  expect([await reasonFor(kim.link), await reasonFor(`${lee.link}x`)]).toEqual([
    'revoked',
    'unknown',
  ]);
  expect((await guests[1].ask('subscribe', 'presence')).event.people).toMatchObject([
    { author: 'guest:Lee' },
  ]);

  await other.call('sharing/revoke', {});
  expect(await guests[1].closed).toEqual([4001, 'revoked']);
  await expect.poll(() => fetch(lee.link).catch(() => 'nothing listens')).toBe('nothing listens');
});

test('an invitation expires, and a damaged record lets nobody in', async () => {
  const agent = await startAgent({ git: false });
  const lasting = await invite(agent, 'viewer');
  const brief = await invite(agent, 'viewer');
  const guests = [await Socket.open(lasting.link), await Socket.open(brief.link)];
  await agent.engine.sharing.store.change(({ invitations }) => {
    invitations[1].expiresAt = Date.now() + 150;
  });
  expect(await guests[1].closed).toEqual([4001, 'expired']);
  expect(await reasonFor(brief.link)).toBe('expired');

  const states = await eventsOf(agent.client, 'sharing');
  agent.world.write('../.coppice/sharing/invitations.json', '{"version": 2}');
  await guests[0].closed;
  expect(states.at(-1).problem).toContain('is damaged');
  await expect(invite(agent, 'viewer')).rejects.toThrow('is damaged');
  expect(agent.world.read('../.coppice/sharing/invitations.json')).toBe('{"version": 2}');
});

test('one that has expired while the computer slept gets nothing more', async () => {
  const agent = await startAgent({ git: false });
  const { link, invitation } = await invite(agent, 'viewer');
  const guest = await Socket.open(link);
  await guest.ask('subscribe', 'session', { sessionId: agent.id });
  const clock = vi.spyOn(Date, 'now').mockReturnValue(invitation.expiresAt);
  onTestFinished(() => clock.mockRestore());
  await agent.send('Too late');
  expect(await guest.closed).toEqual([4001, 'expired']);
  expect(JSON.stringify(guest.messages)).not.toContain('Too late');
});

test('a guest past a limit is refused, and harms nobody else', async () => {
  const agent = await startAgent({ git: false });
  const { link } = await invite(agent, 'viewer');
  const [calm, large, hasty, ...others] = await Promise.all(
    Array.from({ length: 64 }, () => Socket.open(link)),
  );
  await expect(Socket.open(link)).rejects.toThrow('503');
  expect(await reasonFor(link)).toBe('full');
  await Socket.open((await invite(agent, 'viewer')).link);

  large.socket.send('x'.repeat(2 ** 20 + 1));
  expect((await large.closed)[0]).toBe(1009);
  for (let count = 0; count < 5000; count++) hasty.socket.send('{');
  expect(await hasty.closed).toEqual([1008, 'Too many messages']);
  expect(hasty.messages[0].message).toBe('That is not a Coppice message.');
  expect(hasty.messages.at(-1).message).toBe('Slow down: at most 50 requests a second.');
  for (let count = 0; count < 200; count++) others[0].send('subscribe', 'presence');
  expect((await others[0].ask('subscribe', 'presence')).message).toContain('at most 200');
  expect((await calm.ask('subscribe', 'overview')).event.type).toBe('snapshot');
});

test('a watcher who stops reading holds no agent back, and then gets the picture anew', async () => {
  // Plugins' notices are the cheapest way to say more than the system's buffers hold.
  let session;
  const talker = (api) =>
    api.on('session_start', (_event, context) => void (session = context.session));
  const agent = await startAgent({ git: false, plugins: { talker } });
  await agent.run('First');
  const watcher = await Socket.open((await invite(agent, 'viewer')).link);
  await watcher.ask('subscribe', 'session', { sessionId: agent.id });
  watcher.socket.pause();
  const { presence } = agent.engine.sharing;
  const isHeldBack = () =>
    presence.people.find(({ invitationId }) => invitationId).watching.length === 0;
  for (let count = 0; count < 400 && !isHeldBack(); count++) {
    session.notify('x'.repeat(200_000));
    await new Promise(setImmediate);
  }
  expect(isHeldBack()).toBe(true);
  await agent.run('Second');
  watcher.socket.resume();
  const snapshots = () => watcher.messages.filter(({ event }) => event.type === 'snapshot');
  await expect.poll(() => snapshots().length).toBe(2);
  expect(snapshots()[1].event.page.rows).toEqual(
    agent.rows.filter(({ kind }) => kind !== 'notice'),
  );
  expect(watcher.messages.map(({ sequence }) => sequence)).toEqual([...watcher.messages.keys()]);
});

test('any address but loopback gets TLS, unless a proxy is declared', () => {
  for (const host of ['127.0.0.1', 'localhost', '::1']) expect(usesTls({ host })).toBe(false);
  for (const host of ['0.0.0.0', '::', '192.0.2.1', 'box.test', '127.0.0.1.box.test']) {
    expect(usesTls({ host })).toBe(true);
    expect(usesTls({ host, proxyUrl: 'https://proxy.test' })).toBe(false);
  }
});

test("behind a proxy, links and the guard go by the proxy's name", async () => {
  const agent = await startAgent({ git: false });
  const at = (proxyUrl) => invite(agent, 'viewer', { address: { host: '127.0.0.1', proxyUrl } });
  await expect(at('https://proxy.test/coppice')).rejects.toThrow('without a path');
  const { link } = await at('https://proxy.test');
  expect(link).toMatch(/^https:\/\/proxy\.test\/#token=/);
  await expect(at('https://other.test')).rejects.toThrow('Stop sharing');
  const { port } = agent.engine.sharing.store.record.addresses.desktop;
  const direct = `http://127.0.0.1:${port}/#token=${tokenOf(link)}`;
  const from = (origin) => Socket.open(direct, { headers: { host: 'proxy.test', origin } });
  await from('https://proxy.test');
  await expect(from('https://other.test')).rejects.toThrow('403');
});

test('serve prints a link for each invitation, over TLS with the fingerprint that it shows', async () => {
  const world = await createWorld({ git: false });
  const flags = ['--port', '0', '--invite', 'viewer', '--invite', 'driver:Kim', '--tls'];
  const server = await world.serve(flags);
  const links = [server.link, await server.nextLine(), await server.nextLine()];
  const pem = join(world.home, 'sharing', 'certificate.pem');
  const ca = readFileSync(pem, 'utf8');
  await expect.poll(() => server.output.stderr).toContain(new X509Certificate(ca).fingerprint256);
  const welcomeAt = async (link) =>
    (await (await Socket.open(link, { ca })).ask('command', 'sharing/welcome')).value;
  expect(await Promise.all(links.map(welcomeAt))).toMatchObject([
    null,
    { name: 'viewer', role: 'viewer' },
    { name: 'Kim', role: 'driver' },
  ]);
  for (const link of links) expect(server.output.stderr).not.toContain(tokenOf(link));
  server.child.kill();
  await once(server.child, 'close');

  const again = await world.serve(['--port', '0', '--tls-cert', pem, '--tls-key', pem]);
  const moved = `${new URL(again.link).origin}/#token=${tokenOf(links[2])}`;
  expect(await welcomeAt(moved)).toMatchObject({ name: 'Kim' });
  const mistakes = [
    ['--invite', 'owner'],
    ['--tls-cert', pem],
  ];
  expect(await Promise.all(mistakes.map((args) => world.run(['serve', ...args])))).toMatchObject([
    { status: 2, stderr: expect.stringContaining('one of viewer, reviewer, driver') },
    { status: 2, stderr: expect.stringContaining('given together') },
  ]);
});
