import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';

/** Ends once the test makes the file `go`, or once its folder is gone. */
export const UNTIL_GO = 'until [ -e go ] || [ ! -d "$PWD" ]; do sleep 0.05; done';

/** A model that makes the call which is next in `planned`, and otherwise ends its turn. */
export function obedient() {
  const planned = [];
  return { planned, script: () => planned.shift() ?? says('Done') };
}

export async function jobWorld({ mode = 'auto', ...options } = {}) {
  const { planned, script } = obedient();
  const world = await createWorld({ script, ...options });
  const open = async (params = {}) =>
    withJobs(
      await Agent.open(world, await startEngine(world), { choices: { mode }, ...params }),
      planned,
    );
  return { world, open, agent: await open() };
}

export async function withJobs(agent, planned) {
  const more = {
    jobs: [],
    /** Has the model make the call. Returns what it is told. */
    async use(name, args) {
      planned.push(calls(name, args));
      await agent.run('Go');
      return agent.world.results.at(-1);
    },
    bg: async (argument = '') => (await agent.send(`/bg ${argument}`)).view,
    job: (id) => agent.jobs.find((job) => job.id === id),
    endOf: async (id) => {
      await expect.poll(() => agent.job(id)?.end).toBeDefined();
      return agent.job(id).end;
    },
  };
  Object.assign(agent, more);
  const show = ({ jobs }) => (agent.jobs = jobs);
  await agent.client.subscribe('jobs', { sessionId: agent.id }, show);
  return agent;
}

/** The notes about ended jobs in the latest request. */
export function notesIn(world) {
  const texts = world.model.requests
    .at(-1)
    .body.messages.flatMap(({ content }) => content ?? [])
    .map((block) => block.text ?? block);
  return texts.join('\n').match(/<note>Background jobs have ended[^]*?<\/note>/g) ?? [];
}

export function jobsFolder(world) {
  const projects = join(world.home, 'projects');
  return join(projects, readdirSync(projects)[0], 'jobs');
}

export function allOnDisk(world) {
  return readdirSync(jobsFolder(world), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('');
}

/** The process id that a job has written to a file. */
export async function pidIn(world, file = 'pid') {
  await expect.poll(() => world.has(file) && world.read(file)).toMatch(/^\d+\n/);
  return Number(world.read(file));
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nobody may be there to collect an orphan.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
