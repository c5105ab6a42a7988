// Where skills are looked for.
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { PluginApi } from '../../core/plugin';
import type { Skill } from './skill';

export interface Place {
  folder: string;
  origin: Skill['origin'];
  /** Of an untrusted project: the folders that its links may not leave. */
  bounds?: string[];
}

const SHARED_FOLDERS = ['.agents', '.claude'];

/** Strongest first. */
export function placesOf({ cwd, host, experimental }: PluginApi): Place[] {
  const { home, user, project, settings } = host.folders;
  const nearestFirst = settings.map((folder) => dirname(folder)).reverse();
  // In a project that is the user's home, the skills are the user's.
  const roots = [...new Set([cwd, ...nearestFirst])].filter((root) => root !== user);
  const within = (folders: string[], origin: Skill['origin']): Place[] =>
    folders.map((folder) => ({ folder: join(folder, 'skills'), origin }));
  const foldersIn = (root: string) =>
    ['.coppice', ...SHARED_FOLDERS].map((name) => join(root, name)).filter((each) => each !== home);
  // Any `.git` above makes its folder a root, so a root's links do not get the reach of another.
  const boundsOf = (root: string) =>
    host.isProjectTrusted() ? undefined : root === cwd ? [cwd, project] : [root];
  return [
    ...roots.flatMap((root) =>
      within(foldersIn(root), 'project').map((place) => ({ ...place, bounds: boundsOf(root) })),
    ),
    ...within([home, ...SHARED_FOLDERS.map((name) => join(user, name))], 'user'),
    ...within(experimental.pluginFolders(), 'plugin'),
  ];
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
