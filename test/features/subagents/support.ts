import { expect } from 'vitest';
import { startAgent } from '../../support/agent';
import { cast } from './cast';

export * from './cast';

export async function startCast(parts, options = {}) {
  const { script, played } = cast(parts);
  const agent = await startAgent({ git: false, script, ...options });
  agent.played = played;
  agent.reaches = (...statuses) =>
    expect.poll(() => agent.state.subagents.map(({ status }) => status)).toEqual(statuses);
  agent.asked = (name, count = 1) => expect.poll(() => played[name]?.length).toBe(count);
  return agent;
}

export const resultsOf = (requests) => requests.at(-1).toolResults.map(({ text }) => text);
