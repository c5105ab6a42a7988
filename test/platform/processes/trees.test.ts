import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { runProcess } from '../../../main/platform/processes/run';
import { isRunning, toolbox } from '../../plugins/tools';
import { createWorld } from '../../support/agent';
import { calls } from '../../support/world';

const child = (name) => `sh -c 'trap "" TERM; echo $$ > ${name}.pid; sleep 100; :'`;
const NEW_SESSION = `perl -MPOSIX -e 'setsid; exec @ARGV'`;
const CHILDREN = {
  plain: `${child('plain')} &`,
  daemon: `(${NEW_SESSION} ${child('daemon')} > /dev/null 2>&1 &);`,
  bare: `(env -i ${child('bare')} &);`,
};
// Only its parent gives this one away.
const ALL = { ...CHILDREN, both: `env -i ${NEW_SESSION} ${child('both')} &` };

async function pidsOf(children, place) {
  const read = (name) => readFileSync(place.path(`${name}.pid`), 'utf8');
  const names = Object.keys(children);
  const isWritten = (name) => existsSync(place.path(`${name}.pid`)) && read(name).endsWith('\n');
  await expect.poll(() => names.every(isWritten)).toBe(true);
  return names.map(read);
}

test('a stop ends the whole tree, and nothing else', async () => {
  const box = toolbox();
  await box.run('bash', { command: `${child('earlier')} &` });
  const [earlier] = await pidsOf({ earlier: '' }, box);
  const running = box.run('bash', { command: `echo begun; ${Object.values(ALL).join(' ')} wait` });
  const pids = await pidsOf(ALL, box);
  box.stop();
  expect(await running).toMatch(/^begun.*The user stopped it/s);
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  expect(isRunning(earlier)).toBe(true);
});

test('a timeout ends a command, which gets to clean up', async () => {
  const command = `trap 'echo cleaned; exit' TERM; sleep 100 & wait`;
  expect(await toolbox().run('bash', { command, timeout: 2 })).toMatch(/cleaned\n.*after 2 s/);
});

test('a stopped shell does not go on because its children ended first', async () => {
  const box = toolbox();
  const sleeper = `sh -c 'echo >> begun; sleep 100; : > went-on' &`;
  const running = box.run('bash', { command: `${sleeper.repeat(100)} wait` });
  const begun = () => existsSync(box.path('begun')) && readFileSync(box.path('begun')).length;
  await expect.poll(begun).toBe(100);
  box.stop();
  await running;
  expect(existsSync(box.path('went-on'))).toBe(false);
});

test('a child in the background holds nothing up, and can go on writing', async () => {
  const box = toolbox();
  const command =
    '(until [ -e go ]; do echo tick; sleep 0.02; done; seq 50000 && touch done) & echo up';
  expect(await box.run('bash', { command })).toContain('up');
  box.put('go', '');
  await expect.poll(() => existsSync(box.path('done'))).toBe(true);
});

const BUBBLEWRAP = ['--dev-bind', '/', '/', '--new-session', '--unshare-pid', '--'];

test.runIf(spawnSync('bwrap', [...BUBBLEWRAP, 'true']).status === 0)(
  'a stop reaches into a sandbox',
  async () => {
    const confine = ({ program, args, ...options }) =>
      runProcess({ program: 'bwrap', args: [...BUBBLEWRAP, program, ...args] }, options);
    const box = toolbox({}, { confine });
    // Process ids mean nothing outside, so a lock shows whether the child lives.
    const running = box.run('bash', { command: `setsid flock lock ${child('inner')} & wait` });
    await pidsOf({ inner: '' }, box);
    const isLocked = () => spawnSync('flock', ['-n', box.path('lock'), 'true']).status !== 0;
    expect(isLocked()).toBe(true);
    box.stop();
    await running;
    await expect.poll(isLocked).toBe(false);
  },
);

test('kill -9 ends the running command and what earlier ones left, and nothing else', async () => {
  const stranger = spawn('sleep', ['100']);
  onTestFinished(() => void stranger.kill());
  const script = [Object.values(CHILDREN).join(' '), `${ALL.both} wait`].map((command) =>
    calls('bash', { command }),
  );
  const world = await createWorld({ script });
  const coppice = world.start(['-p', 'Go', '--permission', 'auto']);
  coppice.child.stdin.end();
  const pids = await pidsOf(ALL, world);
  expect(pids.filter(isRunning)).toEqual(pids);
  await coppice.stop('SIGKILL');
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  expect(isRunning(stranger.pid)).toBe(true);
});
