import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { Home } from '../../../main/platform/config/home';
import { callOn, recordFile } from '../../../main/hosts/remote/record';
import { OWN_RELEASE } from '../../../main/features/remote/protocol';
import { createWorld } from '../../support/agent';
import { calls, says } from '../../support/world';

test('agents under serve go on with no window, and other machines find that same Coppice', async () => {
  const world = await createWorld({
    script: [
      calls('bash', { command: 'until [ -e go ]; do sleep 0.05; done' }),
      calls('write', { path: 'done.txt', content: 'alone' }),
      says('Done.'),
    ],
  });
  const server = await world.serve();
  const link = new URL(server.link);
  const socket = new WebSocket(`ws://${link.host}/ws`, link.hash.replace('#token=', 'coppice.'));
  await once(socket, 'open');
  const call = async (name, params) => {
    socket.send(JSON.stringify({ type: 'command', id: 0, name, params }));
    return JSON.parse((await once(socket, 'message'))[0]).value;
  };
  const choices = { mode: 'auto' };
  const { sessionId } = await call('session/start', { folder: world.project, choices });
  await call('session/send', { sessionId, text: 'Go' });
  socket.close();
  await once(socket, 'close');
  world.write('go', '');
  await expect.poll(() => world.model.requests.length).toBe(3);
  expect(world.read('done.txt')).toBe('alone');

  const file = recordFile(new Home(world.environment));
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
  const { port } = JSON.parse(readFileSync(file, 'utf8'));
  for (const knock of ['{"token":"wrong","wish":"stop"}\n', 'x'.repeat(100_000)]) {
    const caller = connect(port, '127.0.0.1').on('error', () => undefined);
    caller.resume().write(knock);
    await new Promise((resolve) => caller.on('close', resolve));
    expect(caller.bytesRead).toBe(0);
  }

  const status = await world.run(['remote', 'status', '--json']);
  expect(JSON.parse(status.stdout)).toEqual({
    running: true,
    pid: server.child.pid,
    ...OWN_RELEASE,
  });
  expect(await world.run(['remote', 'stop'])).toMatchObject({ status: 0, stdout: 'Stopped.\n' });
  expect((await server.ended).status).toBe(0);
});

test('whatever has come by the port of a stale record is not taken for Coppice', async () => {
  const world = await createWorld({ git: false });
  const home = new Home(world.environment);
  await home.create();
  let proof = 'a guess';
  const other = createServer((socket) =>
    socket.resume().end(`${JSON.stringify({ ...OWN_RELEASE, proof })}\n`),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const record = { version: 1, pid: 0, port: other.address().port, token: 'old', proof: 'secret' };
  writeFileSync(recordFile(home), JSON.stringify(record));
  expect(await callOn(home, 'attach')).toBeUndefined();
  proof = 'secret';
  expect((await callOn(home, 'attach')).release).toEqual(OWN_RELEASE);
});
