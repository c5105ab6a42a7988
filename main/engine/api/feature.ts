import type * as Contract from '../../contract';
import type { Dispose } from '../../core/emitter';
import type { RemoteMachines } from '../../features/remote/machines';
import type { LanguageSetting } from '../../features/settings/language';
import type { Sharing } from '../../features/sharing/sharing';
import type { Teams } from '../../features/teams/teams';
import type { Terminals } from '../../features/terminals/terminals';
import type { Updates } from '../../features/updates/updates';
import type { Repositories } from '../../features/worktrees/repositories';
import type { Overview } from '../session/overview';
import type { Sessions } from '../session/sessions';
import type { Projects } from '../workspace/projects';
import type { EngineContext } from '../workspace/workspace';
import type { Role } from './define';

/** Who is asking. The name is logged with their messages and answers. */
export interface Identity {
  role: Role;
  name: string;
  /** A guest's. */
  invitation?: Contract.InvitationView;
}

export interface Services extends EngineContext {
  projects: Projects;
  sessions: Sessions;
  overview: Overview;
  terminals: Terminals;
  hosts: RemoteMachines;
  repositories: Repositories;
  sharing: Sharing;
  teams: Teams;
  updates: Updates;
  language: LanguageSetting;
}

export interface Request extends Services {
  caller: Identity;
  /** The commands and topics that are open to a guest. */
  allowed?: string[];
}

/** The handlers of the commands that `Definitions` names. */
export type CommandHandlers<Definitions> = {
  [Name in keyof Definitions & Contract.CommandName]: (
    params: Contract.CommandParams<Name>,
    request: Request,
  ) => Contract.CommandOutput<Name> | Promise<Contract.CommandOutput<Name>>;
};

/** A topic's handler emits a snapshot first, and returns the way to stop. */
export type TopicHandlers<Definitions> = {
  [Name in keyof Definitions & Contract.TopicName]: (
    params: Contract.TopicParams<Name>,
    emit: (event: Contract.TopicEvent<Name>) => void,
    request: Request,
  ) => Dispose | Promise<Dispose>;
};
