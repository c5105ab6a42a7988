import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LINGER_MS } from '../../main/platform/sandbox/enclosure';
import { calls } from '../support/world';
import { agentInWorktree, runAgents } from './app/agents';
import { App, createBenchWorld, LONG, report } from './app/app';
import { codeLine, pathOf, projectOf } from './app/material';
import { cpuMsOf, memoryOf } from './app/processes';

const AGENTS = 20;
const STEPS = 9;
const IDLE_MS = 45_000;

/**
 * Each step streams for two seconds, at 50 tokens a second, and then reads or edits. One is a
 * command instead, with which the agent comes into conflict with another.
 */
function script({ toolResults, toolNames, userTexts }) {
  const step = toolResults.length;
  const failed = toolResults.find(({ text }) => !/price|Updated|Edited/.test(text));
  if (failed) throw new Error(failed.text);
  if (toolNames.length === 0 || step === STEPS) return undefined;
  const agent = Number(/part (\d+)/.exec(userTexts.join())[1]);
  const path = pathOf(agent);
  const edit = { path, old_string: codeLine(step), new_string: codeLine(step + 100) };
  const command = `echo '// price ${agent}' | tee -a ${pathOf(900 + (agent >> 1))}`;
  const text = 'The discount is taken off twice here, so I will mend that. '.repeat(6);
  let call = step % 4 === 0 ? calls('read', { path }) : calls('edit', edit);
  if (step === 1 + (agent % (STEPS - 1))) call = calls('bash', { command });
  return { text, ...call, chunkChars: 4, chunkDelayMs: 20 };
}

/** The most that the engine and all it has started take during the work, in MB. */
async function peakMemory(app, work) {
  let peak = 0;
  const timer = setInterval(() => (peak = Math.max(peak, memoryOf(app.enginePids))), 500);
  await work().finally(() => clearInterval(timer));
  return peak;
}

test('20 agents streaming and editing in worktrees, and then idle', LONG, async () => {
  const world = await createBenchWorld({ files: projectOf(1000), script });
  // The engine does not start every git itself.
  const trace = (world.environment.GIT_TRACE = join(world.root, 'git-trace'));
  const app = await App.open(world);
  await app.sidebar.getByRole('button', { name: /^Board/ }).click();
  const first = await agentInWorktree(app, 'first');
  await runAgents(app, [first]);
  await app.settled();
  // At rest, so that no passing peak of the first agent's is taken off the others'.
  const withOne = memoryOf(app.enginePids);
  const agents = [];
  while (agents.length < AGENTS) agents.push(await agentInWorktree(app, `agent-${agents.length}`));
  await app.settled();

  const cpuBefore = cpuMsOf([app.pid]);
  const start = performance.now();
  let delay;
  const withAll = await app.profiled('agents', async () => {
    await app.probe('watchDelay');
    const peak = await peakMemory(app, () => runAgents(app, agents));
    delay = await app.probe('delay');
    return peak;
  });
  report('20 agents streaming and editing in worktrees', {
    'event-loop delay at p99, ms': delay.p99,
    'longest event-loop delay, ms': delay.longest,
    'memory after one agent, MB': withOne,
    'memory per added agent, MB': (withAll - withOne) / AGENTS,
    "engine's CPU, % of a core":
      (100 * (cpuMsOf([app.pid]) - cpuBefore)) / (performance.now() - start),
  });
  expect.soft(delay.p99).toBeLessThan(20);
  expect.soft((withAll - withOne) / AGENTS).toBeLessThan(15);

  // Each sandbox is taken down once, a while after its last command.
  await sleep(LINGER_MS);
  await app.settled();
  await app.probe('started');
  const gitRuns = () => readFileSync(trace, 'utf8').split('\n').filter(Boolean);
  const runsBefore = gitRuns().length;
  expect(runsBefore).toBeGreaterThan(AGENTS);
  const groups = [app.enginePids, app.browserPids];
  const before = groups.map(cpuMsOf);
  await sleep(IDLE_MS);
  const [engine, browser] = groups.map(
    (pids, at) => (100 * (cpuMsOf(pids) - before[at])) / IDLE_MS,
  );
  const startedWhileIdle = [...(await app.probe('started')), ...gitRuns().slice(runsBefore)];
  report('Idle with 20 worktrees', {
    'processes started': startedWhileIdle.length,
    "engine's CPU, % of a core": engine,
    "window's CPU, % of a core": browser,
  });
  expect.soft(startedWhileIdle).toEqual([]);
  expect.soft(engine + browser).toBeLessThan(1);
});
