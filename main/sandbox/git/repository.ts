import { rm } from 'node:fs/promises';
import type { PolicySource, StandIn } from '../policy';
import { guardedPaths } from './access';
import { ignoring } from './ignore';

/** What one command gets of the repository. */
export interface GitAccess {
  writable: string[];
  readOnly: string[];
  standIns: StandIn[];
  /** As `name=value`. `mounted` are the sandbox's own mounts, which git must pass over. */
  settings(mounted: string[]): Promise<string[]>;
  /** Called once the command has ended. Returns what the model should be told. */
  leave(): Promise<string[]>;
}

// Housekeeping would go on in the background, and be killed halfway when the command ends.
const SETTINGS = ['gc.auto=0', 'maintenance.auto=false'];

/** The repository as the confined commands of one workspace see it. */
export class SandboxedRepository {
  /** `folder` is for files that commands may read and not change. */
  constructor(private readonly folder: string) {}

  async enter(source: PolicySource): Promise<GitAccess> {
    const { writable, readOnly, mustStayMissing } = await guardedPaths(source.git, source.branch);
    return {
      writable,
      readOnly,
      standIns: [],
      settings: async (mounted) => [...SETTINGS, ...(await ignoring(mounted, source, this.folder))],
      async leave() {
        const removals = mustStayMissing.map((path) => rm(path, { recursive: true }));
        const results = await Promise.allSettled(removals);
        const removed = mustStayMissing.filter((_, at) => results[at]?.status === 'fulfilled');
        return removed.map((path) => `The sandbox removed ${path}: it would redirect git.`);
      },
    };
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
