// All that the engine can be asked, and all that it tells. Hosts only carry these.
import type * as z from 'zod';
import type { Definition } from './engine/api/define';
import { approvalCommands } from './engine/session/approval-contract';
import { sessionCommands, sessionTopics } from './engine/session/contract';
import { projectCommands, projectTopics } from './engine/workspace/contract';
import { appCommands, appTopics } from './features/app/contract';
import { boardCommands, boardTopics } from './features/board/contract';
import { changeCommands, changeTopics } from './features/changes/contract';
import { historyCommands, historyTopics } from './features/history/contract';
import { jobsCommands, jobsTopics } from './features/jobs/contract';
import { landingCommands, landingTopics } from './features/landing/contract';
import { localCommands, localTopics } from './features/local-models/contract';
import { memoryCommands, memoryTopics } from './features/memory/contract';
import { providerCommands } from './features/models/contract';
import { pluginCommands } from './features/plugin-store/contract';
import { protectionCommands, protectionTopics } from './features/protection/contract';
import { raceCommands, raceTopics } from './features/race/contract';
import { remoteCommands, remoteTopics } from './features/remote/contract';
import { reviewCommands, reviewTopics } from './features/review/contract';
import { settingsCommands } from './features/settings/contract';
import { sharingCommands, sharingTopics } from './features/sharing/contract';
import { subagentCommands } from './features/subagents/contract';
import { teamCommands, teamTopics } from './features/teams/contract';
import { terminalCommands, terminalTopics } from './features/terminals/contract';
import { restoreCommands } from './features/undo/contract';
import { usageCommands, usageTopics } from './features/usage/contract';
import { worktreeCommands, worktreeTopics } from './features/worktrees/contract';

export const COMMANDS = {
  ...appCommands,
  ...settingsCommands,
  ...projectCommands,
  ...sessionCommands,
  ...sharingCommands,
  ...approvalCommands,
  ...protectionCommands,
  ...providerCommands,
  ...changeCommands,
  ...restoreCommands,
  ...raceCommands,
  ...remoteCommands,
  ...terminalCommands,
  ...boardCommands,
  ...reviewCommands,
  ...landingCommands,
  ...worktreeCommands,
  ...localCommands,
  ...usageCommands,
  ...pluginCommands,
  ...historyCommands,
  ...jobsCommands,
  ...subagentCommands,
  ...teamCommands,
  ...memoryCommands,
};

export const TOPICS = {
  ...appTopics,
  ...projectTopics,
  ...sessionTopics,
  ...sharingTopics,
  ...protectionTopics,
  ...changeTopics,
  ...terminalTopics,
  ...boardTopics,
  ...reviewTopics,
  ...landingTopics,
  ...worktreeTopics,
  ...raceTopics,
  ...remoteTopics,
  ...localTopics,
  ...usageTopics,
  ...historyTopics,
  ...jobsTopics,
  ...teamTopics,
  ...memoryTopics,
};

type OutputOf<Of extends Definition> = NonNullable<Of['output']>[0];

export type CommandName = keyof typeof COMMANDS;
export type CommandParams<Name extends CommandName> = z.infer<(typeof COMMANDS)[Name]['params']>;
export type CommandOutput<Name extends CommandName> = OutputOf<(typeof COMMANDS)[Name]>;

export type TopicName = keyof typeof TOPICS;
export type TopicParams<Name extends TopicName> = z.infer<(typeof TOPICS)[Name]['params']>;
export type TopicEvent<Name extends TopicName> = OutputOf<(typeof TOPICS)[Name]>;

export type { CommandResult, Completion, Screen } from './core/commands';
export type { ImageBlock } from './core/messages';
export type { ThinkingLevel } from './core/models';
export type { Mode } from './core/permissions';
export type { Choices } from './core/session-handle';
export type { Hunk, View } from './core/views';
export type { ChangedFile } from './platform/git/changes';
export type { ProviderStatus } from './providers/models';
export type * from './features/app/contract';
export type * from './engine/session/approval-contract';
export type * from './features/changes/contract';
export type * from './engine/api/desktop';
export type * from './features/plugin-store/contract';
export type * from './engine/workspace/contract';
export type * from './features/protection/contract';
export type * from './features/race/contract';
export type * from './features/remote/contract';
export type * from './features/undo/contract';
export type * from './engine/session/contract';
export type * from './features/sharing/contract';
export type * from './features/settings/contract';
export type * from './features/terminals/contract';
export type * from './engine/session/transcript';
export type * from './engine/api/wire';
export type * from './features/board/contract';
export type * from './features/review/contract';
export type * from './features/landing/contract';
export type * from './features/worktrees/contract';
export type * from './features/history/contract';
export type * from './features/jobs/contract';
export type * from './features/subagents/contract';
export type * from './features/teams/contract';
export type * from './features/memory/contract';
export type * from './features/local-models/contract';
export type * from './features/models/contract';
export type * from './features/usage/contract';
