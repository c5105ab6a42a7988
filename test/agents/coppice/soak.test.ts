// One session of many turns in a real `coppice serve`, which is killed in the middle of five.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { createWorld } from '../../support/agent';
import { calls, says } from '../../support/world';
import { filesOf } from './support';

const TURNS = Number(process.env.COPPICE_TEST_TURNS ?? 120);
// A short run is over before the memory has settled.
const IS_LONG = TURNS >= 5000;
const FILES = 40;
// All lie between the two tenths that are compared, and leave half of the turns to one process.
const KILLED_TURNS = [0.25, 0.3, 0.35, 0.4, 0.45].map((share) => Math.round(share * TURNS));

async function connect(world) {
  const server = await world.serve();
  const link = new URL(server.link);
  const socket = new WebSocket(`ws://${link.host}/ws`, link.hash.replace('#token=', 'coppice.'));
  socket.on('error', () => undefined);
  socket.on('message', (data) => {
    const { id, event, ...answer } = JSON.parse(data);
    if (event?.type === 'run_end') socket.emit('run_end', event.end);
    else socket.emit(`answer ${id}`, answer);
  });
  await once(socket, 'open');
  let id = 0;
  const call = async (name, params, type = 'command') => {
    socket.send(JSON.stringify({ type, id: ++id, name, params }));
    const [{ value, message }] = await once(socket, `answer ${id}`);
    if (message) throw new Error(message);
    return value;
  };
  return { server, socket, call };
}

const residentMegabytes = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', pid])) / 1024;
const prose = (turn) =>
  Array.from({ length: 40 }, (_, line) => `Finding ${turn}.${line} is new.`).join(' ');
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

test(`${TURNS} turns with five kills`, { timeout: TURNS * 1500 }, async () => {
  let [turn, hasCalled] = [0, false];
  let engine, session, onHang;
  const tasksLost = [];
  function script({ toolNames, userTexts }) {
    if (toolNames.length === 0) return says(`## Task\n${prose(turn)}`);
    if (!userTexts.some((text) => text.includes(`Task ${turn}:`))) tasksLost.push(turn);
    // The kill comes during the first reply of a turn or, every other time, the second.
    if (onHang && hasCalled === (KILLED_TURNS.indexOf(turn) % 2 === 1)) {
      onHang();
      return { hang: true, dropAfterChunks: 2, text: 'Half a reply' };
    }
    if (hasCalled) return says(`Finished ${turn}. ${prose(turn)}`);
    hasCalled = true;
    return turn % 25 === 0
      ? calls('bash', { command: `seq -f 'row-${turn}-%g' 20000` })
      : calls('read', { path: `f${turn % FILES}.txt` });
  }
  const world = await createWorld({
    script,
    keepBodies: false,
    contextWindow: 16_000,
    files: filesOf(FILES, 600),
    settings: { modelOverrides: { 'test/scripted': { contextWindow: 16_000 } } },
  });
  async function open(params) {
    engine = await connect(world);
    session = await engine.call('session/start', { folder: world.project, ...params });
    await engine.call('session', { sessionId: session.sessionId }, 'subscribe');
  }
  async function finish(name, params) {
    const ended = once(engine.socket, 'run_end');
    await engine.call(name, { sessionId: session.sessionId, ...params });
    expect((await ended)[0]).toEqual({ cause: 'done' });
  }

  await open({ choices: { mode: 'auto' } });
  const memory = Array.from({ length: 10 }, () => []);
  for (; turn < TURNS; turn++) {
    const text = `Task ${turn}: look at the next file.`;
    hasCalled = false;
    if (KILLED_TURNS.includes(turn)) {
      const isHanging = new Promise((resolve) => (onHang = resolve));
      await engine.call('session/send', { sessionId: session.sessionId, text });
      await isHanging;
      await engine.server.stop('SIGKILL');
      onHang = undefined;
      await open({ latest: true });
      await finish('session/continue');
    } else await finish('session/send', { text });
    if (IS_LONG && turn % 20 === 0)
      memory[Math.floor((10 * turn) / TURNS)].push(residentMegabytes(engine.server.child.pid));
  }

  const finished = new Set();
  const counts = { compaction: 0, clearing: 0 };
  for await (const line of createInterface({ input: createReadStream(session.path) })) {
    const { type, message } = JSON.parse(line.endsWith('}') ? line : '{}');
    if (type in counts) counts[type]++;
    const number = /^Finished (\d+)\./.exec(message?.content[0]?.text)?.[1];
    if (number) finished.add(number);
  }
  expect(world.model.requests.filter(({ rejected }) => rejected)).toEqual([]);
  expect(tasksLost).toEqual([]);
  expect(finished.size).toBe(TURNS);
  expect(counts.compaction).toBeGreaterThanOrEqual(IS_LONG ? 20 : 3);
  if (!IS_LONG) return;

  const tenths = memory.map((samples) => Math.round(mean(samples)));
  const logMegabytes = Math.round(statSync(session.path).size / 2 ** 20);
  console.log({ ...counts, logMegabytes, residentMegabytesByTenth: tenths.join(' ') });
  expect(tenths[9]).toBeLessThanOrEqual(1.2 * tenths[1]);
});
