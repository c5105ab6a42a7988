import type { ThinkingLevel } from '../../core/models';
import type { Mode } from '../../core/permissions';
import type { Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';
import type { SessionStatus } from '../../engine/session/contract';
import type { ListEvent, SessionSummary } from '../../engine/workspace/contract';

export type Column = 'needs_you' | 'working' | 'ready' | 'landed';

export type StandingState =
  | SessionStatus
  /** Its worktree has not been read yet. */
  | 'loading'
  | 'question'
  | 'plan'
  | 'unreachable'
  | 'delegating'
  | 'awaiting_job'
  | 'job_failed'
  | 'stopped'
  | 'setting_up'
  | 'set_up_failed'
  | 'missing'
  | 'put_away'
  | 'checking'
  | 'passed'
  | 'check_failed'
  | 'unresolved'
  | 'landing'
  | 'not_landed'
  /** On the branch of another agent, whose own work has not landed. */
  | 'handed_on'
  | 'landed'
  | 'reverted';

export type NextAction =
  | 'answer'
  | 'read_plan'
  | 'continue'
  | 'check_model'
  | 'set_up'
  | 'restore'
  | 'review'
  | 'show_check'
  | 'hand_back_check'
  | 'hand_back'
  | 'land';

export interface Lines {
  files: number;
  added: number;
  removed: number;
}

/** How an agent stands. Every surface shows this value, and derives none of its own. */
export interface Standing {
  state: StandingState;
  label: Words;
  /** `null` while it loads, and for an agent that has not begun or whose worktree is put away. */
  column: Column | null;
  next: NextAction | null;
  /** Which card speaks for it. `null` once it has left the board. */
  card: 'own' | 'race' | null;
  /** Of the work in its worktree. */
  lines: Lines | null;
}

export interface AgentSummary extends SessionSummary {
  standing: Standing;
}

export type OverviewEvent = ListEvent<AgentSummary>;

export interface Figures {
  /** In US dollars. `null` if a price is unknown. */
  cost: number | null;
  /** What it has changed. `null` in a worktree, where its standing tells that. */
  lines: Lines | null;
}

export const boardCommands = {
  /** By session id, for a caller that follows no topic. */
  'board/standings': define<Record<string, Standing>>()('owner', { folder: path }),
  /** Takes its card off the board, until it stands otherwise or has worked again. */
  'board/dismiss': define()('owner', { sessionId: id }),
  'session/figures': define<Figures>()('viewer', { sessionId: id }),
  /** What the settings give a new agent in that folder. */
  'session/defaults': define<{ model?: string; thinking?: ThinkingLevel; mode: Mode }>()('owner', {
    folder: path,
  }),
};

export const boardTopics = {
  overview: define<OverviewEvent>()('viewer', {}),
};
