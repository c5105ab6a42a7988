import { msg } from '../../core/text/phrase';
import { say, t } from '../speech';
import { launchFor, type RunFlags } from './flags';
import { runHeadless, type HeadlessFlags } from './headless';
import { inProject, printTable, type CommonFlags } from './subcommands';
import { printAnswer, printOutcome, printProgress } from './terminal-output';

export interface HandOverFlags extends RunFlags, Pick<HeadlessFlags, 'output'> {
  resume?: string;
  model?: string;
}

const PROGRESS_EVERY_MS = 1000;

export async function list(flags: CommonFlags): Promise<void> {
  const agents = await inProject(flags, (client, folder) => client.call('agent/probe', { folder }));
  if (flags.json) {
    const listed = agents.map(({ name, title, kind, answers, version, obstacle }) => ({
      name,
      title,
      kind,
      answers,
      version,
      problem: obstacle && { type: obstacle.type, text: String(obstacle.text) },
    }));
    return printAnswer(JSON.stringify(listed));
  }
  if (agents.length === 0)
    return printProgress(
      msg`No other agent was found. Install Claude Code, Codex, Gemini CLI or opencode, or add one under "agents" in the settings.`,
    );
  printTable(
    agents.map(({ name, title, answers, version, obstacle }) => [
      name,
      title === name ? '' : title,
      version ?? '',
      answers ? t`answers` : t`does not answer`,
      obstacle ? say(obstacle.text) : '',
    ]),
  );
}

export function fetchAdapter(agent: string): Promise<void> {
  return inProject({}, async (client) => {
    let shownAt = Date.now();
    await client.subscribe('adapters', {}, ({ fetches: [fetch] }) => {
      if (!fetch || Date.now() - shownAt < PROGRESS_EVERY_MS) return;
      shownAt = Date.now();
      printProgress(msg`Fetching the adapter: ${fetch.packages} packages so far`);
    });
    await client.call('agent/fetchAdapter', { agent });
    printOutcome(msg`The adapter for ${agent} is ready.`);
  });
}

/** Returns the exit status. `coppice` names Coppice's own agent. */
export async function handOver(agent: string, prompt = '', { resume, ...flags }: HandOverFlags) {
  const { folder, summary } = await inProject(flags, async (client, here) => {
    const { sessionId } = await client.call('session/start', {
      folder: here,
      resume,
      latest: !resume,
    });
    return client.call('agent/summary', { sessionId });
  });
  const launch = await launchFor(folder, { ...flags, agent, session: true });
  return runHeadless(`${summary}\n\n${prompt}`.trim(), launch, flags);
}
