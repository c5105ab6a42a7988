// All that the engine can be asked, and all that it tells. Hosts only carry these.
import type * as z from 'zod';
import { appCommands, appTopics } from './app';
import { approvalCommands } from './approvals';
import { changeCommands, changeTopics } from './changes';
import type { Definition } from './define';
import { pluginCommands } from './plugins';
import { projectCommands, projectTopics } from './projects';
import { protectionCommands, protectionTopics } from './protection';
import { providerCommands } from './providers';
import { raceCommands, raceTopics } from './race';
import { remoteCommands, remoteTopics } from './remote';
import { restoreCommands } from './restore';
import { sessionCommands, sessionTopics } from './sessions';
import { sharingCommands, sharingTopics } from './sharing';
import { settingsCommands } from './settings';
import { taskCommands } from './tasks';
import { teamCommands, teamTopics } from './teams';
import { terminalCommands, terminalTopics } from './terminals';
import { worktreeCommands, worktreeTopics } from './worktrees';
import { landingCommands, landingTopics } from './landing';
import { reviewCommands, reviewTopics } from './review';
import { boardCommands, boardTopics } from './board';
import { historyCommands, historyTopics } from './history';
import { jobsCommands, jobsTopics } from './jobs';
import { memoryCommands, memoryTopics } from './memory';
import { localCommands, localTopics } from './local';
import { usageCommands, usageTopics } from './usage';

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
  ...taskCommands,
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

export type { CommandResult, Completion, Screen } from '../../core/commands';
export type { ImageBlock } from '../../core/messages';
export type { ThinkingLevel } from '../../core/models';
export type { Mode } from '../../core/permissions';
export type { Choices } from '../../core/session-handle';
export type { Hunk, View } from '../../core/views';
export type { ChangedFile } from '../../git/changes';
export type { ProviderStatus } from '../../providers/models';
export type * from './app';
export type * from './approvals';
export type * from './changes';
export type * from './desktop';
export type * from './plugins';
export type * from './projects';
export type * from './protection';
export type * from './race';
export type * from './remote';
export type * from './restore';
export type * from './sessions';
export type * from './sharing';
export type * from './settings';
export type * from './terminals';
export type * from './transcript';
export type * from './wire';
export type * from './board';
export type * from './review';
export type * from './landing';
export type * from './worktrees';
export type * from './history';
export type * from './jobs';
export type * from './tasks';
export type * from './teams';
export type * from './memory';
export type * from './local';
export type * from './providers';
export type * from './usage';
