// The one place where the page touches the engine's code, and it takes only types.
import type * as Engine from '../../main/contract';
import type { Plain } from '../../main/contract';

export type * from '../../main/contract';

// `Backend` translates phrases as they arrive, so the page has a string where these hold one.
export type CommandOutput<Name extends Engine.CommandName> = Plain<Engine.CommandOutput<Name>>;
export type TopicEvent<Name extends Engine.TopicName> = Plain<Engine.TopicEvent<Name>>;
export type AgentSummary = Plain<Engine.AgentSummary>;
export type Approval = Plain<Engine.Approval>;
export type Attempt = Plain<Engine.Attempt>;
export type ChangesState = Plain<Engine.ChangesState>;
export type CheckView = Plain<Engine.CheckView>;
export type CommandResult = Plain<Engine.CommandResult>;
export type CommitDraft = Plain<Engine.CommitDraft>;
export type CompactionRow = Plain<Engine.CompactionRow>;
export type Completions = Plain<Engine.Completions>;
export type Deletion = Plain<Engine.Deletion>;
export type FindEvent = Plain<Engine.FindEvent>;
export type Finding = Plain<Engine.Finding>;
export type HostedState = Plain<Engine.HostedState>;
export type MachineView = Plain<Engine.MachineView>;
export type Job = Plain<Engine.Job>;
export type LandingView = Plain<Engine.LandingView>;
export type ListedAgent = Plain<Engine.ListedAgent>;
export type ListedPlugin = Plain<Engine.ListedPlugin>;
export type LocalActivity = Plain<Engine.LocalActivity>;
export type LocalSurvey = Plain<Engine.LocalSurvey>;
export type MemoryListing = Plain<Engine.MemoryListing>;
export type ModelListing = Plain<Engine.ModelListing>;
export type Obstacle = Plain<Engine.Obstacle>;
export type OverviewEvent = Plain<Engine.OverviewEvent>;
export type PageState = Plain<Engine.PageState>;
export type Proof = Plain<Engine.Proof>;
export type Protection = Plain<Engine.Protection>;
export type ProviderStatus = Plain<Engine.ProviderStatus>;
export type Pull = Plain<Engine.Pull>;
export type Race = Plain<Engine.Race>;
export type RelayedEvent = Plain<Engine.RelayedEvent>;
export type RepositoryFacts = Plain<Engine.RepositoryFacts>;
export type RestorePreview = Plain<Engine.RestorePreview>;
export type RestoreResult = Plain<Engine.RestoreResult>;
export type ReviewState = Plain<Engine.ReviewState>;
export type Row = Plain<Engine.Row>;
export type SandboxStatus = Plain<Engine.SandboxStatus>;
export type SearchEvent = Plain<Engine.SearchEvent>;
export type SendResult = Plain<Engine.SendResult>;
export type SessionEvent = Plain<Engine.SessionEvent>;
export type SessionState = Plain<Engine.SessionState>;
export type SessionSummary = Plain<Engine.SessionSummary>;
export type SetUpView = Plain<Engine.SetUpView>;
export type SettingsView = Plain<Engine.SettingsView>;
export type SharingState = Plain<Engine.SharingState>;

export type SubagentView = Plain<Engine.SubagentView>;
export type WorktreeView = Plain<Engine.WorktreeView>;
