import type { Dispose } from '../core/emitter';
import { CoppiceError } from '../core/errors';
import { COMMANDS, TOPICS } from './contract';
import type * as Contract from './contract';
import { isAtLeast, type Definition } from './contract/define';
import { appFeeds, appHandlers } from './handlers/app';
import { approvalHandlers } from './handlers/approvals';
import { changeFeeds, changeHandlers } from './handlers/changes';
import { pluginHandlers } from './handlers/plugins';
import { projectFeeds, projectHandlers } from './handlers/projects';
import { protectionFeeds, protectionHandlers } from './handlers/protection';
import { providerHandlers } from './handlers/providers';
import { raceFeeds, raceHandlers } from './handlers/race';
import { remoteFeeds, remoteHandlers } from './handlers/remote';
import { restoreHandlers } from './handlers/restore';
import { sessionFeeds, sessionHandlers } from './handlers/sessions';
import { sharingFeeds, sharingHandlers } from './handlers/sharing';
import { settingsHandlers } from './handlers/settings';
import { taskHandlers } from './handlers/tasks';
import { terminalFeeds, terminalHandlers } from './handlers/terminals';
import { worktreeFeeds, worktreeHandlers } from './handlers/worktrees';
import { landingFeeds, landingHandlers } from './handlers/landing';
import { reviewFeeds, reviewHandlers } from './handlers/review';
import { boardFeeds, boardHandlers } from './handlers/board';
import { historyFeeds, historyHandlers } from './handlers/history';
import { teamFeeds, teamHandlers } from './handlers/teams';
import { jobsFeeds, jobsHandlers } from './handlers/jobs';
import { memoryFeeds, memoryHandlers } from './handlers/memory';
import { localFeeds, localHandlers } from './handlers/local';
import { usageFeeds, usageHandlers } from './handlers/usage';
import type { CommandHandlers, Request, TopicHandlers } from './handlers/types';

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
  ...taskHandlers,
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
