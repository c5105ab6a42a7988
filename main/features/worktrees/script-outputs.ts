// What a project's set-up and check write, as a run in a scratch checkout has shown it.
import { join } from 'node:path';
import * as z from 'zod';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { writeAtomically } from '../../platform/files/atomic-write';
import { filterInBatches, inBatches, infoOf, portableDigestOf } from '../../platform/files/entries';
import { readJson } from '../../platform/files/json-file';
import type { Git } from '../../platform/git/git';
import { statusOf, withoutPrepared, type StatusEntry } from './work';

/** A file that is no longer as it was checked out. */
export interface Written extends StatusEntry {
  /** When it last changed. */
  at: number;
}

const known = z.lazy(() =>
  z.object({ command: z.string(), files: z.array(z.tuple([z.string(), z.string()])) }),
);

export async function writtenIn(git: Git, prepared?: Worktree['prepared']): Promise<Written[]> {
  const entries = await withoutPrepared(git, await statusOf(git, { ignored: true }), prepared);
  return inBatches(entries, async (entry) => {
    const info = await infoOf(git.cwd, entry.path);
    return { ...entry, at: info && !info.isDirectory() ? info.ctimeMs : Date.now() + 1 };
  });
}

/** A cache: without it, the script is only run once more. */
export class ScriptOutputs {
  constructor(
    private readonly file: string,
    private readonly command: string,
  ) {}

  async learn(root: string, written: Written[]): Promise<void> {
    const files = await inBatches(written, async (each) => [each.path, await markOf(root, each)]);
    await writeAtomically(this.file, JSON.stringify({ command: this.command, files }));
  }

  /** Of the files that it is known to write, those with its bytes and those with others. */
  async among(root: string, written: Written[]) {
    const data = await readJson(this.file, known).catch(() => undefined);
    const marks = new Map(data?.command === this.command ? data.files : []);
    const named = written.filter(({ path }) => marks.has(path));
    const isSame = async (each: Written) => marks.get(each.path) === (await markOf(root, each));
    const same = new Set(await filterInBatches(named, isSame));
    return { same: [...same], different: named.filter((each) => !same.has(each)) };
  }
}

function markOf(root: string, { path }: Written): Promise<string> {
  return portableDigestOf(join(root, path), root);
}
