// What an installed Coppice must be able to do. Each part needs a file that packing could lose.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { createWorld } from '../support/agent';
import { calls, FAILING_PROJECT, FIX, says } from '../support/world';

const PLUGIN = `export default (api: any): void => api.registerTool({
  name: 'shout', description: 'Shouts.', kind: 'read', parameters: { type: 'object' },
  execute: async () => ({ content: [{ type: 'text', text: 'LOUD' as string }] }),
});`;

async function worldFor(command, options) {
  const world = await createWorld({ files: FAILING_PROJECT, ...options });
  return Object.assign(world, { command });
}

export async function expectHeadlessJob(command) {
  const world = await worldFor(command, {
    script: [
      calls('grep', { pattern: 'Adds two' }),
      calls('shout'),
      calls('load_skill', { name: 'commit' }),
      // Only the shell parser finds the second command.
      calls('bash', { command: 'true && touch denied' }),
      calls('write', { path: 'menu.ini', content: 'é' }),
      calls('browser', { action: 'open', url: 'shop.html' }),
      ...FIX,
    ],
    settings: { permissions: { mode: 'auto', deny: ['bash(touch *)'] }, sandbox: {} },
  });
  world.write('../.coppice/plugins/shout.ts', PLUGIN);
  world.write('shop.html', '<button>Buy</button>');
  world.environment.COPPICE_BROWSER = process.env.COPPICE_TEST_BROWSER;
  world.write('.editorconfig', '[*.ini]\ncharset = latin1\n');
  const attribute = [world.path('sum.js'), 'user.origin'];
  const xattr = process.platform === 'win32' ? undefined : await import('@napi-rs/xattr');
  await xattr?.setAttribute(...attribute, 'kept');
  const { status, stdout, stderr } = await world.run(['-p', 'Fix the failing test']);
  expect([status, stdout], stderr).toEqual([0, expect.stringContaining('Fixed')]);
  expect(world.results).toEqual(
    [
      'sum.js',
      'LOUD',
      'Commit the current',
      'bash(touch *)',
      'menu.ini',
      'button "Buy"',
      'a - b',
      'sum.js',
      '1 passed',
    ].map((words) => expect.stringContaining(words)),
  );
  expect([...readFileSync(world.path('menu.ini'))]).toEqual([0xe9]);
  if (xattr) expect(String(await xattr.getAttribute(...attribute))).toBe('kept');
}

export async function expectServedJob(command) {
  const world = await worldFor(command, {
    script: [calls('job_start', { command: 'echo kept' }), ...FIX.slice(0, -1), says('Fixed.')],
    settings: { permissions: { mode: 'auto' } },
  });
  const link = new URL((await world.serve()).link);
  const script = /src="([^"]+)"/.exec(await (await fetch(link)).text())[1];
  expect((await fetch(new URL(script, link))).status).toBe(200);

  const socket = new WebSocket(`ws://${link.host}/ws`, link.hash.replace('#token=', 'coppice.'));
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  const heard = [];
  socket.on('message', (data) => heard.push(JSON.parse(data)));
  let lastId = 0;
  const send = async (type, name, params) => {
    const id = ++lastId;
    socket.send(JSON.stringify({ type, id, name, params }));
    await expect.poll(() => heard.some((message) => message.id === id)).toBe(true);
    const answer = heard.find((message) => message.id === id);
    expect(answer.message).toBeUndefined();
    return answer.value;
  };
  const hears = (words) => expect.poll(() => JSON.stringify(heard)).toContain(words);

  const { sessionId } = await send('command', 'session/start', { folder: world.project });
  await send('subscribe', 'session', { sessionId });
  await send('subscribe', 'changes', { sessionId, scope: 'uncommitted' });
  await send('command', 'session/send', { sessionId, text: 'Fix the failing test' });
  await hears('"cause":"done"');
  expect(world.results[0]).toContain('kept');

  const size = { columns: 80, rows: 24 };
  const { id: terminalId } = await send('command', 'terminal/open', { sessionId, ...size });
  await send('subscribe', 'terminal', { terminalId });
  // The watcher, which is native code too, must notice this file.
  const data = 'node check.js > result.txt && echo "$((6 * 7)) it is"\n';
  await send('command', 'terminal/write', { terminalId, data });
  await hears('42 it is');
  await hears('"path":"result.txt"');
}
