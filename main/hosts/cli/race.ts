import type { Attempt, Client } from '../../contract';
import { CoppiceError, msg } from '../../core/text/phrase';
import { dollars } from '../../providers/prices';
import { say, t } from '../speech';
import { Control } from './control';
import type { RunFlags } from './flags';
import { headline } from './land';
import { inProject, type CommonFlags } from './subcommands';
import {
  onInterrupt,
  printAnswer,
  printError,
  printProgress,
  printVerbatim,
} from './terminal-output';

export interface RaceFlags extends CommonFlags, RunFlags {
  print: string;
  model?: string[];
  agent?: string[];
  attempts: number;
  base?: string;
  land?: boolean;
}

const FLAGS = { changed_nothing: msg`changed nothing`, touched_tests: msg`touched the tests` };

/** Returns the exit status: 0 if the best attempt finished, changed something and failed no check. */
export function race(flags: RaceFlags): Promise<number> {
  const { print: prompt, permission: mode, thinking, base, maxTurns: maxRequests } = flags;
  const repeated = (names: string[] = []) =>
    names.flatMap((name) => Array<string>(flags.attempts).fill(name));
  const [models, agents] = [repeated(flags.model), repeated(flags.agent)];
  if (models.length + agents.length < 2)
    throw CoppiceError.usage`Give -m or --agent at least twice, or --attempts 2.`;
  return inProject(flags, async (client, folder) => {
    const entry = { folder, prompt, models, agents, mode, thinking, base, maxRequests };
    const started = await client.call('race/start', entry);
    onInterrupt(() =>
      started.attempts.forEach(({ sessionId }) => void client.call('session/stop', { sessionId })),
    );
    await Promise.all(started.attempts.map((attempt) => follow(client, attempt)));
    const raceId = started.id;
    const { attempts } = await client.call('race/result', { folder, raceId });

    if (flags.json) printAnswer(JSON.stringify(attempts));
    else attempts.forEach((attempt, index) => printAnswer(`${index + 1}. ${describe(attempt)}`));
    for (const { name, problem } of attempts) if (problem) printError(msg`${name}: ${problem}`);
    const [best] = attempts;
    if (best?.status !== 'done' || best.passed === false || best.flags.includes('changed_nothing'))
      return 1;
    if (!flags.land) printProgress(msg`"coppice worktree land ${best.name}" lands the first.`);
    else if (best.flags.length > 0)
      throw CoppiceError.failed`${best.name} touched the tests, so look before you land it.`;
    else {
      await client.call('race/decide', { folder, raceId, winner: best.name });
      const landings = await client.call('landing/refresh', { folder });
      for (const landing of landings.filter(({ name }) => name === best.name))
        printProgress(msg`${best.name}: ${headline(landing)}`);
    }
    return 0;
  });
}

/** Refuses what needs a person, and reports each call. */
async function follow(client: Client, { name, sessionId }: Attempt): Promise<void> {
  const control = new Control(client, sessionId, () => undefined, false);
  await client.subscribe('session', { sessionId }, (event) => {
    if (event.type === 'snapshot') control.update(event.state, '');
    if (event.type === 'state') control.update(event.changes, '');
    for (const row of event.type === 'reply_end' ? event.rows : []) {
      if (row.kind === 'tool') printVerbatim(`${name}> ${row.tool} ${row.summary}`);
    }
  });
}

function describe({ name, model, status, passed, added, removed, cost, flags }: Attempt): string {
  const check = passed === null ? msg`unchecked` : passed ? msg`check passes` : msg`check fails`;
  return [
    name,
    model,
    status === 'done' ? say(check) : `${status === 'failed' ? t`failed` : status}, ${say(check)}`,
    `+${added} -${removed}`,
    ...(cost === null ? [] : [dollars(cost)]),
    ...flags.map((flag) => say(FLAGS[flag])),
  ].join('  ');
}
