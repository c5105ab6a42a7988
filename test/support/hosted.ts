// The scripted agent of acp-agent.mjs, as an agent in a world's settings.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines, REPOSITORY } from './world.ts';

export const ACP_AGENT = join(REPOSITORY, 'test/support/acp-agent.mjs');

export function addHostedAgent(world, script = {}, name = 'small') {
  const folder = join(world.root, name);
  const setScript = (next) => world.write(`../${name}/script.json`, JSON.stringify(next));
  const entry = { command: process.execPath, args: [ACP_AGENT, folder] };
  setScript(script);
  world.configure({ agents: { ...world.settings.agents, [name]: entry } });
  const log = join(folder, 'heard.jsonl');
  const heard = (method) =>
    (existsSync(log) ? jsonLines(readFileSync(log, 'utf8')) : []).filter(
      (each) => each.method === method,
    );
  return {
    entry,
    folder,
    setScript,
    heard,
    /** The text of each prompt. */
    prompts: () =>
      heard('session/prompt').map(({ prompt }) => prompt.map(({ text }) => text ?? '').join('\n')),
    /** Its own processes that are still there, and those that it has left. */
    alive: () => [...heard('start'), ...heard('left')].map(({ pid }) => pid).filter(isAlive),
  };
}

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
