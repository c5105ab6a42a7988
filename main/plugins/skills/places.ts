// Where skills are looked for.
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { PluginApi } from '../../core/plugin';
import type { Skill } from './skill';

export interface Place {
  folder: string;
  origin: Skill['origin'];
  /** Of an untrusted project: the folders that its links may not leave. */
  bounds?: string[];
  /** It is a `.claude/commands`, in which each file is a command. */
  hasCommands?: boolean;
}

/** Strongest first. */
export function placesOf({ cwd, host, experimental }: PluginApi): Place[] {
  const { home, user, project, settings } = host.folders;
  const claude = experimental.claudeFolder();
  const nearestFirst = settings.map((folder) => dirname(folder)).reverse();
  // In a project that is the user's home, the skills are the user's.
  const roots = [...new Set([cwd, ...nearestFirst])].filter((root) => root !== user);
  const within = (folders: string[], origin: Skill['origin']): Place[] =>
    folders.map((folder) => ({ folder: join(folder, 'skills'), origin }));
  const foldersIn = (root: string) =>
    ['.coppice', '.agents', ...(claude ? ['.claude'] : [])]
      .map((name) => join(root, name))
      .filter((each) => each !== home);
  // Any `.git` above makes its folder a root, so a root's links do not get the reach of another.
  const boundsOf = (root: string) =>
    host.isProjectTrusted() ? undefined : root === cwd ? [cwd, project] : [root];
  const commands: Place[] = claude
    ? [
        ...roots.map((root): Place => ({
          folder: join(root, '.claude', 'commands'),
          origin: 'project',
          bounds: boundsOf(root),
        })),
        { folder: join(claude, 'commands'), origin: 'user' },
      ]
    : [];
  return [
    ...roots.flatMap((root) =>
      within(foldersIn(root), 'project').map((place) => ({ ...place, bounds: boundsOf(root) })),
    ),
    ...within([home, join(user, '.agents'), ...(claude ? [claude] : [])], 'user'),
    ...within(experimental.pluginFolders(), 'plugin'),
    ...commands.map((place) => ({ ...place, hasCommands: true })),
  ];
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
