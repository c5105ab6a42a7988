import * as z from 'zod';
import type { Choices } from '../../core/session-handle';
import type { Words } from '../../core/text/phrase';
import { define, id, path } from '../api/define';
import type { AgentQuestion, Approval } from '../session/approval-contract';
import type { ChecklistProgress, SessionStatus } from '../session/contract';

export interface Project {
  id: string;
  name: string;
  /** Where new agents start. */
  folder: string;
}

export interface SessionSummary {
  id: string;
  projectId: string;
  cwd: string;
  /** The agent behind it, if that is not Coppice's own. */
  agent?: string;
  /** Empty until the first message. */
  title: string;
  archived: boolean;
  /** False until a message is in its log. */
  hasStarted: boolean;
  /** Its first message is kept, and has not reached the agent. */
  awaitsFirstRun: boolean;
  /** What its card showed when the user took it off the board. */
  dismissed?: string;
  /** It has no message, but something was taken back in it that a redo can bring back. */
  holdsRestore: boolean;
  status: SessionStatus;
  /** The call that is running. */
  activity: { tool: string; summary: string } | null;
  /** The first call that waits for an answer. */
  approval: Approval | null;
  /** The first question of its own, or of a subagent, that waits. */
  question: AgentQuestion | null;
  /** Its finished turn ended with a plan for the user to accept. */
  hasPlan: boolean;
  /** The next word is the user's: its turn in plan mode proposed no plan, or its program has rung. */
  awaitsReply: boolean;
  /** It has asked to be woken by the end of a job that still runs. */
  awaitsJob: boolean;
  /** The latest of its jobs to fail, until the agent has heard of that. */
  failedJob: { id: number; command: string } | null;
  checklist: ChecklistProgress | null;
  /** Why its turn failed or paused, or why its model cannot be reached. */
  problem: Words | null;
  /** Its own turn is over, and its subagents work on. */
  isDelegating: boolean;
  /** Its turn was cut short by something that passes: a restart, the network, a quota. */
  canContinue: boolean;
  runningSince: number | null;
  createdAt: number;
  /** Tells its worktree from others that have had the same path. */
  worktreeCreatedAt?: number;
  updatedAt: number;
  /** When files were last taken back, if it is in memory. */
  restoredAt?: number;
}

/** A session that a command line asked to have shown. Each request has a new `requestId`. */
export interface Focus {
  requestId: string;
  sessionId: string;
  /** Asks for a picker of the folder's sessions. The one that is picked is started with this. */
  resuming?: { folder: string; choices?: Choices; appendedPrompt?: string; maxRequests?: number };
}

export type ListEvent<Summary = SessionSummary> =
  | { type: 'snapshot'; projects: Project[]; sessions: Summary[]; focus: Focus | null }
  | { type: 'projects'; projects: Project[] }
  | { type: 'sessions'; sessions: Summary[] }
  | { type: 'session_gone'; sessionId: string }
  | { type: 'focus'; focus: Focus };

export interface FolderListing {
  path: string;
  parent: string | null;
  folders: { name: string; path: string }[];
}

export const projectCommands = {
  'project/add': define<Project>()('owner', { folder: path }),
  /** Trusts the project's own settings until this process ends. */
  'project/vouch': define()('owner', { folder: path }),
  /** Takes it off the list. Its files and sessions stay. */
  'project/remove': define()('owner', { projectId: id }),
  /** Without a path, the user's home. */
  'folder/list': define<FolderListing>()('owner', () => ({ path: z.optional(path) })),
};
