// A line for each merge of the base that has changed a worktree's files. Every later release must read it.
import { join } from 'node:path';
import * as z from 'zod';
import { parseObject } from '../../core/json';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { JsonlFile } from '../../platform/files/jsonl-file';
import { changedPaths, findId, isAncestor } from '../../platform/git/history';
import { Steps, stepsFolder, type Step } from '../../platform/steps/steps';
import { currentCommit, type ProjectWorktrees } from '../worktrees';
import { linesAbout } from './journal';
import { unmergedFiles } from './markers';

const owner = () => ({ name: z.string(), createdAt: z.number() });

const update = z.lazy(() =>
  z.object({
    version: z.literal(1),
    id: z.string(),
    ...owner(),
    base: z.string(),
    at: z.number(),
    /** The files that were left with conflicts. */
    files: z.array(z.string()),
  }),
);
export type BaseUpdate = z.infer<typeof update>;

/** `tip` is the base's commit, and `before` one of the worktree's files. */
const intent = z.lazy(() => z.object({ ...owner(), tip: z.string(), before: z.string() }));
type Intent = z.infer<typeof intent>;

const fileIn = (folder: string) => join(folder, 'updates.jsonl');

export async function updatesOf(folder: string, name: string): Promise<BaseUpdate[]> {
  const lines = await linesAbout(fileIn(folder), name);
  return lines.flatMap((line) => update.safeParse(parseObject(line)).data ?? []);
}

export class Updates {
  readonly #steps: Steps<Intent>;

  constructor(
    private readonly project: ProjectWorktrees,
    private readonly folder: string,
    private readonly onRecorded: (update: BaseUpdate) => Promise<void>,
  ) {
    this.#steps = new Steps(stepsFolder(project.store.home, project.projectId), {
      name: 'update',
      intent,
      settle: (left, step) => this.#record(left, step),
    });
  }

  /** Records what `merge` has done to the worktree, also if it fails or its process dies. */
  async recording<Result>(worktree: Worktree, tip: string, merge: () => Promise<Result>) {
    const { name, createdAt, path, prepared } = worktree;
    const before = await currentCommit(this.project.store.git.at(path), prepared);
    const planned = { name, createdAt, tip, before };
    return this.#steps.run(planned, async (step) => {
      const result = await merge();
      await this.#record(planned, step);
      return result;
    });
  }

  async settle(): Promise<void> {
    await this.#steps.settle();
  }

  async #record(planned: Intent, { id, isAbandoned }: Step): Promise<void> {
    // A merge that was cut short is rolled back.
    if (isAbandoned) await this.project.store.gitSteps.settle();
    // The worktree may be gone by now.
    const merged = await this.#merged(planned).catch(() => undefined);
    if (!merged) return;
    const entry: BaseUpdate = { version: 1, id, ...merged, at: Date.now() };
    await new JsonlFile(fileIn(this.folder)).append(entry);
    await this.onRecorded(entry);
  }

  async #merged({ name, createdAt, tip, before }: Intent) {
    const { path, base, prepared } = await this.project.store.current({ name, createdAt });
    const git = this.project.store.git.at(path);
    if (!(await isAncestor(git, tip, 'HEAD')) && !(await findId(git, 'MERGE_HEAD'))) return;
    const files = await unmergedFiles(git);
    const changed = await changedPaths(git, before, await currentCommit(git, prepared));
    const isNew = changed.length > 0 || (files.length > 0 && !(await isAncestor(git, tip, before)));
    return isNew ? { name, createdAt, base, files } : undefined;
  }
}
