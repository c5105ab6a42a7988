// Loaded into the engine's process. It answers each line of the standard input with one of output.
import { subscribe } from 'node:diagnostics_channel';
import { writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { createInterface } from 'node:readline';

const delay = monitorEventLoopDelay({ resolution: 1 });
const inspector = new Session();
const started = [];
subscribe('child_process', ({ process: child }) =>
  queueMicrotask(() => started.push(child.spawnargs.join(' '))),
);

let [busiest, watching] = [0, undefined];
const threadMs = ({ user, system } = process.threadCpuUsage()) => (user + system) / 1000;

const answers = {
  /** In this thread's CPU time, which other work on the machine does not stretch. */
  watchStalls() {
    let last = threadMs();
    busiest = 0;
    watching = setInterval(() => {
      const now = threadMs();
      [busiest, last] = [Math.max(busiest, now - last), now];
    }, 1);
  },
  async longestStall() {
    await new Promise((ticked) => setTimeout(ticked, 2));
    clearInterval(watching);
    return busiest;
  },
  /** The command lines since the last time. */
  started: () => started.splice(0),
  heap() {
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  },
  watchDelay: () => (delay.reset(), delay.enable()),
  delay: () => (delay.disable(), { p99: delay.percentile(99) / 1e6, longest: delay.max / 1e6 }),
  async startProfile() {
    inspector.connect();
    await inspector.post('Profiler.enable');
    await inspector.post('Profiler.start');
  },
  async saveProfile(path) {
    writeFileSync(path, JSON.stringify((await inspector.post('Profiler.stop')).profile));
    inspector.disconnect();
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const [name, argument] = JSON.parse(line);
  console.log(JSON.stringify((await answers[name](argument)) ?? null));
});
process.stdin.unref();
