// Keeps a server of the user's own from the code of a project that is not trusted. Started in the
// project, `npx`, `uvx` and `python -m` would take programs, modules and settings from it.
import { delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { PluginApi } from '../../core/plugin';
import type { Program } from './settings';

/** The dot of `.`, `--repository=.` and `.:/work`. A server with another relative path waits for trust. */
const HANDED_FOLDER = /(?<=^(?:--?[\w-]+=)?)\.[\\/]?(?=$|:)/;

/** `hasOwnFolder`: its settings say where it starts. */
export function keptApart(program: Program, hasOwnFolder: boolean, api: PluginApi): Program {
  const { home, user, project, settings } = api.host.folders;
  const roots = [api.cwd, project, ...settings.map(dirname)].filter((root) => !holds(root, user));
  const isProjects = (path: string) => roots.some((root) => holds(root, path));
  // As after `npm run` or an activated virtual environment in the project.
  const cleaned = Object.entries(api.host.environment()).flatMap(([name, value = '']) => {
    const entries = value.split(delimiter);
    if (name.startsWith('COPPICE_') || !entries.some(isProjects)) return [];
    return [[name, entries.filter((entry) => !isProjects(entry)).join(delimiter)] as const];
  });
  const env = { ...Object.fromEntries(cleaned), ...program.env };
  if (hasOwnFolder) return { ...program, env };
  const args = program.args.map((arg) => arg.replace(HANDED_FOLDER, () => api.cwd));
  return { ...program, args, env, cwd: join(home, 'mcp'), makesFolder: true };
}

function holds(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return isAbsolute(path) && route.split(sep)[0] !== '..' && !isAbsolute(route);
}
