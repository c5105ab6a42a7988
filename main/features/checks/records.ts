// The latest result of each worktree's check, a file each. Every later release must read it.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseObject } from '../../core/json';
import { folderNameOf } from '../../engine/workspace/worktree-names';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { writeAtomically } from '../../platform/files/atomic-write';
import type { CheckResult } from './contract';

const record = z.object({
  version: z.literal(1),
  /** Tells the worktree from an earlier one of the same name. */
  worktreeCreatedAt: z.number(),
  result: z.object({
    command: z.string(),
    passed: z.boolean(),
    output: z.string(),
    problem: z.optional(z.string()),
    commit: z.string(),
    trees: z.array(z.string()),
    finishedAt: z.number(),
    durationMs: z.number(),
  }),
});

export class CheckRecords {
  constructor(private readonly folder: string) {}

  /** One that cannot be read is as good as none, since the check can be run again. */
  async find(worktree: Worktree): Promise<CheckResult | undefined> {
    const text = await readFile(this.#fileOf(worktree), 'utf8').catch(() => '');
    const { data } = record.safeParse(parseObject(text));
    return data?.worktreeCreatedAt === worktree.createdAt ? data.result : undefined;
  }

  async save(worktree: Worktree, result: CheckResult): Promise<void> {
    const saved: z.infer<typeof record> = {
      version: 1,
      worktreeCreatedAt: worktree.createdAt,
      result,
    };
    await writeAtomically(this.#fileOf(worktree), `${JSON.stringify(saved, null, 2)}\n`);
  }

  #fileOf({ name }: Worktree): string {
    return join(this.folder, `${folderNameOf(name)}.json`);
  }
}
