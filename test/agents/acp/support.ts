import { Agent, createWorld, startEngine } from '../../support/agent';
import { addHostedAgent } from '../../support/hosted';

/** A session with the scripted agent behind it. */
export async function startHosted(
  turns,
  { mode = 'review', script, name = 'small', ...options } = {},
) {
  const world = await createWorld({ files: { 'a.txt': 'old\n' }, ...options });
  const hosted = addHostedAgent(world, { turns, ...script }, name);
  const engine = await startEngine(world);
  const agent = await Agent.open(world, engine, { agent: name, choices: { mode } });
  return { world, hosted, engine, agent };
}

export const outcomes = (agent) => agent.rows.flatMap(({ outcome }) => outcome?.text ?? []);
