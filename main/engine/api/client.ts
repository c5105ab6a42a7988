import type * as Contract from '../../contract';
import { COMMANDS, TOPICS } from '../../contract';
import type { Dispose } from '../../core/emitter';
import { CoppiceError } from '../../core/errors';
import { appFeeds, appHandlers } from '../../features/app/handlers';
import { boardFeeds, boardHandlers } from '../../features/board/handlers';
import { changeFeeds, changeHandlers } from '../../features/changes/handlers';
import { historyFeeds, historyHandlers } from '../../features/history/handlers';
import { jobsFeeds, jobsHandlers } from '../../features/jobs/handlers';
import { landingFeeds, landingHandlers } from '../../features/landing/handlers';
import { localFeeds, localHandlers } from '../../features/local-models/handlers';
import { memoryFeeds, memoryHandlers } from '../../features/memory/handlers';
import { providerHandlers } from '../../features/models/handlers';
import { pluginHandlers } from '../../features/plugin-store/handlers';
import { protectionFeeds, protectionHandlers } from '../../features/protection/handlers';
import { raceFeeds, raceHandlers } from '../../features/race/handlers';
import { remoteFeeds, remoteHandlers } from '../../features/remote/handlers';
import { reviewFeeds, reviewHandlers } from '../../features/review/handlers';
import { settingsHandlers } from '../../features/settings/handlers';
import { sharingFeeds, sharingHandlers } from '../../features/sharing/handlers';
import { subagentHandlers } from '../../features/subagents/handlers';
import { teamFeeds, teamHandlers } from '../../features/teams/handlers';
import { terminalFeeds, terminalHandlers } from '../../features/terminals/handlers';
import { restoreHandlers } from '../../features/undo/handlers';
import { usageFeeds, usageHandlers } from '../../features/usage/handlers';
import { worktreeFeeds, worktreeHandlers } from '../../features/worktrees/handlers';
import { approvalHandlers } from '../session/approval-handlers';
import { sessionFeeds, sessionHandlers } from '../session/handlers';
import { projectFeeds, projectHandlers } from '../workspace/handlers';
import { isAtLeast, type Definition } from './define';
import type { CommandHandlers, Request, TopicHandlers } from './feature';

const HANDLERS: CommandHandlers<typeof COMMANDS> = {
  ...appHandlers,
  ...settingsHandlers,
  ...projectHandlers,
  ...sessionHandlers,
  ...sharingHandlers,
  ...approvalHandlers,
  ...protectionHandlers,
  ...providerHandlers,
  ...changeHandlers,
  ...restoreHandlers,
  ...raceHandlers,
  ...remoteHandlers,
  ...terminalHandlers,
  ...boardHandlers,
  ...reviewHandlers,
  ...landingHandlers,
  ...worktreeHandlers,
  ...localHandlers,
  ...usageHandlers,
  ...pluginHandlers,
  ...historyHandlers,
  ...jobsHandlers,
  ...teamHandlers,
  ...subagentHandlers,
  ...memoryHandlers,
};

const FEEDS: TopicHandlers<typeof TOPICS> = {
  ...appFeeds,
  ...projectFeeds,
  ...sessionFeeds,
  ...sharingFeeds,
  ...protectionFeeds,
  ...changeFeeds,
  ...terminalFeeds,
  ...boardFeeds,
  ...reviewFeeds,
  ...landingFeeds,
  ...worktreeFeeds,
  ...raceFeeds,
  ...remoteFeeds,
  ...localFeeds,
  ...usageFeeds,
  ...historyFeeds,
  ...jobsFeeds,
  ...teamFeeds,
  ...memoryFeeds,
};

/** What a session does to its files outside a run. Its worktree's path may be another's by now. */
const TOUCHES_FILES = new Set<Contract.CommandName>([
  'restore/preview',
  'restore/apply',
  'changes/revert',
  'terminal/open',
  'editor/open',
  'review/mark',
  'review/signOff',
]);

/** Someone's use of the engine. Role and parameters are checked here, whatever the host. */
export class Client {
  constructor(protected readonly request: Request) {}

  async call<Name extends Contract.CommandName>(
    name: Name,
    params: Contract.CommandParams<Name>,
  ): Promise<Contract.CommandOutput<Name>> {
    const checked = this.check(COMMANDS, name, params);
    if (TOUCHES_FILES.has(name)) {
      const { sessions } = this.request;
      const { sessionId } = checked as { sessionId: string };
      await sessions.refuseIfWorktreeIsGone(await sessions.get(sessionId));
    }
    return HANDLERS[name](checked, this.request);
  }

  async subscribe<Name extends Contract.TopicName>(
    name: Name,
    params: Contract.TopicParams<Name>,
    listener: (event: Contract.TopicEvent<Name>) => void,
  ): Promise<Dispose> {
    const checked = this.check(TOPICS, name, params);
    return FEEDS[name](checked, listener, this.request);
  }

  protected check<Params>(
    definitions: Record<string, Definition>,
    name: string,
    params: Params,
  ): Params {
    const definition = Object.hasOwn(definitions, name) ? definitions[name] : undefined;
    if (!definition) throw new CoppiceError('usage', `The engine does not know "${name}".`);
    const { caller, allowed, sharing } = this.request;
    const ending = caller.invitation && sharing.endingOf(caller.invitation.id);
    if (ending) throw new CoppiceError('forbidden', `Your invitation is ${ending}.`);
    const isOpen = caller.role === 'owner' || allowed?.includes(name);
    if (!isOpen || !isAtLeast(caller.role, definition.role)) {
      throw new CoppiceError('forbidden', `A ${caller.role} may not use ${name}.`);
    }
    const parsed = definition.params.safeParse(params);
    if (parsed.success) return parsed.data as Params;
    const problems = parsed.error.issues.map(
      ({ path, message }) => `${path.join('.') || name}: ${message}`,
    );
    throw new CoppiceError('usage', `Refused (${problems.slice(0, 3).join('; ')}).`);
  }
}
