// The latest result of each worktree's check, a file each. Every later release must read it.
import { join } from 'node:path';
import * as z from 'zod';
import { wordsSchema } from '../../core/text/issues';
import { folderNameOf } from '../../engine/workspace/worktree-names';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { readJson, writeJson } from '../../platform/files/json-file';

const result = z.object({
  command: z.string(),
  passed: z.boolean(),
  /** The end of what the check printed. */
  output: z.string(),
  /** What set-up lacks, if that is why it failed. */
  problem: z.optional(wordsSchema),
  /** A commit of the files that were checked. */
  commit: z.string(),
  /** The trees that it holds for: that commit's, and the same with the files that it left behind. */
  trees: z.array(z.string()),
  finishedAt: z.number(),
  durationMs: z.number(),
});
const record = z.object({
  version: z.literal(1),
  /** Tells the worktree from an earlier one of the same name. */
  worktreeCreatedAt: z.number(),
  result,
});

export type CheckResult = z.infer<typeof result>;

export class CheckRecords {
  constructor(private readonly folder: string) {}

  /** A result that cannot be read is as good as none, since the check can be run again. */
  async find(worktree: Worktree): Promise<CheckResult | undefined> {
    const data = await readJson(this.#fileOf(worktree), record).catch(() => undefined);
    return data?.worktreeCreatedAt === worktree.createdAt ? data.result : undefined;
  }

  async save(worktree: Worktree, result: CheckResult): Promise<void> {
    const saved = { version: 1, worktreeCreatedAt: worktree.createdAt, result };
    await writeJson(this.#fileOf(worktree), saved);
  }

  #fileOf({ name }: Worktree): string {
    return join(this.folder, `${folderNameOf(name)}.json`);
  }
}
