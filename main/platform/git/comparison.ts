import type { Git } from './git';
import { findId } from './history';

/** A base that the files of a workspace are compared with. */
export interface Comparison {
  cwd: string;
  /** Whether the other side is a snapshot of the files, which may have changed since. */
  isSnapshot?: boolean;
  /** What differs elsewhere in the repository, by paths from its root. */
  outside?(): Promise<string[]>;
  /** What git's diff prints with these options, for these files or for all. */
  diff(options: string[], paths?: string[]): Promise<string>;
  /** The files that the base does not know. Some may be gone. */
  newFiles(): Promise<string[]>;
  /** With `firstBytes`, reading may stop once it has that many. */
  blob(id: string, firstBytes?: number): Promise<Buffer>;
  /** The blob as it would be written to that path, with line ends converted. */
  checkedOut(id: string, path: string): Promise<Buffer>;
}

export const LARGEST_DIFFED_BYTES = 2 * 2 ** 20;
export const SKIP_HUGE_FILES = ['-c', `core.bigFileThreshold=${LARGEST_DIFFED_BYTES}`];

/** Against the last commit, or against nothing where there is none yet. */
export function uncommitted(git: Git): Comparison {
  const diffIndex = [...SKIP_HUGE_FILES, 'diff-index', '-M', '--relative'];
  const baseTree = async () =>
    (await findId(git, 'HEAD^{tree}')) ??
    (await git.line(['hash-object', '-t', 'tree', '--stdin']));
  return {
    cwd: git.cwd,
    // Plumbing, because `git diff` refreshes the user's index and obeys their display settings.
    diff: async (options, paths = []) =>
      git.run([...diffIndex, ...options, await baseTree(), '--', ...paths]),
    newFiles: () => git.fields(['ls-files', '--others', '--exclude-standard', '-z']),
    ...blobsIn(git),
  };
}

/** Between two commits or trees, of which the second holds the workspace's present files. */
export function between(git: Git, from: string, to: string): Comparison {
  const diffTree = [...SKIP_HUGE_FILES, 'diff-tree', '-r'];
  return {
    cwd: git.cwd,
    isSnapshot: true,
    diff: (options, paths = []) =>
      git.run([...diffTree, '-M', '--relative', ...options, from, to, '--', ...paths]),
    newFiles: () => Promise.resolve([]),
    async outside() {
      const places = await git.run(['rev-parse', '--show-toplevel', '--show-prefix']);
      const [root = '', prefix] = places.split(/\r?\n/);
      if (!prefix) return [];
      const all = await git.at(root).fields([...diffTree, '--name-only', '-z', from, to]);
      return all.filter((path) => !path.startsWith(prefix));
    },
    ...blobsIn(git),
  };
}

function blobsIn(git: Git): Pick<Comparison, 'blob' | 'checkedOut'> {
  return {
    blob: (id, firstBytes) => git.bytes(['cat-file', 'blob', id], { firstBytes }),
    // For a revert, which the user has asked for. Without its filters, git would give an LFS pointer.
    checkedOut: (id, path) => git.asUser.bytes(['cat-file', '--filters', `--path=${path}`, id]),
  };
}
