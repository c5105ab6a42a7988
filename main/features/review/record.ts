// One file for the review of each folder or worktree. Every later release must read it.
import * as z from 'zod';
import { CoppiceError } from '../../core/text/phrase';
import { changeJson, readJson } from '../../platform/files/json-file';

const comment = z.looseObject({
  id: z.string(),
  /** A person's name. For an agent, the id of its session. */
  author: z.string(),
  byAgent: z.optional(z.boolean()),
  text: z.string(),
  at: z.number(),
  /** The id of the session whose log has it. */
  sentTo: z.optional(z.string()),
});

/** The line as it was when the thread began. It is never updated, so an undo finds it again. */
const anchor = z.looseObject({
  path: z.string(),
  line: z.int(),
  /** Whether it is a line that the diff removes, numbered as in the old file. */
  removed: z.boolean(),
  quote: z.string(),
  /** The whole file, in the store of checkpoints. */
  blob: z.optional(z.string()),
  /** What HEAD was. */
  commit: z.optional(z.string().regex(/^[\da-f]+$/)),
});

const thread = z.looseObject({
  id: z.string(),
  /** What the agent calls it. */
  number: z.int(),
  anchor,
  comments: z.array(comment),
  resolved: z.optional(z.object({ by: z.string(), at: z.number() })),
});

const record = z.looseObject({
  version: z.literal(1),
  lastNumber: z.int(),
  threads: z.array(thread),
  /** A commit of the files at the last review. */
  reviewed: z.optional(z.object({ commit: z.string().regex(/^[\da-f]+$/), at: z.number() })),
  /** The files and folders that Coppice has opened in the user's editor. */
  opened: z.optional(z.array(z.string())),
  /** Each holds for the files of one tree. */
  signOffs: z.optional(z.array(z.object({ author: z.string(), at: z.number(), tree: z.string() }))),
});

export type Comment = z.infer<z.ZodObject<typeof comment.shape>>;
export type Anchor = z.infer<typeof anchor>;
export type Thread = z.infer<typeof thread>;
export type ReviewRecord = z.infer<typeof record>;

export async function readRecord(file: string): Promise<ReviewRecord> {
  const damaged = () =>
    CoppiceError.storage`${file} is damaged, or was written by a newer Coppice.`;
  return (await readJson(file, record, damaged)) ?? { version: 1, lastNumber: 0, threads: [] };
}

export function changeRecord<Result>(
  file: string,
  change: (record: ReviewRecord) => Result | Promise<Result>,
) {
  return changeJson(file, readRecord, change);
}

/** What the agent has yet to get of a thread. */
export function unsentOf({ comments, resolved }: Thread): Comment[] {
  return resolved ? [] : comments.filter(({ byAgent, sentTo }) => !byAgent && !sentTo);
}
