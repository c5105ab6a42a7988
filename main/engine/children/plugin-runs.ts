import { randomUUID } from 'node:crypto';
import type { SubagentOrder, SubagentReport } from '../../core/subagents';
import type { TaskView } from '../contract/tasks';
import type { AgentSession } from '../session/agent-session';
import { ChildRun, PARENT } from './child-run';
import { historyOf, newLog } from './logs';
import { DEFAULT_REQUESTS, PROFILE_KEY, type Profile } from './profile';
import { descriptionOf } from './wording';

const MOST_AT_ONCE = 16;

/**
 * The subagents that plugins run. They take no place in the queue of tasks, since a task may be
 * waiting for one of them, as for a hook.
 */
export class PluginRuns {
  readonly #running = new Map<ChildRun, { order: SubagentOrder; startedAt: number }>();

  constructor(private readonly parent: AgentSession) {}

  get views(): TaskView[] {
    return [...this.#running].map(([run, { order, startedAt }]) => ({
      sessionId: run.child.id,
      number: null,
      agent: order.name,
      description: descriptionOf(order.prompt),
      rowId: null,
      status: 'running',
      problem: null,
      isBackground: false,
      mayGoToBackground: false,
      startedAt,
      endedAt: null,
      stepCount: run.stepCount,
      latestSteps: run.latestSteps,
      copyId: null,
      worktree: null,
    }));
  }

  async run(order: SubagentOrder): Promise<SubagentReport> {
    const { parent } = this;
    if (parent.origin) throw new Error('A subagent cannot start another.');
    await parent.journal.hold();
    try {
      if (this.#running.size >= MOST_AT_ONCE)
        throw new Error(`${MOST_AT_ONCE} subagents are running already.`);
      const run = new ChildRun(parent, this.#spawn(order));
      this.#running.set(run, { order, startedAt: Date.now() });
      parent.publish();
      const ended = run.run(order.prompt, PARENT, order.signal);
      const { cause, error } = await ended.finally(() => this.#running.delete(run));
      return { text: run.lastWords, cause, error };
    } finally {
      parent.publish();
      await parent.journal.letGo();
    }
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#running.keys()].map(({ child }) => child.stop()));
  }

  #spawn({ name, system, tools, history, model, maxRequests }: SubagentOrder): AgentSession {
    const { parent } = this;
    const { workspace } = parent;
    const limit = maxRequests && maxRequests > 0 ? maxRequests : DEFAULT_REQUESTS;
    const profile: Profile = { kind: 'plugin', name, system, tools, maxRequests: limit };
    const log = newLog(parent, `${parent.id}.${randomUUID()}`, workspace.cwd, [
      { type: 'state', key: PROFILE_KEY, value: profile },
      ...historyOf(parent, history),
    ]);
    const child = workspace.surroundings.services().sessions.spawn(parent, workspace, log);
    const info = parent.info();
    child.prefer({ model: model ?? info.model, thinking: info.thinking });
    return child;
  }
}
