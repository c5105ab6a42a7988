import { relative, resolve } from 'node:path';
import { isInside, slashed } from '../../platform/files/real-path';
import { isFolder } from './folders';

/** What snapshots cover. For an agent in a subfolder of its worktree, that is more than its workspace. */
export class Reach {
  constructor(
    readonly top: string,
    private readonly cwd: string,
  ) {}

  /** How a checkpoint names what a snapshot has under this path. */
  readonly recorded = (path: string): string => {
    if (this.top === this.cwd) return path;
    const full = resolve(this.top, path);
    const name = isInside(this.cwd, full) ? slashed(relative(this.cwd, full)) || '.' : full;
    return isFolder({ path }) ? `${name}/` : name;
  };
}
