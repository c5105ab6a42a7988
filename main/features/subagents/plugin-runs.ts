import { randomUUID } from 'node:crypto';
import type { RunEnd } from '../../core/loop';
import type { SubagentOrder, SubagentReport } from '../../core/subagents';
import { msg, PhrasedError, sentences } from '../../core/text/phrase';
import { PARENT } from '../../engine/log/authors';
import type { EndedSubagent } from '../../engine/log/entries';
import type { SessionLog } from '../../engine/log/log';
import { DEFAULT_REQUESTS, PROFILE_KEY, type Profile } from '../../engine/session/profile';
import { viewOfPluginRun } from '../../engine/session/rows';
import type { Session, Sessions } from '../../engine/session/session';
import type { SubagentView } from '../../engine/session/transcript';
import { ChildRun } from './child-run';
import { historyOf, newLog, savedLog } from './logs';
import { descriptionOf, problemOf } from './prompts';

type Beginning = Pick<EndedSubagent, 'agent' | 'description' | 'startedAt'>;

const MOST_AT_ONCE = 16;
const ENDINGS = {
  done: (agent: string) => msg`${agent} is done.`,
  failed: (agent: string) => msg`${agent} failed.`,
  stopped: (agent: string) => msg`${agent} was stopped.`,
};

/**
 * The subagents that plugins run. They take no place in the queue of the model's, which may be
 * waiting for one of them, as for a hook.
 */
export class PluginRuns {
  readonly #running = new Map<ChildRun, Beginning>();

  constructor(
    private readonly parent: Session,
    private readonly sessions: Sessions,
  ) {}

  get views(): SubagentView[] {
    return [...this.#running].map(([run, beginning]) => ({
      ...viewOfPluginRun({ ...factsOf(run, beginning), status: 'running' }, null),
      latestSteps: run.latestSteps,
    }));
  }

  /** Of a run that has ended. */
  async logOf(id: string): Promise<SessionLog | undefined> {
    return /^[\w-]+\.[\da-f-]{36}$/.test(id) ? savedLog(this.parent, id) : undefined;
  }

  async run(order: SubagentOrder): Promise<SubagentReport> {
    const { parent } = this;
    if (parent.origin) throw new PhrasedError(msg`A subagent cannot start another.`);
    if (typeof order.name !== 'string' || typeof order.prompt !== 'string' || !order.signal)
      throw new PhrasedError(msg`A subagent needs a name, a prompt and a signal.`);
    await parent.journal.hold();
    try {
      if (this.#running.size >= MOST_AT_ONCE)
        throw new PhrasedError(msg`${MOST_AT_ONCE} subagents are running already.`);
      const run = new ChildRun(parent, this.#spawn(order));
      const description = descriptionOf(order.description ?? order.prompt);
      const beginning = { agent: order.name, description, startedAt: Date.now() };
      this.#running.set(run, beginning);
      parent.publish();
      try {
        const end = await run.run(order.prompt, PARENT, order.signal);
        this.#record(run, beginning, end, order.showReport);
        const { cause, error } = end;
        return { text: run.reportAfter(end), cause, error: error && String(error) };
      } finally {
        this.#running.delete(run);
      }
    } finally {
      parent.publish();
      await parent.journal.letGo();
    }
  }

  async stopAll(author?: string): Promise<void> {
    await Promise.all([...this.#running.keys()].map((run) => run.stop(author)));
  }

  #record(run: ChildRun, beginning: Beginning, end: RunEnd, showReport = false): void {
    const subagent: EndedSubagent = {
      ...factsOf(run, beginning),
      status: end.cause === 'done' ? 'done' : end.cause === 'aborted' ? 'stopped' : 'failed',
      problem: problemOf(end),
      report: (showReport && run.reportAfter(end)) || undefined,
    };
    const { agent, status, problem, report } = subagent;
    const text = sentences(ENDINGS[status](agent), problem, report && msg`Its report:\n${report}`);
    const level = status === 'failed' ? 'warning' : 'info';
    this.parent.journal.append({ type: 'notice', level, text, subagent });
  }

  #spawn({ name, system, tools, history, model, maxRequests }: SubagentOrder): Session {
    const { parent } = this;
    const { workspace } = parent;
    const limit = maxRequests && maxRequests > 0 ? maxRequests : DEFAULT_REQUESTS;
    const profile: Profile = { kind: 'plugin', name, system, tools, maxRequests: limit };
    const log = newLog(parent, `${parent.id}.${randomUUID()}`, workspace.cwd, [
      { type: 'state', key: PROFILE_KEY, value: profile },
      ...historyOf(parent, history),
    ]);
    const child = this.sessions.spawn(parent, workspace, log);
    const info = parent.handle.info();
    child.prefer({ model: model ?? info.model, thinking: info.thinking });
    return child;
  }
}

function factsOf({ child, stepCount }: ChildRun, beginning: Beginning) {
  return { ...beginning, sessionId: child.id, steps: stepCount };
}
