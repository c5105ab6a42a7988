import { lstatSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { startAgent } from './agent';
import { calls } from './world';

export const bash = (command) => calls('bash', { command });

export const undo = (agent, { path, all, keep, leave } = {}) =>
  agent.call('restore/apply', {
    target: { type: 'undo', path },
    withDoubtful: all,
    keepDoubtful: keep,
    leave,
  });

export const redo = (agent) => agent.call('restore/apply', { target: { type: 'redo' } });

export const outcomes = ({ files }) =>
  Object.fromEntries(files.map(({ path, outcome }) => [path, outcome]));

/** An agent that has had one turn. */
export async function after(script, { prepare, ...options } = {}) {
  const agent = await startAgent({ script, ...options });
  await prepare?.(agent.world);
  await agent.run('Change things');
  return agent;
}

/** Sparse, so it takes no room. */
export function writeLarge(world, path, megabytes, start = '') {
  world.write(path, start);
  truncateSync(world.path(path), megabytes * 2 ** 20);
}

/** What the Changes pane lists. */
export async function changedFiles(agent, scope) {
  let stop;
  const { changes } = await new Promise(
    (got) => (stop = agent.client.subscribe('changes', { sessionId: agent.id, scope }, got)),
  );
  (await stop)();
  return changes.files;
}

/** Each file and folder, with its permissions and content. */
export const stateOf = (world) =>
  Object.fromEntries(
    ['.', ...readdirSync(world.project, { recursive: true })]
      .filter((path) => !/^\.git(\/|$)/.test(path))
      .map((path) => {
        const info = lstatSync(world.path(path));
        const content = info.isFile() ? readFileSync(world.path(path), 'utf8') : '';
        return [path, `${info.mode.toString(8)} ${content}`];
      }),
  );
