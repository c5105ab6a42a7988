import { startAgent } from './agent';
import { calls } from './world';

export const bash = (command) => calls('bash', { command });

export const undo = (agent, { path, all, leave } = {}) =>
  agent.call('restore/apply', { target: { type: 'undo', path }, withDoubtful: all, leave });

export const outcomes = ({ files }) =>
  Object.fromEntries(files.map(({ path, outcome }) => [path, outcome]));

/** An agent that has had one turn. */
export async function after(script, { prepare, ...options } = {}) {
  const agent = await startAgent({ script, ...options });
  await prepare?.(agent.world);
  await agent.run('Change things');
  return agent;
}
