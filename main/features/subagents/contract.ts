import * as z from 'zod';
import { define, id, text } from '../../engine/api/define';

export interface SubagentStep {
  id: string;
  tool: string;
  summary: string;
  state: 'running' | 'done' | 'failed';
}

/** A subagent, as its parent's conversation shows it. */
export interface SubagentView {
  /** Gives its transcript to the `session` topic, `session/page` and `session/image`. */
  sessionId: string;
  /** `null` for a plugin's, which is listed while it runs, and then becomes a row. */
  number: number | null;
  agent: string;
  description: string;
  /** The row of the call that started it. */
  rowId: string | null;
  status: 'waiting' | 'running' | 'done' | 'failed' | 'stopped' | 'interrupted';
  problem: string | null;
  isBackground: boolean;
  mayGoToBackground: boolean;
  /** Of its latest run. */
  startedAt: number;
  endedAt: number | null;
  stepCount: number;
  /** Empty once it has ended. */
  latestSteps: SubagentStep[];
  /** The session in which the work in its worktree is reviewed. */
  copyId: string | null;
  worktree: { name: string; folder: string; branch: string } | null;
}

const oneTask = { sessionId: id, number: z.int() };

export const subagentCommands = {
  /** One that has ended goes on. */
  'subagent/message': define()('driver', { ...oneTask, text }),
  'subagent/background': define()('driver', oneTask),
  'subagent/stop': define()('driver', oneTask),
};
