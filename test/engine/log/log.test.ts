import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lockMethod } from '../../../main/platform/files/lock';
import { SessionLog } from '../../../main/engine/log/log';
import { conversationOf } from '../../bench/app/material';
import { exchange, saveSession } from '../../features/history/support';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { calls, jsonLines, says } from '../../support/world';

async function append(log, titles) {
  await log.acquire();
  for (const title of titles) log.append({ type: 'title', title });
  await log.release();
}

async function savedLog(titles) {
  const path = (await createWorld({ git: false })).path('log.jsonl');
  await append(
    new SessionLog({ type: 'session', version: 1, id: 'a', createdAt: 0, cwd: '/' }, path),
    titles,
  );
  return path;
}

const titlesIn = async (path) => (await SessionLog.open(path)).branch.map(({ title }) => title);

test('a log cut at any byte keeps its whole entries, and can be written on', async () => {
  const titles = ['één', '二\n', '🌳', 'four'];
  const path = await savedLog(titles);
  const whole = readFileSync(path);
  const cuts = fc.integer({ min: whole.indexOf('\n'), max: whole.length });
  const property = fc.asyncProperty(cuts, async (cut) => {
    writeFileSync(path, whole.subarray(0, cut));
    await append(await SessionLog.open(path), ['after']);
    const complete = whole.subarray(0, cut + 1).filter((byte) => byte === 10).length - 1;
    expect(await titlesIn(path)).toEqual([...titles.slice(0, complete), 'after']);
  });
  await fc.assert(property, { numRuns: 60 });
});

test('the children of a damaged line are kept, and so are entries of an unknown type', async () => {
  const path = await savedLog(['one', 'two', 'three']);
  const last = jsonLines(readFileSync(path, 'utf8')).at(-1);
  writeFileSync(path, readFileSync(path, 'utf8').replace('"two"}', '"tw'));
  appendFileSync(
    path,
    `${JSON.stringify({ type: 'later', id: 'x', parentId: last.id, title: 'new kind' })}\n`,
  );
  expect(await titlesIn(path)).toEqual(['one', 'three', 'new kind']);
  expect((await SessionLog.open(path)).damagedLines).toEqual(new Set([3]));
});

test('a log of a newer format is refused, not misread', async () => {
  const path = await savedLog(['one']);
  writeFileSync(path, readFileSync(path, 'utf8').replace('"version":1', '"version":99'));
  await expect(SessionLog.open(path)).rejects.toThrow('newer Coppice');
});

test('a call is in the log before it runs', async () => {
  const agent = await startAgent({
    script: () =>
      agent.requests.length === 1
        ? calls('bash', { command: `grep -c own-mark '${agent.state.path}'` })
        : undefined,
  });
  await agent.run('Go');
  expect(agent.world.results).toEqual(['1']);
});

test('a session has one writer, and a killed one leaves no lock', async () => {
  const world = await createWorld({ script: [{ hang: true }, says('Back.')] });
  const first = world.start(['-p', 'Long task', '--output', 'jsonl', '--control', 'stdio']);
  await expect.poll(() => world.model.requests).toHaveLength(1);
  const agent = await Agent.open(world, await startEngine(world), { latest: true });
  expect(agent.state.status).toBe('elsewhere');
  await expect(agent.send('Me too')).rejects.toThrow('another Coppice process');
  await first.stop('SIGKILL');
  expect(await agent.run('Go on')).toEqual({ cause: 'done' });
  expect(world.model.requests[1].userTexts).toEqual(['Long task', 'Go on']);
});

test('the window follows a session that another process continues', async () => {
  const agent = await startAgent({ script: [says('Here.'), says('From a terminal.')] });
  await agent.client.call('project/add', { folder: agent.world.project });
  await agent.client.subscribe('overview', {}, () => {});
  await agent.run('One');
  await agent.world.run(['-p', 'Two', '-c']);
  await expect.poll(() => agent.rows.at(-1).text).toBe('From a terminal.');
});

test('each system has a lock that its kernel lets go of', () => {
  expect(lockMethod('/a', 'linux').address).toMatch(/^\0coppice-/);
  expect(lockMethod('C:\\a', 'win32').address).toMatch(/^\\\\\.\\pipe\\coppice-/);
  expect(lockMethod('/a', 'darwin')).toEqual({ kind: 'file', path: '/a.lock' });
});

test('a long log that is opened is the same as one that was read as it grew', async () => {
  const world = await createWorld({ git: false });
  const bodies = [
    ...conversationOf(600, 'First'),
    ...Array.from({ length: 150 }, (_, n) => exchange('read', {}, '鷺'.repeat(n * 500))).flat(),
    ...exchange('read', {}, 'A line of several megabytes. '.repeat(110_000)),
    ...exchange('edit', {}, 'Short', { view: { type: 'text', text: 'Shown' } }),
    ...conversationOf(450, 'Second'),
    { type: 'clearing', kept: 20 },
    ...exchange('read', {}, 'After the clearing.'),
  ];
  const { path } = saveSession(world, 'Long', bodies);
  const lines = readFileSync(path, 'utf8').split(/(?<=\n)/);
  lines.splice(700, 0, 'damaged\n', '\n', lines[650]);
  writeFileSync(path, lines[0]);
  const grown = await SessionLog.open(path);
  appendFileSync(path, `${lines.slice(1).join('')}{"torn`);
  await grown.catchUp();

  const opened = await SessionLog.open(path);
  expect([...opened.damagedLines]).toEqual([701]);
  expect(isDeepStrictEqual(opened.branch, grown.branch)).toBe(true);
  const [whole, expected] = [await opened.whole(opened.branch), await grown.whole(grown.branch)];
  expect([whole.length, isDeepStrictEqual(whole, expected)]).toEqual([bodies.length + 2, true]);
});
