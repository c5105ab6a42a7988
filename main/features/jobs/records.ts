import * as z from 'zod';
import { wordsSchema } from '../../core/text/issues';

/**
 * Who or what may stop a job. `closed` is the end of the Coppice that ran it, and `unguarded` the
 * loss of one of its sandbox's guards.
 */
export const stopCause = z.enum(['user', 'agent', 'worktree', 'system', 'closed', 'unguarded']);
export type StopCause = z.infer<typeof stopCause>;

const jobEnd = z.lazy(() =>
  z.object({
    at: z.number(),
    /** `failed` could not be run. With `lost`, what ran it was gone before it could say more. */
    cause: z.enum(['exited', 'failed', 'lost', ...stopCause.options]),
    exitCode: z.optional(z.int()),
    signal: z.optional(z.string()),
    /** Why it failed or was stopped, or what the sandbox kept it from doing. */
    remark: z.optional(wordsSchema),
  }),
);
export type JobEnd = z.infer<typeof jobEnd>;

/** A record holds no process id, which could be given out again and so be a stranger's. */
export const jobRecord = z.object({
  version: z.literal(1),
  /** Counts up within a project. */
  id: z.int().min(1),
  command: z.string(),
  cwd: z.string(),
  /** The job runs on when Coppice closes. */
  keep: z.boolean(),
  /** `none` where the workspace has no sandbox. */
  sandbox: z.enum(['inside', 'outside', 'none']),
  /** Its servers in the sandbox, and the ports of the user's loopback that lead to them. */
  forwards: z.optional(z.array(z.object({ port: z.int(), outerPort: z.int() }))),
  startedAt: z.number(),
  /** The session whose undo covers it. A job that the user has started has none. */
  sessionId: z.optional(z.string()),
  end: z.optional(jobEnd),
  /** The job has ended, and the user has closed its tab. */
  dismissed: z.optional(z.boolean()),
});
export type Job = z.infer<typeof jobRecord>;
