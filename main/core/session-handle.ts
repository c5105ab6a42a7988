import type { Message, Usage } from './messages';
import type { ThinkingLevel } from './models';
import type { Mode } from './permissions';
import type { UserInterface } from './questions';
import type { SideAnswer, SideRequest } from './side-request';
import type { SubagentOrder, SubagentReport } from './subagents';
import type { Words } from './text/phrase';

export type NoticeLevel = 'info' | 'warning' | 'error';

export interface Choices {
  /** `provider/model`. */
  model?: string;
  thinking?: ThinkingLevel;
  mode?: Mode;
}

export interface SessionInfo extends Choices {
  thinking: ThinkingLevel;
  mode: Mode;
  title: string;
  /** A subagent's name. */
  agent?: string;
  /** The log file, or `null` for a session that is not saved. */
  path: string | null;
  usage: Usage;
  /** The size of the last request and its reply. */
  contextTokens: number;
  contextWindow?: number;
}

export interface HistoryReplacement {
  /** What the model sees in place of the conversation. */
  text: string;
  /** How many of the latest messages stay. A result's call stays with it. Default: 0. */
  keep?: number;
}

/** A session, as plugins see it. */
export interface SessionHandle {
  readonly id: string;
  readonly cwd: string;
  /** Only a subagent, or a member of a team, has one. */
  readonly parent: SessionHandle | undefined;
  readonly ui: UserInterface;
  info(): SessionInfo;
  /** What the model sees. After a compaction, the first stands for all that came before. */
  messages(): readonly Message[];
  choose(choices: Choices): Promise<void>;
  /** Tells the model something with the next request. A run that was about to end goes on. */
  inject(text: string): void;
  /** Asks the session's model something outside the conversation. Throws if the request fails. */
  ask(request: SideRequest): Promise<SideAnswer>;
  /** From the next request on. The log and the window keep the whole conversation. */
  replaceHistory(replacement: HistoryReplacement): void;
  /** Has another agent work in the same folder, with no more permission than this one. */
  runSubagent(order: SubagentOrder): Promise<SubagentReport>;
  /** Tells the user something. */
  notify(text: Words, level?: NoticeLevel): void;
  /** Has the text repeated to the model after each compaction, until it is replaced or `null`. */
  pin(key: string, text: string | null): void;
  /** The newest value stored under the key. Start keys with the plugin's name. */
  getState(key: string): unknown;
  /** Keeps a JSON value in the session's log. */
  setState(key: string, value: unknown): void;
}
