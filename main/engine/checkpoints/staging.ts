// What a command does to git's index. A staged version may exist nowhere else, and one that stayed
// staged after an undo would go into the next commit.
import { lstat, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listOf } from '../../platform/git/paths';
import { recordedPath } from './disk';
import { isSame, type FileChange, type FileVersion } from './records';
import type { SingleFiles } from './single-files';

export interface KeptIndex {
  gitFolder: string;
  path: string;
  version: FileVersion;
}

export class Staging {
  #latest: { stamp: string; kept: KeptIndex | undefined } | undefined;

  constructor(private readonly singleFiles: SingleFiles) {}

  async keep(gitFolder: string | undefined): Promise<KeptIndex | undefined> {
    const { cwd } = this.singleFiles.store;
    const info = gitFolder && (await lstat(join(gitFolder, 'index')).catch(() => undefined));
    if (!gitFolder || !info) return undefined;
    const stamp = [info.ino, info.ctimeMs, info.size].join();
    if (this.#latest?.stamp !== stamp) {
      const path = await recordedPath(cwd, join(gitFolder, 'index'));
      const version = await this.singleFiles.keep(path);
      const isKept = version && typeof version !== 'string' && !version.large;
      this.#latest = { stamp, kept: isKept ? { gitFolder, path, version } : undefined };
    }
    return this.#latest.kept;
  }

  async changesSince(before: KeptIndex | undefined): Promise<FileChange[]> {
    const after = before && (await this.keep(before.gitFolder));
    if (!before || after?.path !== before.path || isSame(before.version, after.version)) return [];
    // git also rewrites its index when it only looks.
    const [then, now] = await Promise.all(
      [before, after].map(({ version }) => withIndex(this.singleFiles, version, entriesIn)),
    );
    if (!then || !now || differing(then, now).length === 0) return [];
    const { path } = before;
    return [{ path, before: before.version, after: after.version, ignored: true, staging: true }];
  }
}

/** `current` with the entries that went from `before` to `after` put back. Later staging stays. */
export async function withoutStaging(
  singleFiles: SingleFiles,
  current: FileVersion,
  before: FileVersion,
  after: FileVersion,
): Promise<FileVersion> {
  const then = await withIndex(singleFiles, before, entriesIn);
  const staged = await withIndex(singleFiles, after, entriesIn);
  return withIndex(singleFiles, current, async (index) => {
    const now = await entriesIn(index);
    const paths = differing(then, staged).filter((path) => now.get(path) === staged.get(path));
    if (paths.length === 0) return current;
    const lines = paths.flatMap((path) => {
      const [, id = ''] = (then.get(path) ?? staged.get(path) ?? '').split(' ');
      const entries = [`0 ${id} 0`, ...(then.get(path)?.split('\n') ?? [])];
      return entries.map((entry) => `${entry}\t${path}`);
    });
    await index.run(['update-index', '-z', '--index-info'], listOf(lines));
    return { ...current, blob: await singleFiles.store.put(await readFile(index.file)) };
  });
}

interface ScratchIndex {
  file: string;
  run(args: string[], input?: string): Promise<string[]>;
}

/** With the user's repository behind it, which a split or sparse index needs. */
function withIndex<Result>(
  { store, git }: SingleFiles,
  { blob }: FileVersion,
  work: (index: ScratchIndex) => Promise<Result>,
): Promise<Result> {
  return store.withScratch(async (scratch) => {
    const file = join(scratch, 'index');
    await writeFile(file, await store.get(blob));
    const root = git.at((await git.ask(['rev-parse', '--show-toplevel'])) ?? git.cwd);
    const variables = { GIT_INDEX_FILE: file };
    return work({ file, run: (args, input) => root.fields(args, { variables, input }) });
  });
}

/** By path: its mode, id and stage, in several lines where it is in conflict. */
async function entriesIn(index: ScratchIndex): Promise<Map<string, string>> {
  const entries = new Map<string, string>();
  for (const record of await index.run(['ls-files', '--stage', '-z'])) {
    const tab = record.indexOf('\t');
    const [entry, path] = [record.slice(0, tab), record.slice(tab + 1)];
    entries.set(path, entries.has(path) ? `${entries.get(path)}\n${entry}` : entry);
  }
  return entries;
}

function differing(one: Map<string, string>, other: Map<string, string>): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter(
    (path) => one.get(path) !== other.get(path),
  );
}
