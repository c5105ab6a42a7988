import type { Command, CommandResult, Completion } from '../../core/commands';
import type { SessionHandle } from '../../core/session-handle';
import { CoppiceError, lines, msg, type Words } from '../../core/text/phrase';
import { LineSettler } from '../../core/text/plain-text';
import { saying } from '../../engine/api/feature';
import { typedCommand } from '../../engine/permissions/call-facts';
import { inquire } from '../../engine/permissions/policy';
import type { Sessions } from '../../engine/session/session';
import { decide } from '../../platform/permissions/decide';
import type { WorkspaceJobs } from './jobs';
import { messages, shortCommand } from './messages';
import { readOutput } from './output';
import type { Job } from './records';
import { startJob, type Order } from './start';

const SHOWN_BYTES = 4000;
const TITLE = msg`Background jobs`;
const ACTIONS = {
  start: msg`Run a command in the background`,
  'start --keep': msg`The same, and leave it running when Coppice closes`,
};

type Wish = { type: 'list' } | { type: 'read' | 'kill'; id: number } | ({ type: 'start' } & Order);

/** Only `start` runs anything, so that a slip such as `/bg kill x` is never taken for a command. */
export function parseWish(argument: string): Wish {
  if (/^(list)?$/.test(argument)) return { type: 'list' };
  const [, verb, id] = /^(?:(kill|stop|read)\s+)?#?(\d{1,9})$/.exec(argument) ?? [];
  if (id) return { type: verb === 'kill' || verb === 'stop' ? 'kill' : 'read', id: Number(id) };
  const [, flags = '', command] =
    /^start((?:\s+--(?:keep|unsandboxed))*)\s+([^\s-][^]*)$/.exec(argument) ?? [];
  if (!command)
    throw CoppiceError.usage`Use /bg, /bg ID, /bg kill ID or /bg start [--keep] [--unsandboxed] COMMAND.`;
  const [keep, unsandboxed] = [flags.includes('--keep'), flags.includes('--unsandboxed')];
  return { type: 'start', command, keep, unsandboxed };
}

export function backgroundCommand(jobs: WorkspaceJobs, sessions: Sessions): Command {
  async function show(job: Job, warning?: Words): Promise<CommandResult> {
    const wanted = { from: 0, limit: SHOWN_BYTES, take: 'last' } as const;
    const { text, start } = await readOutput(jobs.store.outputFolder(job.id), wanted);
    const settler = new LineSettler();
    const output = (start > 0 ? '…' : '') + (settler.push(text) + settler.end()).trimEnd();
    const parts = [messages.headline(job), output, job.end?.remark, warning];
    return saying(lines(parts.filter(Boolean)));
  }

  async function list(): Promise<CommandResult> {
    const rows = (await jobs.list()).map((job) => [
      String(job.id),
      shortCommand(job.command),
      messages.stateOf(job),
    ]);
    if (rows.length === 0) return saying(messages.none);
    return { view: { type: 'table', title: TITLE, rows } };
  }

  /** Typing the command answers any question about it. What would be refused still is. */
  async function start({ command, keep, unsandboxed }: Order, session: SessionHandle) {
    const { workspace } = jobs;
    await workspace.reloadConfiguration();
    const asker = { workspace, session, readable: [] };
    const args = { command, unsandboxed };
    const { question, policy } = await inquire(typedCommand(args), asker);
    const { decision, reason } = decide(question, policy);
    if (decision === 'deny') throw CoppiceError.forbidden`Not started: ${reason}`;
    const agent = sessions.of(session);
    const job = await startJob(agent, jobs, { ...args, keep }, '');
    const isDoomed = agent.options.unattended && !agent.options.staysOpen && !keep && !job.end;
    return show(job, isDoomed ? messages.endsWithRun(job) : undefined);
  }

  return {
    name: 'bg',
    description: msg`Start, list, read or stop background jobs`,
    argumentHint: '[action]',
    async complete(): Promise<Completion[]> {
      const known = (await jobs.list()).reverse();
      const about = (prefix: string) => (job: Job) => ({
        value: `${prefix}${job.id}`,
        description: shortCommand(job.command),
      });
      return [
        { value: 'list', description: TITLE },
        ...Object.entries(ACTIONS).map(([value, description]) => ({ value, description })),
        ...known.map(about('')),
        ...known.filter((job) => !job.end).map(about('kill ')),
      ];
    },
    async run(argument, { session }) {
      // Chosen from the completions, it still needs its command.
      if (Object.hasOwn(ACTIONS, argument))
        return { action: { type: 'compose', text: `/bg ${argument} ` } };
      const wish = parseWish(argument);
      if (wish.type === 'list') return list();
      if (wish.type === 'start') return start(wish, session);
      return show(await (wish.type === 'kill' ? jobs.stop(wish.id, 'user') : jobs.get(wish.id)));
    },
  };
}
