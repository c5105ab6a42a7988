// The commands and topics of the engine and of all features, as types for the page and the hosts.
import type { Client as AnyClient } from './engine/api/client';
import type { OutputOf, ParamsOf } from './engine/api/define';

type Contracts = typeof import('./engine/session/approval-contract') &
  typeof import('./engine/session/contract') &
  typeof import('./engine/workspace/contract') &
  typeof import('./features/app/contract') &
  typeof import('./features/board/contract') &
  typeof import('./features/changes/contract') &
  typeof import('./features/checks/contract') &
  typeof import('./features/history/contract') &
  typeof import('./features/jobs/contract') &
  typeof import('./features/landing/contract') &
  typeof import('./features/local-models/contract') &
  typeof import('./features/memory/contract') &
  typeof import('./features/models/contract') &
  typeof import('./features/plugin-store/contract') &
  typeof import('./features/protection/contract') &
  typeof import('./features/race/contract') &
  typeof import('./features/remote/contract') &
  typeof import('./features/review/contract') &
  typeof import('./features/settings/contract') &
  typeof import('./features/sharing/contract') &
  typeof import('./features/subagents/contract') &
  typeof import('./features/teams/contract') &
  typeof import('./features/terminals/contract') &
  typeof import('./features/undo/contract') &
  typeof import('./features/updates/contract') &
  typeof import('./features/usage/contract') &
  typeof import('./features/worktrees/contract');

/** All that the contracts export under names with this ending, as one table. */
type Merged<Ending extends string> = {
  [Name in keyof Contracts & `${string}${Ending}`]: (table: Contracts[Name]) => void;
}[keyof Contracts & `${string}${Ending}`] extends (all: infer All) => void
  ? All
  : never;

export type Commands = Merged<'Commands'>;
export type Topics = Merged<'Topics'>;
export type Client = AnyClient<Commands, Topics>;

export type CommandName = keyof Commands;
export type CommandParams<Name extends CommandName> = ParamsOf<Commands[Name]>;
export type CommandOutput<Name extends CommandName> = OutputOf<Commands[Name]>;

export type TopicName = keyof Topics;
export type TopicParams<Name extends TopicName> = ParamsOf<Topics[Name]>;
export type TopicEvent<Name extends TopicName> = OutputOf<Topics[Name]>;

export type { CommandResult, Completion, Screen } from './core/commands';
export type { ImageBlock } from './core/messages';
export type { ThinkingLevel } from './core/models';
export type { Mode } from './core/permissions';
export type { Choices } from './core/session-handle';
export type { Hunk, View } from './core/views';
export type { ChangedFile } from './platform/git/changes';
export type { ProviderStatus } from './providers/status';
export type { InstalledCommand } from './engine/workspace/context';
export type { Plain } from './core/text/phrase';
export type * from './engine/api/desktop';

export type * from './engine/api/wire';
export type * from './engine/session/approval-contract';
export type * from './engine/session/contract';
export type * from './engine/session/transcript';
export type * from './engine/workspace/contract';
export type * from './features/app/contract';
export type * from './features/board/contract';
export type * from './features/changes/contract';
export type * from './features/checks/contract';
export type * from './features/history/contract';
export type * from './features/jobs/contract';
export type * from './features/landing/contract';
export type * from './features/local-models/contract';
export type * from './features/memory/contract';
export type * from './features/models/contract';
export type * from './features/plugin-store/contract';
export type * from './features/protection/contract';
export type * from './features/race/contract';
export type * from './features/remote/contract';
export type * from './features/review/contract';
export type * from './features/settings/contract';
export type * from './features/sharing/contract';
export type * from './features/subagents/contract';
export type * from './features/teams/contract';
export type * from './features/terminals/contract';
export type * from './features/undo/contract';
export type * from './features/updates/contract';
export type * from './features/usage/contract';
export type * from './features/worktrees/contract';
