import * as z from 'zod';
import { wordsSchema } from '../../core/text/issues';
import type { Journal } from '../../engine/log/journal';

/** A subagent's record is in its parent's log, under this key and its number. */
export const SUBAGENT_KEY = 'coppice.task:';

// Every later release must read it.
const record = z.looseObject({
  number: z.int(),
  /** Its role, or `fork`. */
  agent: z.string(),
  description: z.string(),
  /** The row of the call that started it. */
  rowId: z.optional(z.string()),
  isBackground: z.boolean(),
  /** A subagent that is `running` while no process runs it was cut short by a crash. */
  status: z.enum(['running', 'done', 'failed', 'stopped', 'interrupted']),
  problem: z.optional(wordsSchema),
  /** Of its latest run. */
  startedAt: z.number(),
  endedAt: z.optional(z.number()),
  steps: z.int(),
  /** Whether the parent's model has heard how that run ended. */
  isTold: z.boolean(),
  /** The reports of earlier runs that it has not heard either. */
  earlierReports: z.optional(z.string()),
  isIsolated: z.boolean(),
  /** The listed copy of its conversation, which gives a kept worktree its card on the board. */
  copyId: z.optional(z.string()),
  /** Absent once it has been removed. */
  worktree: z.optional(
    z.object({ name: z.string(), folder: z.string(), branch: z.string(), createdAt: z.number() }),
  ),
});

export type SubagentRecord = z.infer<z.ZodObject<typeof record.shape>>;

/** Kept beside what the model was told, so that a restart and a rewind leave the two in step. */
export class SubagentRecords {
  #byNumber: Map<number, SubagentRecord> | undefined;

  constructor(private readonly journal: Journal) {
    journal.reloaded.on(() => (this.#byNumber = undefined));
  }

  get all(): SubagentRecord[] {
    return [...this.#records.values()];
  }

  find(number: number): SubagentRecord | undefined {
    return this.#records.get(number);
  }

  /** Branches that were left count too, since their subagents' logs are still there. */
  nextNumber(): number {
    let highest = 0;
    for (const entry of this.journal.log.tree.all) {
      if (entry.type === 'state' && entry.key.startsWith(SUBAGENT_KEY))
        highest = Math.max(highest, Number(entry.key.slice(SUBAGENT_KEY.length)) || 0);
    }
    return highest + 1;
  }

  save(value: SubagentRecord): void {
    this.#records.set(value.number, value);
    this.journal.set({ type: 'state', key: SUBAGENT_KEY + value.number, value });
  }

  get #records(): Map<number, SubagentRecord> {
    return (this.#byNumber ??= new Map(
      [...this.journal.projection.state].flatMap(([key, value]) => {
        const found = key.startsWith(SUBAGENT_KEY) && record.safeParse(value).data;
        return found ? [[found.number, found] as const] : [];
      }),
    ));
  }
}
