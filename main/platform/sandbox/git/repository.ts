import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../../core/text/phrase';
import type { Home } from '../../config/home';
import { isThere } from '../../files/entries';
import { isInside, realDestination } from '../../files/real-path';
import type { Git } from '../../git/git';
import { findLayout, type Layout } from '../../git/layout';
import type { GitPaths, PolicySource, StandIn } from '../policy';
import { HookFolders } from './hook-folders';
import { Lease } from './lease';
import { IgnoreList } from './mounted-files';
import { pathRules } from './path-rules';
import { Sightings } from './sightings';
import { SpareObjects } from './spare-objects';
import { UserSettingsCache, type UserSettings } from './user-settings';

export interface GitAccess extends GitPaths {
  /** The top of the checkout, and the user's own file of attributes. */
  attributes: { top: string; users: string };
  /** As `name=value`. `mounted` are the sandbox's own mounts, which git must pass over. */
  settings(mounted: string[]): Promise<string[]>;
  /** Called once the command has ended. Returns what the model should be told. */
  leave(): Promise<string[]>;
}

type Access = Omit<GitAccess, 'settings' | 'attributes'> & { settings?: string[] };

interface Found {
  root: string;
  sightings: Sightings;
  layout: Layout | undefined;
  /** A worktree's `.git` is a file that says which repository it belongs to. */
  pointers: string[];
}

const SETTINGS = [
  // Housekeeping would go on in the background, and be killed halfway when the command ends.
  ...['gc.auto=0', 'maintenance.auto=false'],
  // `git gc` would fail on the logs of other worktrees, which are read-only.
  ...['gc.reflogExpire=never', 'gc.reflogExpireUnreachable=never'],
  // The keys are hidden.
  ...['commit.gpgSign=false', 'tag.gpgSign=false', 'tag.forceSignAnnotated=false'],
];
const NOTHING = { writable: [], readOnly: [], standIns: [], leave: () => Promise.resolve([]) };
const UNSIGNED =
  'The user has git sign commits, but the sandbox hides the keys, so yours are not signed. If they ' +
  'are to be pushed as they are, sign them outside the sandbox.';
const OBJECTS_PUT_BACK =
  "The sandbox put back objects that were removed from the repository's history.";

/** The repository as the confined commands of one workspace see it. */
export class SandboxedRepository {
  readonly #settings = new UserSettingsCache();
  readonly #hooks = new HookFolders();
  readonly #ignored: IgnoreList;
  /** By their terms: a command can make the workspace a repository of its own. */
  readonly #leases = new Map<string, Promise<Lease>>();
  readonly #spares = new Map<string, SpareObjects>();
  #found: Found | undefined;
  #hasToldOfSigning = false;

  /** `folder` is for files that commands may read and not change. */
  constructor(
    folder: string,
    private readonly platform = process.platform,
  ) {
    this.#ignored = new IgnoreList(folder);
  }

  /** `copies` are what commands see of the files that hold a credential. */
  async enter(
    source: PolicySource,
    copies: StandIn[] = [],
    isReadOnly = false,
  ): Promise<GitAccess> {
    const { layout, pointers } = await this.#find(source.root);
    const user = await this.#settings.get(source, layout);
    let access: Access = NOTHING;
    if (layout && isReadOnly) access = { ...NOTHING, readOnly: [layout.commonFolder] };
    else if (layout && this.platform === 'linux')
      access = await this.#withStandIn(source, layout, user, copies);
    else if (layout) access = await this.#withPathRules(source, layout, user);
    return {
      ...access,
      readOnly: [...access.readOnly, ...pointers],
      attributes: { top: layout?.root ?? source.cwd, users: user.attributesFile },
      settings: async (mounted) => [
        ...SETTINGS,
        ...(access.settings ?? []),
        ...(await this.#ignored.settings(mounted, source.cwd, user.excludesFile)),
      ],
    };
  }

  async close(): Promise<void> {
    const leases = [...this.#leases.values()];
    this.#leases.clear();
    await Promise.allSettled([
      ...leases.map(async (lease) => (await lease).end()),
      ...[...this.#spares.values()].map((spares) => spares.close()),
    ]);
  }

  async #withStandIn(
    source: PolicySource,
    layout: Layout,
    user: UserSettings,
    copies: StandIn[],
  ): Promise<Access> {
    try {
      const lease = await this.#leaseOf(source, layout);
      const hooks = await this.#hooks.guards(user.hookFolders, layout, source.root, lease);
      const standIns = [...(await lease.enter(copies)), ...hooks.standIns];
      const leave = async () => {
        const { sentences, hasCommitted } = await lease.leave();
        const isToTell = hasCommitted && user.signsCommits && !this.#hasToldOfSigning;
        if (isToTell) this.#hasToldOfSigning = true;
        return [...sentences, ...(isToTell ? [UNSIGNED] : [])];
      };
      return { writable: [], readOnly: hooks.readOnly, standIns, leave };
    } catch (error) {
      // A damaged repository must not keep every command from running.
      const { readOnly } = await this.#hooks.guards(user.hookFolders, layout, source.root);
      const problem = `The repository was read-only for this command: ${messageOf(error)}`;
      return {
        ...NOTHING,
        readOnly: [layout.commonFolder, ...readOnly],
        leave: () => Promise.resolve([problem]),
      };
    }
  }

  async #withPathRules(source: PolicySource, layout: Layout, user: UserSettings): Promise<Access> {
    const { git, root } = source;
    const { commonFolder } = layout;
    const isWhole = async () =>
      (await git.ask(['fsck', '--connectivity-only', '--no-dangling'])) !== undefined;
    const folder = await realDestination(standInsOf(source.home));
    const spares =
      this.#spares.get(commonFolder) ?? new SpareObjects(commonFolder, folder, isWhole);
    this.#spares.set(commonFolder, spares);
    await spares.keep();
    const [rules, hooks] = await Promise.all([
      pathRules(git, layout, pinnedOf(source)),
      this.#hooks.guards(user.hookFolders, layout, root),
    ]);
    return {
      ...rules,
      readOnly: [...rules.readOnly, ...hooks.readOnly],
      standIns: [],
      leave: async () => [
        ...((await spares.keep()) ? [OBJECTS_PUT_BACK] : []),
        ...(await rules.leave()),
      ],
    };
  }

  #leaseOf(source: PolicySource, { root, gitFolder, commonFolder }: Layout): Promise<Lease> {
    const terms = { root, gitFolder, commonFolder, pinned: pinnedOf(source) };
    const key = JSON.stringify(terms);
    let lease = this.#leases.get(key);
    if (!lease) {
      lease = Lease.take(standInsOf(source.home), source.git, terms);
      this.#leases.set(key, lease);
      lease.catch(() => this.#leases.delete(key));
    }
    return lease;
  }

  async #find(root: string): Promise<Found> {
    const known = this.#found;
    if (known?.root === root && (await known.sightings.areCurrent())) return known;
    const sightings = new Sightings();
    for (let folder = root; ; folder = dirname(folder)) {
      await sightings.look(join(folder, '.git'));
      if (dirname(folder) === folder || (await isThere(join(folder, '.git')))) break;
    }
    const layout = await layoutOf(root);
    if (layout) await sightings.look(layout.gitFolder);
    const dotGit = layout && (await realpath(join(layout.root, '.git')));
    const pointers = dotGit && dotGit !== layout.gitFolder ? [dotGit] : [];
    return (this.#found = { root, sightings, layout, pointers });
  }
}

/** Brings out what sandboxed commands have done in the repository of `git`, also before a crash. */
export async function settleStandIns(home: Home, git: Git): Promise<void> {
  const layout = await layoutOf(git.cwd);
  if (layout) await Lease.settle(standInsOf(home), git, layout.commonFolder);
}

export function standInsOf(home: Home): string {
  return join(home.root, 'sandbox', 'git');
}

function pinnedOf({ branch }: PolicySource): string | undefined {
  return branch ? `refs/heads/${branch}` : undefined;
}

/** A `.git` that is no repository is a folder like any other, and a link opens none elsewhere. */
async function layoutOf(cwd: string): Promise<Layout | undefined> {
  const layout = await findLayout(cwd);
  if (!layout || !(await isThere(join(layout.gitFolder, 'HEAD')))) return undefined;
  const gitFolder = await realpath(layout.gitFolder);
  if (gitFolder === layout.gitFolder) return layout;
  return isInside(await realpath(layout.root), gitFolder)
    ? { ...layout, gitFolder, commonFolder: gitFolder }
    : undefined;
}
