import * as z from 'zod';
import { THINKING_LEVELS } from '../../core/models';
import { MODES } from '../../core/permissions';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { define, id, path, text } from '../../engine/api/define';
import type { SessionStatus } from '../../engine/session/contract';
import type { Progress } from '../worktrees/contract';
import type { Entrant, RaceRecord } from './records';

export interface Attempt extends Entrant, Pick<Progress, 'files' | 'added' | 'removed'> {
  /** `preparing` and `checking` come before and after the agent's own work. */
  status: SessionStatus | 'preparing' | 'checking';
  /** Why it could not start, or how its run failed. */
  problem: Words | null;
  /** `null` where no check is set, or it has not run on these files. */
  passed: boolean | null;
  /** In US dollars. */
  cost: number | null;
  flags: ('changed_nothing' | 'touched_tests')[];
}

export interface Race extends Pick<RaceRecord, 'id' | 'prompt' | 'createdAt'> {
  /** No attempt is still at work. */
  finished: boolean;
  /** Best first. */
  attempts: Attempt[];
}

const oneRace = { folder: path, raceId: id };

export const raceCommands = {
  /** Returns once each attempt has a worktree. A model may be named more than once. */
  'race/start': define<Race>()('owner', () => ({
    folder: path,
    prompt: text.regex(/\S/, orSay(msg`expected a task`)),
    models: z.array(z.string().max(500)),
    /** Other agents, each on its own model. */
    agents: z.optional(z.array(id)),
    mode: z.optional(z.enum(MODES)),
    thinking: z.optional(z.enum(THINKING_LEVELS)),
    base: z.optional(z.string().min(1).max(500)),
    maxRequests: z.optional(z.int().min(0)),
  })),
  /** Returns when every attempt has ended and been checked. */
  'race/result': define<Race>()('owner', oneRace),
  /** Lands that attempt and archives the others. Without one, archives all. */
  'race/decide': define()('owner', () => ({ ...oneRace, winner: z.optional(z.string().max(200)) })),
};

export const raceTopics = {
  /** The races that are not decided yet. */
  races: define<{ type: 'snapshot'; races: Race[] }>()('owner', { folder: path }),
};
