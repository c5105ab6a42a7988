// Runs the agents in turn, and prints the medians as JSON. Arguments: the peers' folder, and names.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { World } from '../../support/world.ts';
import { AGENTS } from './agents.mjs';

const [peers, ...names] = process.argv.slice(2);
const [RUNS, STARTS_EACH_RUN, ROUNDS, MANY_ROUNDS] = [5, 3, 200, 2000];
const SAMPLE_EVERY_MS = 25;

const pathOf = (index) => `src/file-${index}.js`;
const contentOf = (index) =>
  `export const marker${index} = 'a line of ordinary length';\n`.repeat(4);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Of the process and all that it has started, in MiB. */
function memoryOf(pid) {
  try {
    const own = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + memoryOf(child), own);
  } catch {
    // It has just ended.
    return 0;
  }
}

async function openRig(name) {
  const { read, prepare, environment } = AGENTS[name];
  const files = Array.from({ length: MANY_ROUNDS }, (_, index) => [
    pathOf(index),
    contentOf(index),
  ]);
  let script;
  const world = await World.create({
    files: Object.fromEntries(files),
    keepBodies: false,
    script: (request) => script(request),
  });
  const args = prepare(world, peers);

  async function run(rounds) {
    const { requests } = world.model;
    const before = requests.length;
    let round = 0;
    script = ({ toolResults }) => {
      if (round > 0 && !toolResults.at(-1).text.includes(`marker${round - 1} `))
        throw new Error(`${name} did not read its file: ${toolResults.at(-1).text}`);
      return round < rounds ? { toolCalls: [read(pathOf(round++))] } : undefined;
    };
    const env = { ...world.environment, ...environment };
    const startedAt = performance.now();
    const child = spawn(process.execPath, args, {
      cwd: world.project,
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let memory = 0;
    const sample = () => (memory = Math.max(memory, memoryOf(child.pid)));
    const sampler = rounds > 0 && setInterval(sample, SAMPLE_EVERY_MS);
    const [[status], complaints] = await Promise.all([once(child, 'close'), text(child.stderr)]);
    clearInterval(sampler);
    const made = requests.slice(before, before + rounds + 1);
    if (status !== 0 || made.length <= rounds)
      throw new Error(`${name}: ${complaints.slice(-999)}`);
    const gaps = made.slice(1).map(({ at }, index) => at - made[index].doneAt);
    const overhead = gaps.slice(-ROUNDS).reduce((sum, gap) => sum + gap, 0) / ROUNDS;
    return { start: made[0].at - startedAt, bytes: made[0].bytes, overhead, memory };
  }

  // The first start fills each agent's caches.
  await run(2);
  return { name, world, run, seen: { start: [], bytes: [], round: [], memory: [], lateRound: [] } };
}

const rigs = [];
for (const name of names) rigs.push(await openRig(name));
for (let run = 0; run < RUNS; run++) {
  for (let start = 0; start < STARTS_EACH_RUN; start++)
    for (const rig of rigs) rig.seen.start.push((await rig.run(0)).start);
  for (const { name, seen, run: runOnce } of rigs) {
    const { overhead, memory, bytes } = await runOnce(ROUNDS);
    seen.round.push(overhead);
    seen.memory.push(memory);
    seen.bytes.push(bytes);
    const isLong = run % 2 === 0 && (name === 'floor' || name === 'coppice');
    if (isLong) seen.lateRound.push((await runOnce(MANY_ROUNDS)).overhead);
  }
}
const mediansOf = (seen) =>
  Object.fromEntries(Object.entries(seen).map(([what, values]) => [what, median(values)]));
console.log(
  JSON.stringify(Object.fromEntries(rigs.map(({ name, seen }) => [name, mediansOf(seen)]))),
);
for (const { world } of rigs) await world.close();
