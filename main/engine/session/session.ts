// Sessions, as features and agents see them. Plugins get only the handle.
import type { Dispose, Emitter } from '../../core/emitter';
import type { Choices, SessionHandle } from '../../core/session-handle';
import type { Words } from '../../core/text/phrase';
import type { ProcessAccess } from '../../core/tools';
import type { Supervision } from '../../platform/sandbox/confiner';
import type { Caller } from '../api/routes';
import type { Checkpoints } from '../checkpoints/checkpoints';
import type { Entry } from '../log/entries';
import type { Journal } from '../log/journal';
import type { SessionLog } from '../log/log';
import type { CallFacts } from '../permissions/call-facts';
import type { Project, SessionSummary } from '../workspace/contract';
import type { Workspace } from '../workspace/workspace';
import type { AgentQuestions } from './agent-questions';
import type { Approvals } from './approvals';
import type { Draft, SessionEvent, SessionState } from './contract';
import type { Feed } from './feed';
import type { Hosting } from './hosting';
import type { Inbox, NewsSource } from './inbox';
import type { ModelChoice } from './model-choice';
import type { Origin, Profile } from './profile';

export interface RunOptions {
  appendedPrompt?: string;
  maxRequests?: number;
  unattended?: boolean;
  staysOpen?: boolean;
  piped?: boolean;
}

/** What not every agent can do. */
export interface Abilities {
  /** Go on from an earlier message or in a copy, for which all that it knows must be in the log. */
  branch: boolean;
  /** Run on the model that Coppice's settings and the user choose. */
  chooseModel: boolean;
}

export interface Session {
  readonly id: string;
  readonly handle: SessionHandle;
  readonly workspace: Workspace;
  readonly journal: Journal;
  readonly checkpoints: Checkpoints;
  /** Only a subagent, or a member of a team, has one. */
  readonly origin?: Origin<Session>;
  /** Where results that are too long for the model are saved whole. */
  readonly outputFolder: string;
  readonly can: Abilities;
  /** Only with an agent that is a program of someone else's. */
  readonly hosting: Hosting | undefined;
  readonly modelChoice: ModelChoice;
  readonly inbox: Pick<Inbox, 'messages' | 'queued' | 'waiting' | 'take'>;
  readonly approvals: Pick<Approvals, 'waiting' | 'answer'>;
  readonly agentQuestions: AgentQuestions;
  readonly feed: Pick<Feed, 'rowIdOf' | 'openCalls'>;
  readonly otherWriters: Required<OtherWriters>;
  options: RunOptions;

  readonly summary: SessionSummary;
  readonly isRunning: boolean;
  /** Its subagents count, which may go on between its runs. */
  readonly isAtWork: boolean;
  /** Why the model is out of reach, also during the tries between the pauses. */
  readonly outage: Words | null;
  /** Whether dropping it from memory would lose nothing. */
  readonly isUnused: boolean;
  /** Its state or its summary may have changed. */
  readonly changed: Emitter;
  /** A session that somebody listens to stays in memory. */
  readonly events: Emitter<SessionEvent>;

  /** If no run can be started, rejects and keeps nothing: the sender still has the message. */
  send(draft: Draft, author: string): Promise<'sent' | 'queued'>;
  /** Goes on without a new message. `author` is the person who asks for it, if one does. */
  continue(author?: string): Promise<void>;
  /** Starts a run if a part has news, or lets the run that waits for some go on. */
  wake(): void;
  /** Like `wake`, for a caller that knows of news. Rejects if no run can be started. */
  startForNews(): Promise<void>;
  /** Returns whether it has begun. A run that is under way does it before its next request. */
  compact(focus: string): Promise<boolean>;
  /** Returns whether the agent was waiting to try a request again. */
  retryNow(): boolean;
  /** Returns the messages that had not been delivered. If `author` is a guest, those of others stay. */
  stop(author?: string): Promise<Draft[]>;
  /** Runs `work` with the log held, and with no run going on or able to start. */
  whileIdle<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Keeps an unattended run from ending, for a time in which news is on its way. */
  keepWaiting(): Dispose;
  /** Like the handle's `choose`, but a model that cannot be used is reported only when needed. */
  prefer(choices: Choices): void;
  /** Finds out which model would answer. A problem becomes part of the state. */
  refreshModel(): Promise<void>;
  /** Reads what another process has added to the log, and sees whether it is still at it. */
  catchUp(): Promise<void>;
  /** Checkpoints what a job has changed. A run that is under way does so at its own end. */
  backgroundWorkEnded(): Promise<void>;
  /** Tells watchers what has changed in the state. */
  publish(): void;

  /** The processes of one call or job: without keys, and its shell commands inside the sandbox. */
  processesFor(callId: string, signal: AbortSignal, job?: SupervisedJob): ProcessAccess;
  close(): Promise<void>;
}

export type SupervisedJob = Supervision['job'] & { id: number };

/** What a checkpoint must know of those who write in an agent's folder beside its calls. */
export interface OtherWriters {
  /** The files and folders that someone else may write at any time. Absolute. */
  sharedPlaces?(): Promise<string[]>;
  /** Whether work of this session has gone on in the background since that time, and may still. */
  hasBackgroundWork?(since: number, isClosing: boolean): Promise<boolean>;
}

/** A feature's share in one session. */
export interface SessionPart extends OtherWriters {
  state?(): Partial<Pick<SessionState, 'subagents' | 'isCoordinator'>>;
  summary?(): Partial<Pick<SessionSummary, 'awaitsJob' | 'awaitsReply'>>;
  news?: NewsSource;
  /** Whether it has work of the agent's under way, also between runs. */
  isAtWork?(): boolean;
  /** The starts of the keys of its state that a copy of the session does not get. */
  uncopiedKeys?: string[];
  /** The title that the first message gives, made to differ from those of other agents. */
  tellApart?: (title: string, message: string) => Promise<string>;
  /** Before waiting messages go to the agent. */
  beforeDelivery?(): Promise<unknown>;
  /** Before one of Coppice's own tools makes an edit that has been allowed. Must not reject. */
  beforeEdit?(call: CallFacts, signal: AbortSignal): Promise<void>;
  runSubagent?: SessionHandle['runSubagent'];
  /** The log of a subagent that is not running. */
  logOf?: (childId: string) => Promise<SessionLog | undefined>;
  /** Someone has opened the conversation, until the result is called. */
  watchedBy?(caller: Caller): Dispose;
  /** Whether others than the owner may see an answer to an approval. */
  isWitnessed?(caller: Caller): boolean;
  stop?(how: { isClosing: boolean; author?: string }): Promise<void>;
}

export interface Sessions {
  /** A listed session's summary may have changed. */
  readonly changed: Emitter<Session>;
  /** The id of a session that has been deleted. */
  readonly gone: Emitter<string>;
  /** The listed sessions that are in memory. */
  readonly loaded: ReadonlyMap<string, Session>;
  readonly withSubagents: Session[];

  /** The session that a hook, a tool or a command has been given the handle of. */
  of(handle: SessionHandle): Session;
  get(id: string): Promise<Session>;
  /** For all that touches a session's files: another worktree may now be at that path. */
  getInFolder(id: string): Promise<Session>;
  /** To be read and not changed, so it may be a subagent's. `done` must be called afterwards. */
  toRead(id: string): Promise<{ session: Session; done: () => void }>;
  /** Where its log is, if it has one. */
  locate(id: string): Promise<{ projectId: string; path: string } | undefined>;
  create(project: Project, options?: { saved?: boolean; agent?: string }): Promise<Session>;
  /** A child on a log that holds its profile. It is not listed. */
  spawn(parent: Session, workspace: Workspace, log: SessionLog): Session;
  /** A child that is listed, and lasts, like any other session. */
  createMember(lead: Session, workspace: Workspace, profile: Profile): Session;
  /** A new, listed session that starts with these entries. Without a workspace, it is a fork. */
  copy(source: Session, entries: readonly Entry[], workspace?: Workspace): Promise<Session>;
  /** A new session in another workspace, which starts with the conversation of `source`. */
  move(source: Session, workspace: Workspace): Promise<Session>;
  /** With its saved output. Refuses a session that is running, here or in another process. */
  delete(id: string): Promise<void>;
  /** For a session whose log is gone. */
  forget(id: string): Promise<void>;
  workspace(projectId: string, cwd: string): Promise<Workspace>;
  /** Lets go of the workspaces in a folder that is about to be deleted. */
  releaseInside(folder: string): Promise<void>;
}
