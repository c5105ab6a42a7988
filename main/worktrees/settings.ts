import * as z from 'zod';

const command = z.string().regex(/\S/, 'expected a command');

export const worktreeSettings = z
  .strictObject({
    setup: command,
    run: command,
    check: command,
    link: z.array(z.string().min(1)),
    /** False lets what runs an agent's code without a click, such as the check, leave the sandbox. */
    sandbox: z.boolean(),
  })
  .partial();

export type WorktreeSettings = z.infer<typeof worktreeSettings>;
