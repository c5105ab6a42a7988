// What a team's journal holds. Every later release must read it.
import * as z from 'zod';

/** The lead's name in a team. No member may take it. */
export const LEAD = 'lead';
/** The sender of what no agent wrote. */
export const COPPICE = 'coppice';

const member = z.lazy(() =>
  z.object({
    name: z.string(),
    sessionId: z.string(),
    role: z.optional(z.string()),
    /** With `createdAt`, since names get reused. */
    worktree: z.object({ name: z.string(), createdAt: z.number() }),
    /** The member only reads until a plan of its own is approved. */
    needsPlan: z.boolean(),
  }),
);

const task = z.lazy(() =>
  z.object({
    id: z.int(),
    title: z.string(),
    description: z.string(),
    status: z.enum(['pending', 'in_progress', 'completed']),
    owner: z.optional(z.string()),
    blockedBy: z.array(z.int()),
    /** When it was completed, for as long as its changes are only in its owner's worktree. */
    unlandedSince: z.optional(z.number()),
  }),
);

const mail = z.lazy(() =>
  z.object({
    /** Rises with each mail of the team. */
    number: z.int(),
    from: z.string(),
    to: z.array(z.string()),
    kind: z.enum([
      'message',
      'broadcast',
      'task_ready',
      'finished',
      'failed',
      'left',
      'plan_request',
      'plan_approved',
      'plan_rejected',
      'shutdown_request',
      'shutdown_approved',
      'shutdown_refused',
    ]),
    text: z.string(),
  }),
);

const event = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({
      type: z.literal('created'),
      name: z.string(),
      goal: z.string(),
      leadId: z.string(),
    }),
    z.object({ type: z.literal('joined'), member }),
    z.object({ type: z.literal('left'), name: z.string(), how: z.enum(['shutdown', 'killed']) }),
    z.object({ type: z.literal('task'), task }),
    z.object({ type: z.literal('task_deleted'), id: z.int() }),
    z.object({ type: z.literal('mail'), mail }),
    /** For display. What has been delivered is told by the recipient's own log. */
    z.object({ type: z.literal('read'), name: z.string(), upTo: z.int() }),
    /** The lead has been mailed how a run ended. `runId` is the id of its `run_end` entry. */
    z.object({ type: z.literal('reported'), name: z.string(), runId: z.optional(z.string()) }),
    z.object({ type: z.literal('paused') }),
    z.object({ type: z.literal('resumed') }),
  ]),
);

export const JOURNAL_VERSION = 1;

/** The events of one change share a line, so that a crash keeps all of them or none. */
export const journalLine = z.object({
  version: z.literal(JOURNAL_VERSION),
  at: z.number(),
  events: z.array(event),
});

export type TeamEvent = z.infer<typeof event>;
export type Joiner = z.infer<typeof member>;
export type TeamTask = z.infer<typeof task>;
export type Mail = z.infer<typeof mail>;
