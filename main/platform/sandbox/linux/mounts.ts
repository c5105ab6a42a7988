// Turns a policy into the mounts of one command's view.
import { readlink, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Environment } from '../../config/home';
import { entryPaths } from '../../files/entries';
import { isInside } from '../../files/real-path';
import type { Policy } from '../policy';
import type { Entry } from './store';

/** Of two at one path, the later kind wins. */
const KINDS = ['shown', 'writable', 'standIn', 'readOnly', 'hidden'] as const;

export interface Mount {
  kind: (typeof KINDS)[number];
  path: string;
  /** Where its content comes from, if not from `path`. */
  from?: string;
  writable?: boolean;
  isFolder: boolean;
  /** Of the file beneath it, and of the one that it shows if that is another. */
  identity: string;
  fromIdentity?: string;
}

/** Commands find `store` at `folder`, with the entries bound onto it. */
export interface Skeleton {
  folder: string;
  store: string;
  /** Commands may make new names in it. */
  isOpen: boolean;
  /** Its new names are meant for the real folder, and go there when the command ends. */
  isDraft: boolean;
  entries: Entry[];
}

export interface Plan {
  mounts: Mount[];
  /** Each before those that it lies in. */
  skeletons: Skeleton[];
}

/** It holds the sockets of the system's services, and secrets that containers are given. */
export const RUN = '/run';
/** Where a view has its skeletons until they are assembled. */
export const WORKBENCH = '/run/coppice';
const NEEDED_IN_RUN = ['media', 'wrappers', 'opengl-driver'];

/** The mounts that change something, each after those that it lies in. */
export async function planMounts(policy: Policy): Promise<Mount[]> {
  const { shown, writable, readOnly, hidden, standIns } = policy;
  const standingIn = standIns.map(({ path }) => path);
  const wanted = [
    ...Object.entries({ shown, writable, readOnly, hidden }).flatMap(([kind, paths]) =>
      paths.map((path) => ({ kind: kind as Mount['kind'], path, writable: kind === 'writable' })),
    ),
    ...standIns.map((each) => ({ kind: 'standIn' as const, ...each })),
  ];
  const found = await Promise.all(
    wanted.map(async (mount: Omit<Mount, 'isFolder' | 'identity'>): Promise<Mount[]> => {
      // In a stand-in, a path that is not there outside may be a place to mount on.
      const isMade = mount.from && standingIn.some((each) => isInside(each, dirname(mount.path)));
      const path = isMade ? mount.path : await realpath(mount.path).catch(() => undefined);
      const from = mount.from === undefined ? undefined : await factsOf(mount.from);
      const facts = isMade ? from : path && (await factsOf(path));
      return path && facts ? [{ ...mount, path, ...facts, fromIdentity: from?.identity }] : [];
    }),
  );
  const rank = ({ kind }: Mount) => KINDS.indexOf(kind);
  const sorted = found.flat().sort((a, b) => a.path.length - b.path.length || rank(a) - rank(b));

  const planned = new Map<string, Mount>();
  for (const mount of sorted) {
    const around = enclosing(mount.path, planned);
    const isHidden = around?.kind === 'hidden';
    const isNeeded = {
      shown: isHidden || (!around && isInside(RUN, mount.path)),
      writable: true,
      standIn: true,
      readOnly: around?.writable === true,
      hidden: !isHidden,
    };
    if (isNeeded[mount.kind]) planned.set(mount.path, mount);
  }
  return [...planned.values()];
}

export function mountArguments(
  { mounts, skeletons }: Plan,
  inRun: InRun,
  blankFor: (path: string) => string,
): string[] {
  const byPath = new Map(mounts.map((mount) => [mount.path, mount]));
  const argumentsFor = ({ kind, path, from, writable, isFolder }: Mount) => {
    if (kind !== 'hidden') return [writable ? '--bind-try' : '--ro-bind-try', from ?? path, path];
    if (isFolder) return ['--tmpfs', path];
    return ['--ro-bind', blankFor(path), path];
  };
  const emptied = mounts.filter(({ kind, isFolder }) => kind === 'hidden' && isFolder);
  return [
    ...['--ro-bind', '/', '/'],
    ...pinnedFolders(byPath).flatMap((folder) => ['--ro-bind-try', folder, folder]),
    ...['--dev', '/dev', '--bind', '/proc', '/proc', '--tmpfs', RUN],
    ...inRun.links.flatMap(({ path, target }) => ['--symlink', target, path]),
    ...inRun.folders.flatMap((path) => ['--ro-bind-try', path, path]),
    ...skeletons.flatMap(({ store, isOpen }, index) => [
      isOpen ? '--bind' : '--ro-bind',
      store,
      `${WORKBENCH}/${index}`,
    ]),
    // Root can write these without any capability.
    ...['/proc/sys', '/proc/sysrq-trigger'].flatMap((path) => ['--ro-bind-try', path, path]),
    ...mounts.flatMap(argumentsFor),
    ...[RUN, ...emptied.map(({ path }) => path)].flatMap((path) => ['--remount-ro', path]),
  ];
}

export type InRun = Awaited<ReturnType<typeof neededInRun>>;

/** What programs need of /run: NixOS and fnm put PATH there. */
export async function neededInRun({ PATH = '' }: Environment) {
  const links = await entryPaths(RUN, (entry) => entry.isSymbolicLink());
  const installs = PATH.split(':').flatMap(
    (each) => /^(\/run\/user\/\d+\/.+)\/bin$/.exec(each)?.[1] ?? [],
  );
  const folders = [...NEEDED_IN_RUN.map((name) => join(RUN, name)), ...installs];
  return {
    links: await Promise.all(links.map(async (path) => ({ path, target: await readlink(path) }))),
    folders: folders.filter((path) => !links.includes(path)),
  };
}

/** The number of an inode is soon given out again. */
export async function factsOf(path: string) {
  const info = await stat(path, { bigint: true }).catch(() => undefined);
  if (!info) return undefined;
  return { isFolder: info.isDirectory(), identity: `${info.dev} ${info.ino} ${info.birthtimeNs}` };
}

/**
 * The folders on the way from a writable place to a guard, whose renaming would carry the guarded
 * file away from its rule. A folder cannot be renamed while anything is mounted on it, even if that
 * mount is covered. Covered, it does not stop files from being moved in and out.
 */
function pinnedFolders(byPath: Map<string, Mount>): string[] {
  const pinned = new Set<string>();
  for (const { path, writable } of byPath.values()) {
    const around = enclosing(dirname(path), byPath);
    if (writable || around?.kind !== 'writable') continue;
    for (let folder = dirname(path); folder !== around.path; folder = dirname(folder))
      pinned.add(folder);
  }
  return [...pinned].sort((a, b) => a.length - b.length);
}

export function enclosing(path: string, byPath: Map<string, Mount>): Mount | undefined {
  return (
    byPath.get(path) ?? (dirname(path) === path ? undefined : enclosing(dirname(path), byPath))
  );
}
