// One line for each state that a landing has been in. Every later release must read it.
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseObject } from '../../core/json';
import { wordsSchema } from '../../core/text/issues';
import { Home } from '../../platform/config/home';
import { writeAtomically } from '../../platform/files/atomic-write';
import { ignoreMissing } from '../../platform/files/entries';
import { JsonlFile } from '../../platform/files/jsonl-file';
import { withLock } from '../../platform/files/lock';
import { decoded, encoded } from '../../platform/phrases';

const commit = z.optional(z.string().regex(/^[0-9a-f]{40,64}$/));

const landing = z.lazy(() =>
  z.object({
    version: z.literal(1),
    id: z.uuid(),
    /** With `createdAt`, the worktree: names get reused. */
    name: z.string(),
    createdAt: z.number(),
    base: z.string(),
    subfolder: z.string(),
    action: z.enum(['land', 'pull_request', 'push', 'revert', 'update']),
    method: z.enum(['merge', 'squash']),
    /** When it came to this state. */
    at: z.number(),
    state: z.enum([
      'queued',
      'running',
      'landed',
      'reverted',
      'pushed',
      /** The base already has all of the work. */
      'empty',
      'conflict',
      'check_failed',
      'hook_failed',
      /** The user's own checkout is in the way. */
      'blocked',
      'failed',
      'interrupted',
      'cancelled',
      'handed_back',
    ]),
    step: z.optional(
      z.enum(['committing', 'merging', 'preparing', 'checking', 'advancing', 'pushing']),
    ),
    /** How often it has been handed back without a click. */
    round: z.optional(z.int()),
    /** The worktree's commit, the base's before, and the result. */
    work: commit,
    before: commit,
    commit,
    /** A commit of the base's remote that the work stood on, and that the base lacked. */
    upstream: commit,
    /** The command that the result is checked with. Absent if it is unchecked. */
    check: z.optional(z.string()),
    lines: z.optional(z.object({ files: z.int(), added: z.int(), removed: z.int() })),
    /** The user's uncommitted files that a landing took along, and that its revert gives back. */
    uncommitted: z.optional(z.array(z.string())),
    /** The files that conflict, or are in the way. */
    files: z.optional(z.array(z.string())),
    problem: z.optional(wordsSchema),
    /** A check or a hook failed for lack of set-up, which is not for the agent to mend. */
    lacksSetUp: z.optional(z.boolean()),
    output: z.optional(wordsSchema),
    pushedTo: z.optional(z.object({ remote: z.string(), branch: z.string() })),
    pullRequest: z.optional(
      z.object({
        url: z.string(),
        state: z.enum(['open', 'merged', 'closed']),
        ci: z.enum(['none', 'pending', 'passing', 'failing']),
        failing: z.array(z.string()),
      }),
    ),
  }),
);

export type Landing = z.infer<typeof landing>;

/** Past this size, the lines that later ones have overtaken are dropped. */
const COMPACT_ABOVE_BYTES = 1_000_000;

export const isUnderWay = (landing: Landing | undefined) =>
  /^(queued|running)$/.test(landing?.state ?? '');

export class LandingJournal {
  readonly #file: string;

  private constructor(readonly folder: string) {
    this.#file = join(folder, 'journal.jsonl');
  }

  static of(home: Home, projectId: string): LandingJournal {
    return new LandingJournal(join(home.projectFolder(projectId), 'landings'));
  }

  /** The latest state of each landing, or of those of one name, in the order of the queue. */
  async read(name?: string): Promise<Landing[]> {
    const entries = (await linesAbout(this.#file, name)).flatMap(
      (line) => landing.safeParse(decoded(parseObject(line))).data ?? [],
    );
    return [...new Map(entries.map((entry) => [entry.id, entry])).values()];
  }

  /** Returns once it is on the disk. */
  async append(entry: Landing): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await withLock(this.#file, async () => {
      const size = await new JsonlFile(this.#file).append(encoded(entry));
      if (size > COMPACT_ABOVE_BYTES && !isUnderWay(entry)) await this.#compact();
    });
  }

  /** Keeps what moved a branch, each name's last attempt, and what it does not understand. */
  async #compact(): Promise<void> {
    const foreign = (await linesAbout(this.#file)).filter((line) => {
      const entry = parseObject(line);
      return entry && !landing.safeParse(entry).success;
    });
    const all = await this.read();
    const last = new Map(all.map((entry) => [entry.name, entry]));
    const kept = all.filter(
      (entry) =>
        /^(queued|running|landed|reverted|pushed)$/.test(entry.state) ||
        last.get(entry.name) === entry,
    );
    const lines = [...foreign, ...kept.map((entry) => JSON.stringify(encoded(entry)))];
    await writeAtomically(this.#file, `${lines.join('\n')}\n`);
  }
}

/** With a name, spares parsing the lines of other worktrees. */
export async function linesAbout(file: string, name?: string): Promise<string[]> {
  const all = (await readFile(file, 'utf8').catch(ignoreMissing))?.split('\n') ?? [];
  const field = `"name":${JSON.stringify(name)}`;
  return name === undefined ? all : all.filter((line) => line.includes(field));
}
