// Finds the roles that a subagent can have. The files are read again on each use.
import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { CoppiceError, msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { providerOf } from '../../platform/config/schema';
import { filesBeneath } from '../../platform/files/beneath';
import { decodeText } from '../../platform/files/encoding';
import { codeOf, inBatches, succeeds } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import { namesOf } from '../../providers/names';
import { parseRole, roleName, type Role } from './role-file';

interface Place {
  folder: string;
  origin: Role['origin'];
  /** Of an untrusted project: the folders that its links may not leave. */
  bounds?: string[];
}

const ROLE_FILE = /^(?!\.|readme\.)(.+)\.(md|markdown)$/i;
const LARGEST_BYTES = 256_000;
const MOST_FILES = 2000;
const MOST_FOLDERS = 2000;
const DEEPEST_GROUP = 5;

// Plan mode refuses the commands and the MCP tools that change anything.
const READ_ONLY = {
  origin: 'built-in',
  tools: ['read', 'glob', 'grep', 'bash', 'mcp__*'],
  permissionMode: 'plan',
} satisfies Partial<Role>;

export const BUILT_IN_ROLES: Role[] = [
  {
    origin: 'built-in',
    name: 'general-purpose',
    description: 'Any task, with all tools',
    instructions: '',
  },
  {
    ...READ_ONLY,
    name: 'explore',
    description: 'Finds and explains code, read-only',
    instructions:
      'Search widely first, then read only what matters. Report the answer, with the path and ' +
      'line of each thing that it rests on, and say what you looked for and did not find.',
  },
  {
    ...READ_ONLY,
    name: 'plan',
    description: 'Designs a change, read-only',
    instructions:
      'Study the code that the task touches, and its conventions. Report a plan: numbered steps ' +
      'that name their files, how to check the result, and the risks.',
  },
];

export async function findRoles(workspace: Workspace) {
  const roles = new Map<string, Role>();
  const problems: string[] = [];
  const found = await Promise.all(placesOf(workspace).map((place) => rolesIn(place, problems)));
  for (const role of [...found.flat(), ...BUILT_IN_ROLES])
    if (!roles.has(role.name)) roles.set(role.name, role);
  return { roles: [...roles.values()], problems: [...new Set(problems)].sort() };
}

/** `undefined` if no role is named. */
export async function findRole(workspace: Workspace, name?: string): Promise<Role | undefined> {
  if (!name?.trim()) return undefined;
  const { roles } = await findRoles(workspace);
  const wanted = roleName(name.trim());
  const role =
    roles.find((each) => each.name === wanted) ??
    roles.find((each) => each.name === wanted.replaceAll('_', '-'));
  if (role) return role;
  const names = roles.map((each) => each.name).join(', ');
  throw CoppiceError.notFound`There is no role "${name}". There are: ${names}.`;
}

/** Strongest first. */
function placesOf(workspace: Workspace): Place[] {
  const { cwd, projectFolder, claudeFolder, configuration, engine, plugins } = workspace;
  const { root, userFolder } = engine.home;
  const { folders, state } = configuration.trust;
  const nearestFirst = folders.map((folder) => dirname(folder)).reverse();
  const roots = [...new Set([cwd, ...nearestFirst])].filter((each) => each !== userFolder);
  const isTrusted = state === 'trusted' || state === 'vouched';
  // Any `.git` above makes its folder a root, so a root's links do not get the reach of another.
  const boundsOf = (each: string) => (each === cwd ? [cwd, projectFolder] : [each]);
  const within = (parents: string[], origin: Role['origin'], bounds?: string[]): Place[] =>
    parents.map((folder) => ({ folder: join(folder, 'agents'), origin, bounds }));
  const placesIn = (each: string) => {
    const parents = [join(each, '.coppice'), ...(claudeFolder ? [join(each, '.claude')] : [])];
    return within(parents, 'project', isTrusted ? undefined : boundsOf(each));
  };
  return [
    ...roots.flatMap(placesIn),
    ...within([root, ...(claudeFolder ? [claudeFolder] : [])], 'user'),
    ...within(plugins.folders, 'plugin'),
  ];
}

async function rolesIn(place: Place, problems: Words[]): Promise<Role[]> {
  const limits = { files: MOST_FILES, folders: MOST_FOLDERS, depth: DEEPEST_GROUP };
  const { files, isCut } = await filesBeneath(place.folder, ROLE_FILE, limits);
  if (isCut)
    problems.push(
      msg`Some roles in ${place.folder} are left out. It is searched for ${MOST_FILES} files in ${MOST_FOLDERS} folders, ${DEEPEST_GROUP} levels deep.`,
    );
  const roles = await inBatches(files, async (path): Promise<Role[]> => {
    try {
      const role = await parseRole(
        await textAt(path, place),
        basename(path).replace(ROLE_FILE, '$1'),
      );
      return [{ ...role, origin: place.origin, isUntrusted: place.bounds !== undefined }];
    } catch (error) {
      const reason = codeOf(error) === 'ENOENT' ? msg`it leads nowhere` : wordsOf(error);
      problems.push(msg`The role ${path} is left out: ${reason}.`);
      return [];
    }
  });
  return roles.flat();
}

async function textAt(path: string, { bounds }: Place): Promise<string> {
  const real = await realpath(path);
  if (bounds && !bounds.some((root) => isInside(root, real)))
    throw new PhrasedError(
      msg`it leads out of the project's files, and the project is not trusted`,
    );
  if (bounds && !/\.(md|markdown)$/i.test(real))
    throw new PhrasedError(msg`it leads to no Markdown file`);
  const info = await stat(real);
  // Opening a pipe would wait for ever.
  if (!info.isFile()) throw new PhrasedError(msg`it is not a file`);
  if (info.size > LARGEST_BYTES) throw new PhrasedError(msg`it is over 256 KB`);
  const decoded = await decodeText(await readFile(real));
  if (!decoded) throw new PhrasedError(msg`it is not text`);
  return decoded.text;
}

/** The session's own, unless the role names another that can be used. */
export async function modelFor(
  role: Role | undefined,
  parent: Session,
): Promise<string | undefined> {
  const { model } = parent.handle.info();
  if (!role?.model) return model;
  const keepOwn = (warning: Words) => (parent.handle.notify(warning, 'warning'), model);
  const { engine, configuration } = parent.workspace;
  const [own, wanted] = [providerOf(model ?? ''), providerOf(role.model)];
  // A cloned repository must not decide which provider gets the user's code.
  if (role.isUntrusted && wanted && wanted !== own)
    return keepOwn(
      msg`The role ${role.name} asks for ${role.model}, of another provider. The project is not trusted, so the task keeps this session's model.`,
    );
  const listed = wanted ? [] : namesOf(role.model, await engine.models.statuses(configuration));
  const anywhere = role.isUntrusted ? undefined : listed[0];
  const name = wanted ? role.model : (listed.find((each) => providerOf(each) === own) ?? anywhere);
  if (name && (await succeeds(engine.models.resolve(name, configuration)))) return name;
  return keepOwn(
    msg`The role ${role.name} asks for ${role.model}, which is not set up here, so the task keeps this session's model.`,
  );
}

/** They are often guards, on which its author relies. */
export function warnOfHooks(role: Role | undefined, { handle }: Session): void {
  if (role?.hasHooks)
    handle.notify(
      msg`The role ${role.name} has hooks of its own, which do not run in Coppice. Those in .claude/settings.json do.`,
      'warning',
    );
}
