// What a session shows and offers of an agent that is a program of someone else's.
import type { Command } from '../../core/commands';
import type { Choices, SessionInfo } from '../../core/session-handle';
import type { Words } from '../../core/text/phrase';
import type { AgentKind } from '../../platform/config/schema';
import type { Trust } from '../../platform/trust/project';
import type { Draft } from './contract';

/** A choice that the agent itself offers, such as its model. */
export interface AgentOption {
  /** `model`, `mode` and `thought_level` mean the same for every agent. */
  id: string;
  name: string;
  value: string;
  choices: { value: string; name: string; description?: string }[];
}

/** Why the agent cannot start. */
export interface Obstacle {
  type: 'missing' | 'adapter' | 'sign_in' | 'trust' | 'failure';
  text: Words;
  /** What the user could run about it. */
  command?: string;
  /** The package that it needs. */
  adapter?: string;
  trust?: Pick<Trust, 'state' | 'items' | 'fingerprint' | 'hasChanged' | 'removed'>;
}

export interface HostedState {
  name: string;
  title: string;
  kind: AgentKind;
  options: AgentOption[];
  takesImages: boolean;
  obstacle: Obstacle | null;
  /** Only for an agent that runs in a terminal. */
  program?: ProgramState;
}

export interface ProgramState {
  /** Its last screen outlasts it. */
  terminalId: string | null;
  isAlive: boolean;
  /** A question on its screen holds up its turn. */
  isAsking: boolean;
  /** A message has not been entered, since the screen may hold a question. */
  withholds: boolean;
  /** It has rung its bell, and nobody has looked or typed since. */
  hasRung: boolean;
}

/** The user's budgets, for an agent whose requests to a model Coppice does not see. */
export interface Budget {
  reasonToPause(model: string): Promise<Words | undefined>;
  /** The US dollars that a run which began now could spend, if there is a limit. */
  allowance(model: string): Promise<number | undefined>;
}

export interface Hosting {
  readonly state: HostedState;
  /** It runs the hooks and commands in `.claude` itself. */
  readonly isClaudeCode: boolean;
  /** In place of what Coppice knows of its own model. */
  info?(): Pick<SessionInfo, 'model' | 'contextTokens' | 'contextWindow'>;
  /** The slash commands of the session, given those of its workspace. */
  commands?(ours: ReadonlyMap<string, Command>): ReadonlyMap<string, Command>;
  /** Before a command is looked up, which may be one of the agent's own. */
  learnCommands?(wanted: string): Promise<void>;
  /** Takes a model or an effort by the name that someone has typed. */
  prefer?(choices: Choices): void;
  choose?(optionId: string, value: string): void;
  /** Throws if the agent cannot be given this message. */
  admit?(draft: Draft, author: string): void;
  /** Finds out whether the agent could start, and what it offers. Never fails. */
  refresh?(): Promise<void>;
  /** Between runs: ends what the agent has left running. */
  rest?(): Promise<void>;
}
