import * as z from 'zod';
import { orSay } from '../../../core/text/issues';
import { msg } from '../../../core/text/phrase';

export const INSTALL_CHOICES = ['sandboxed', 'always', 'never'] as const;

const command = z.string().regex(/\S/, orSay(msg`expected a command`));

export const worktreeSettings = z
  .strictObject({
    setup: command,
    /** Without `setup`: where the installs that lockfiles call for may run. */
    install: z.enum(INSTALL_CHOICES),
    run: command,
    check: command,
    link: z.array(z.string().min(1)),
    /** Ignored files to copy, as gitignore patterns from the root. */
    copy: z.array(z.string().regex(/\S/, orSay(msg`expected a pattern`))),
    /** False lets what runs an agent's code without a click, such as the check, leave the sandbox. */
    sandbox: z.boolean(),
    method: z.enum(['merge', 'squash']),
    /** Base branches that are landed on by pull request. */
    protected: z.array(z.string().min(1)),
    /** How often a landing that fails goes back to the agent, and is tried again, without a click. */
    handBackRounds: z.int().min(0).max(10),
  })
  .partial();

export type WorktreeSettings = z.infer<typeof worktreeSettings>;
