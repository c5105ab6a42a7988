// Linux drops a mount if something outside the sandbox replaces the file beneath it, as `git config`
// does with `.git/config`. The mount is then made again in the view of the command that runs.
// Where there is a skeleton, none of this is needed.
import { mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Dispose } from '../../../core/emitter';
import { Coalescer } from '../../../core/timing';
import { isInside } from '../../files/real-path';
import { watchFolder } from '../../files/watch-folder';
import type { Cover } from '../enclosure';
import { factsOf, type Plan } from './mounts';
import type { Namespaces } from './namespaces';
import type { View } from './view';

// For what no watch reports: a folder that has come back, or a credential that is new.
const LOOK_EVERY_MS = 2000;
const FLAGS = ['-n', '-o', 'ro,nosuid,nodev'];

interface Guard {
  path: string;
  hides: boolean;
  identity?: string;
}

export interface Guarded {
  namespaces: Namespaces;
  view: View;
  plan: Plan;
  secretsNow: () => Promise<Cover[]>;
  /** What a hidden file shows. */
  blankFor: (path: string) => string;
  onLost: (path: string) => void;
}

export function keepGuards(guarded: Guarded): Dispose {
  const { namespaces, view, secretsNow, blankFor, onLost } = guarded;
  const { mounts, skeletons } = guarded.plan;
  // What is mounted right in a stand-in does not lie on the real file.
  const isOnRealFile = (path: string) =>
    !mounts.some((each) => each.kind === 'standIn' && each.writable && each.path === dirname(path));
  const present: Guard[] = mounts
    .filter(
      ({ kind, isFolder, path }) =>
        /readOnly|hidden/.test(kind) || (kind === 'standIn' && !isFolder && isOnRealFile(path)),
    )
    .map(({ path, kind, identity }) => ({ path, identity, hides: kind !== 'readOnly' }));
  // A skeleton in a cache goes with its folder, when the user clears that.
  const inCaches = skeletons
    .map(({ folder }) => folder)
    .filter((folder) => mounts.some(({ path, writable }) => writable && path === dirname(folder)));
  const guards: Guard[] = [...present, ...inCaches.map((path) => ({ path, hides: true }))];
  let isOver = false;

  const renew = async (guard: Guard) => {
    const now = await factsOf(guard.path);
    if (!now || now.identity === guard.identity || isOver) return;
    const { path, hides } = guard;
    const isInSight = async () => (await factsOf(view.pathTo(path)))?.identity === now.identity;
    if (!(await isInSight())) return;
    const copyOf = async () =>
      (await secretsNow().catch(() => [])).find((each) => each.path === path)?.from;
    const source =
      hides && now.isFolder
        ? ['-t', 'tmpfs', 'none']
        : ['--bind', hides ? ((await copyOf()) ?? blankFor(path)) : path];
    try {
      await namespaces.run(namespaces.programs.mount, [...FLAGS, ...source, path], view.pid);
      guard.identity = now.identity;
    } catch {
      // The file may have gone meanwhile, or lie in a folder that is hidden by now.
      if ((await isInSight()) && !isOver) onLost(path);
    }
  };
  const looks = new Coalescer(0, async () => void (await Promise.all(guards.map(renew))));

  const names = new Set(present.map(({ path }) => basename(path)));
  const watches = [...new Set(present.map(({ path }) => dirname(path)))].map((folder) =>
    watchFolder(folder, { test: (name) => names.has(name) }, () => looks.request()),
  );
  const isCovered = (path: string) =>
    guards.some((guard) => guard.hides && isInside(guard.path, path)) ||
    mounts.some((mount) => mount.kind === 'standIn' && isInside(mount.path, path));
  const searches = new Coalescer(0, async () => {
    await Promise.allSettled(inCaches.map((folder) => mkdir(folder)));
    const secrets = await secretsNow().catch(() => []);
    guards.push(
      ...secrets.filter(({ path }) => !isCovered(path)).map(({ path }) => ({ path, hides: true })),
    );
    if (!isOver) looks.request();
  });
  const timer = setInterval(() => searches.request(), LOOK_EVERY_MS).unref();
  looks.request();
  return () => {
    isOver = true;
    clearInterval(timer);
    looks.cancel();
    searches.cancel();
    for (const unwatch of watches) unwatch();
  };
}
