// The commands and topics of the engine and of all features, as types for the page and the hosts.
import type { Client as AnyClient } from './engine/api/client';
import type { OutputOf, ParamsOf } from './engine/api/define';

type Contracts = typeof import('./contracts');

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
export type { AgentOption, HostedState, Obstacle } from './engine/session/hosting';
export type * from './engine/session/transcript';
export type * from './contracts';
