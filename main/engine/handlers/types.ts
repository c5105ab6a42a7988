import type { Dispose } from '../../core/emitter';
import type * as Contract from '../contract';
import type { Role } from '../contract/define';
import type { LanguageSetting } from '../language';
import type { Overview } from '../overview';
import type { Projects } from '../projects';
import type { Hosts } from '../remote/hosts';
import type { Sessions } from '../sessions';
import type { Teams } from '../teams/teams';
import type { Sharing } from '../sharing/sharing';
import type { Terminals } from '../terminals';
import type { Updates } from '../updates';
import type { Surroundings } from '../workspace';
import type { Groves } from '../worktrees/groves';

/** Who is asking. The name is logged with their messages and answers. */
export interface Identity {
  role: Role;
  name: string;
  /** A guest's. */
  invitation?: Contract.InvitationView;
}

export interface Services extends Surroundings {
  projects: Projects;
  sessions: Sessions;
  overview: Overview;
  terminals: Terminals;
  hosts: Hosts;
  groves: Groves;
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
