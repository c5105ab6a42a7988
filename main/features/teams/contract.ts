import * as z from 'zod';
import type { Words } from '../../core/text/phrase';
import { define, path } from '../../engine/api/define';
import type { Mail, TeamTask } from './events';
import type { Member, Team } from './team';

export interface TeamMemberView extends Pick<Member, 'name' | 'sessionId' | 'hasPlan'> {
  role: string | null;
  left: 'shutdown' | 'killed' | null;
}

export interface TeamTaskView extends Pick<TeamTask, 'id' | 'title' | 'description' | 'status'> {
  owner: string | null;
  /** The tasks that hold it back. */
  waitsFor: number[];
  /** The task is completed, and its changes are still only in its owner's worktree. */
  isUnlanded: boolean;
}

export interface TeamMailView extends Mail {
  at: number;
  unreadBy: string[];
}

/** Long texts are cut short. */
export interface TeamView extends Pick<Team, 'id' | 'name' | 'goal' | 'leadId' | 'isPaused'> {
  members: TeamMemberView[];
  tasks: TeamTaskView[];
  mailCount: number;
  /** The latest, oldest first. */
  mail: TeamMailView[];
}

const name = z.string().max(200);
const oneTeam = { folder: path, team: name };

export const teamCommands = {
  /** Lifts a pause, and lets those go on that a restart has cut short. */
  'team/resume': define()('owner', oneTeam),
  /** Stops a member and takes it off the team. Its work stays. */
  'team/kill': define()('owner', { ...oneTeam, member: name }),
  /** What deleting it would lose, in words. */
  'team/losses': define<Words[]>()('owner', oneTeam),
  'team/delete': define()('owner', () => ({ ...oneTeam, force: z.optional(z.boolean()) })),
};

export const teamTopics = {
  teams: define<{ type: 'snapshot'; teams: TeamView[] }>()('viewer', { folder: path }),
};
