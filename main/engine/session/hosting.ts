// What a session shows and offers of an agent that is a program of someone else's.
import type { Command } from '../../core/commands';
import type { Choices, SessionInfo } from '../../core/session-handle';
import type { Words } from '../../core/text/phrase';
import type { AgentKind } from '../../platform/config/schema';

/** A choice that the agent itself offers, such as its model. */
export interface AgentOption {
  id: string;
  name: string;
  /** `model`, `mode` and `thought_level` have a meaning. */
  category: string;
  value: string;
  choices: { value: string; name: string; description?: string }[];
}

/** Why the agent cannot start. */
export interface Obstacle {
  type: 'missing' | 'adapter' | 'sign_in' | 'trust' | 'failure';
  text: Words;
}

export interface HostedState {
  name: string;
  title: string;
  kind: AgentKind;
  options: AgentOption[];
  takesImages: boolean;
  obstacle: Obstacle | null;
}

export interface Hosting {
  readonly state: HostedState;
  /** In place of what Coppice knows of its own model. */
  info?(): Pick<SessionInfo, 'model' | 'contextTokens' | 'contextWindow'>;
  /** The slash commands of the session, given those of its workspace. */
  commands?(ours: ReadonlyMap<string, Command>): ReadonlyMap<string, Command>;
  /** Takes a model or an effort by the name that someone has typed. */
  prefer?(choices: Choices): void;
  choose?(optionId: string, value: string): void;
  /** Finds out whether the agent could start, and what it offers. Never fails. */
  refresh?(): Promise<void>;
  /** Between runs: ends what the agent has left running. */
  rest?(): Promise<void>;
}
