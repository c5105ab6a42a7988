// A real ssh and a real sshd, between an engine in this process and the built command line.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Home } from '../../../main/platform/config/home';
import { callOn, readRecord } from '../../../main/hosts/remote/record';
import { greetingLine, OWN_RELEASE } from '../../../main/features/remote/protocol';
import { createWorld, startEngine } from '../../support/agent';
import { HAS_SSHD, SshServer } from '../../support/sshd';
import { says } from '../../support/world';

async function twoMachines(options = {}) {
  const [here, there] = [await createWorld({ git: false }), await createWorld(options)];
  const ssh = await SshServer.start(here, there);
  onTestFinished(() => ssh.close());
  return { here, there, ssh };
}

/** What a window would do. */
async function openWindow(world) {
  const engine = await startEngine(world);
  const client = engine.connect();
  const window = {
    engine,
    told: [],
    hosts: [],
    get host() {
      return window.hosts[0];
    },
    connect: (command) => client.call('remote/connect', { address: 'big', command }),
    reaches: (status) => expect.poll(() => window.host?.status).toBe(status),
    order: (name, params) => client.call(name, { hostId: window.host.id, ...params }),
    call: (name, params) => window.order('remote/call', { name, params }),
    subscribe: (name, params, listener) =>
      client.subscribe('remote/topic', { hostId: window.host.id, name, params }, listener),
    async answer(kind, answer) {
      await expect.poll(() => window.host.question?.kind).toBe(kind);
      await window.order('remote/answer', { questionId: window.host.question.id, answer });
    },
    async problem(command) {
      if (command !== undefined) await window.connect(command);
      await window.reaches('failed');
      return window.host.problem;
    },
  };
  await client.subscribe('hosts', {}, ({ hosts }) => window.told.push((window.hosts = hosts)));
  return window;
}

describe.runIf(HAS_SSHD)('over SSH', () => {
  test('a forwarded port carries every byte, both ways, through a dropped link', async () => {
    const { here, ssh } = await twoMachines();
    const echo = createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket));
    await once(echo.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void echo.close());
    const window = await openWindow(here);
    await window.connect();
    await window.reaches('connected');
    const forward = () => window.order('remote/forward', { port: echo.address().port });
    const port = await forward();
    expect(await forward()).toBe(port);

    const sent = randomBytes(3_000_000);
    const socket = connect({ host: '127.0.0.1', port, allowHalfOpen: true }).end(sent);
    const pieces = [];
    for await (const piece of socket) if (pieces.push(piece) === 1) ssh.cut();
    expect(Buffer.concat(pieces).equals(sent)).toBe(true);

    await window.order('remote/forget');
    await expect(once(connect(port, '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');
  });

  test('one Coppice is started, outlives its links, and runs each command once', async () => {
    const { here, there, ssh } = await twoMachines({ script: [says('One.'), says('Two.')] });
    const home = new Home(there.environment);
    const [window, rival] = [await openWindow(here), await openWindow(here)];
    await Promise.all([window.connect(), rival.connect()]);
    await Promise.all([window.reaches('connected'), rival.reaches('connected')]);
    const { pid, token } = await readRecord(home);
    // A session with no message is known only to the engine that made it.
    const { sessionId } = await rival.call('session/start', { folder: there.project });
    await rival.engine.close();
    const events = [];
    await window.subscribe('session', { sessionId }, (said) => events.push(said.event));
    await expect.poll(() => events[0]?.type).toBe('snapshot');

    ssh.loses = 'answers';
    const unanswered = window.call('session/send', { sessionId, text: 'First' });
    await expect.poll(() => there.model.requests.length).toBe(1);
    ssh.cut();
    expect(await unanswered).toEqual({ outcome: 'sent' });

    ssh.loses = 'requests';
    const unheard = window.call('session/send', { sessionId, text: 'Second' });
    ssh.isDown = true;
    ssh.cut();
    await expect.poll(() => window.host.problem).toContain('big cannot be reached');
    expect(window.host.status).toBe('reconnecting');
    await expect(window.call('folder/list', {})).rejects.toThrow('Not connected to big');
    ssh.isDown = false;
    await window.connect();
    await unheard;
    await expect.poll(() => JSON.stringify(events)).toContain('Two.');
    const [{ path }] = await window.call('session/list', { folder: there.project });
    expect(readFileSync(path, 'utf8').match(/"text":"(First|Second)"/g)).toHaveLength(2);
    expect((await readRecord(home)).pid).toBe(pid);
    const seen = [JSON.stringify(window.told), readFileSync(`/proc/${pid}/cmdline`, 'utf8')];
    expect(seen.join()).not.toContain(token);

    // Its record stays behind, and nobody can say what became of the command.
    ssh.loses = 'requests';
    const uncertain = window.call('session/send', { sessionId, text: 'Third' });
    process.kill(pid, 'SIGKILL');
    ssh.cut();
    await expect(uncertain).rejects.toThrow('Coppice on big restarted');
    expect((await readRecord(home)).pid).not.toBe(pid);

    await window.engine.close();
    const next = await openWindow(here);
    await next.reaches('connected');
    await next.order('remote/stop');
    await next.reaches('disconnected');
    expect(await callOn(home, 'status')).toBeUndefined();
    await next.engine.close();
    const last = await openWindow(here);
    expect(last.host.status).toBe('disconnected');
    await last.order('remote/forget');
    expect((await openWindow(here)).hosts).toEqual([]);
  });

  test('each way in which a login fails has its remedy, and questions go to the window', async () => {
    const { here, there, ssh } = await twoMachines({ git: false });
    const window = await openWindow(here);
    const known = ssh.read('known_hosts');

    ssh.isDown = true;
    expect(await window.problem('')).toContain('big cannot be reached');
    ssh.isDown = false;

    ssh.write('known_hosts', `big ${ssh.makeKey('former')}`);
    expect(await window.problem('')).toContain('someone may be posing as it');
    ssh.write('known_hosts', '');
    await window.connect();
    await window.answer('confirm', 'no');
    expect(await window.problem()).toContain('The host key of big is not trusted');
    expect(ssh.read('known_hosts')).toBe('');
    ssh.write('known_hosts', known);

    ssh.write('authorized_keys', ssh.makeKey('locked', 'dummy phrase'));
    expect(await window.problem('')).toContain('big refused the login');
    ssh.configureClient({ key: 'locked' });
    await window.connect();
    await window.answer('secret', undefined);
    expect(await window.problem()).toBe('The login was cancelled.');
    await window.connect('~/missing/coppice');
    await window.answer('secret', 'dummy phrase');
    expect(await window.problem()).toContain('"~/missing/coppice" could not be run on big');
    expect(window.host.detail).toContain(join(there.root, 'missing'));
    expect(here.has('../.coppice/remote/hosts.json')).toBe(false);
  });

  test('a Coppice that is missing or does not fit says what to install or update', async () => {
    const { here, ssh } = await twoMachines({ git: false });
    const window = await openWindow(here);
    const problemWith = (release) => {
      const line = greetingLine({ ...OWN_RELEASE, installed: release.version, ...release });
      ssh.install('other', `printf %s '${line}'; cat >/dev/null`);
      return window.problem('other');
    };
    expect(await problemWith({ version: '9.0.0', protocol: 9, oldestProtocol: 9 })).toMatch(
      /big runs Coppice 9\.0\.0.*Update Coppice on this machine/,
    );
    expect(await problemWith({ version: '0.0.1', protocol: 0, installed: '0.1.0' })).toContain(
      '0.1.0 is installed but not yet running: run "coppice remote stop" there',
    );
    ssh.install('other', 'exec coppice unknown words');
    expect(await window.problem('other')).toContain('too old to be connected to');
    ssh.install('coppice', 'exec no-such-node');
    expect(await window.problem('')).toContain('Coppice was not found on big');
  });
});
