// On what terms a server may run, and its start.
import { readdir, stat } from 'node:fs/promises';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { JsonObject } from '../../core/json';
import type { LongProcess } from '../../core/long-process';
import { msg, PhrasedError, sentences, type Words } from '../../core/text/phrase';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Environment } from '../../platform/config/home';
import { isInside } from '../../platform/files/real-path';
import { isProgram, programCandidates } from '../../platform/processes/find-program';
import { startLongProcess } from '../../platform/processes/long-process';
import { withoutKeys } from '../../platform/secrets/known-keys';
import { usesProject } from '../../platform/trust/own-servers';
import type { ServerSpec } from './catalogue';
import { hiddenFrom } from './sources';

/** A server that runs is started again once any of this differs. */
export interface Terms {
  spec: ServerSpec;
  root: string;
  program: string;
  cwd: string;
  environment: Environment;
  protection: ReturnType<typeof protectionOf>;
  /** What the sandbox hides from it. */
  hidden: string[];
  /** What only the read rules hide. It is told that these files are empty. */
  blanked: string[];
  /** Pyright does not notice by itself that a package has been installed. */
  packagesChangedAt?: number;
}

export class Unavailable extends PhrasedError {
  constructor(
    readonly state: 'missing' | 'untrusted' | 'failed',
    words: Words,
  ) {
    super(words);
  }
}

const MOST_BLANKED = 200;
const BINS = process.platform === 'win32' ? 'Scripts' : 'bin';
const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];

/** From the agent's folder down to `folder`. */
function foldersDownTo(top: string, folder: string): string[] {
  if (folder === top || !isInside(top, folder)) return [top];
  return [...foldersDownTo(top, dirname(folder)), folder];
}

export async function rootFor({ cwd }: Workspace, spec: ServerSpec, path: string): Promise<string> {
  for (const folder of foldersDownTo(cwd, dirname(path))) {
    const found = (spec.rootMarkers ?? []).map((marker) => stat(join(folder, marker)));
    if ((await Promise.allSettled(found)).some(({ status }) => status === 'fulfilled'))
      return folder;
  }
  return cwd;
}

export function protectionOf({ sandbox, configuration: { settings, trust } }: Workspace) {
  // On Windows the sandbox cannot hold a program that is talked to.
  const isConfined = sandbox.active && process.platform !== 'win32';
  const mayRunProject = isConfined || ['trusted', 'vouched'].includes(trust.state);
  return { isConfined, mayRunProject, settings: settings.sandbox };
}

export async function termsFor(
  workspace: Workspace,
  spec: ServerSpec,
  root: string,
): Promise<Terms> {
  const { name } = spec;
  const inherited = withoutKeys(workspace.environment, workspace.configuration);
  const environment = { ...inherited, ...spec.env };
  const program = await find(spec, workspace, environment, projectBins(workspace, root));
  if (!program) {
    const remedy = spec.install && msg`To install it: ${spec.install}`;
    const missing = msg`The language server ${name} was not started: there is no program "${spec.command}".`;
    throw new Unavailable('missing', sentences(missing, remedy));
  }

  await workspace.sandbox.settle();
  const protection = protectionOf(workspace);
  const { isConfined, mayRunProject } = protection;
  const start = mayRunProject
    ? { program, cwd: root, environment }
    : await apartFromProject(spec, workspace, inherited);
  if (!start) {
    throw new Unavailable(
      'untrusted',
      msg`The language server ${name} was not started: it would run this project's code outside the sandbox. Add the project to "trustedProjects" in your settings, or pass --trust-project.`,
    );
  }

  const { hidden, blanked } = await hiddenFrom(workspace, spec, isConfined);
  if (blanked.length > MOST_BLANKED) {
    throw new Unavailable(
      'failed',
      msg`The language server ${name} was not started: it could read over ${MOST_BLANKED} files that the read rules keep from the agent.`,
    );
  }
  return { spec, root, ...start, protection, hidden, blanked, ...(await withPython(spec, root)) };
}

/** The workspace is read-only to it, so it changes nothing that undo would have to bring back. */
export async function launch(
  { sandbox }: Workspace,
  terms: Terms,
  onOutput: (text: string) => void,
): Promise<LongProcess> {
  const { program, spec, cwd, environment } = terms;
  const { isConfined } = terms.protection;
  const folder = isConfined && (await sandbox.temporaryFolder());
  if (isConfined && !folder) throw new PhrasedError(msg`The sandbox has been turned off.`);
  const confining = (signal: AbortSignal) => sandbox.confining({ signal, isReadOnly: () => true });
  const options = { cwd, binary: true, onOutput };
  const confinement = folder ? { folder, confining } : undefined;
  return startLongProcess(program, spec.args, options, environment, confinement);
}

/**
 * For a server of the user's own, outside the sandbox, in a project that is not trusted. Started in
 * there, `npx` and `python -m` would take their code from it.
 */
async function apartFromProject(spec: ServerSpec, workspace: Workspace, inherited: Environment) {
  const { cwd, projectFolder, checkout, engine } = workspace;
  const { command, args, env } = spec;
  if (spec.runsProject || (await usesProject({ command, args, env }, cwd))) return undefined;
  const roots = [checkout?.path ?? cwd, projectFolder].filter(
    (root) => !isInside(root, engine.home.userFolder),
  );
  const isOutside = (entry: string) => !roots.some((root) => isInside(root, resolve('/', entry)));
  const cleaned = Object.entries(inherited).map(([name, value]): [string, string | undefined] => [
    name,
    name.startsWith('COPPICE_') ? value : value?.split(delimiter).filter(isOutside).join(delimiter),
  ]);
  const environment = { ...Object.fromEntries(cleaned), ...env };
  const program = await find(spec, workspace, environment, []);
  return program && { program, cwd: engine.home.root, environment };
}

function projectBins({ checkout, cwd, projectFolder }: Workspace, root: string): string[] {
  const folders = [...foldersDownTo(checkout?.path ?? cwd, root).toReversed(), projectFolder];
  const bins = ['node_modules/.bin', ...VIRTUAL_ENVIRONMENTS.map((name) => `${name}/${BINS}`)];
  return folders.flatMap((folder) => bins.map((bin) => join(folder, bin)));
}

async function find(
  { command }: ServerSpec,
  { cwd, engine: { home } }: Workspace,
  environment: Environment,
  first: string[],
): Promise<string | undefined> {
  // Go and Cargo install into folders that are often missing from PATH.
  const last = [environment.GOBIN, home.expand('~/go/bin'), home.expand('~/.cargo/bin')];
  const PATH = [...first, environment.PATH ?? environment.Path, ...last].join(delimiter);
  const candidates = /[\\/]/.test(command)
    ? [resolve(cwd, home.expand(command))]
    : programCandidates(command, { PATH }, process.platform).flatMap((path) =>
        process.platform === 'win32'
          ? [path, path.replace(/exe$/, 'cmd'), path.slice(0, -4)]
          : path,
      );
  return candidates[(await Promise.all(candidates.map(isProgram))).indexOf(true)];
}

/** Nobody has activated the project's virtual environment, so Pyright is told of it. */
async function withPython(spec: ServerSpec, root: string): Promise<Partial<Terms>> {
  if (!spec.rootMarkers?.includes('pyrightconfig.json')) return {};
  for (const folder of VIRTUAL_ENVIRONMENTS.map((name) => join(root, name))) {
    const pythonPath = join(folder, BINS, process.platform === 'win32' ? 'python.exe' : 'python');
    if (!(await isProgram(pythonPath))) continue;
    const libraries = join(folder, 'lib');
    const names = await readdir(libraries).catch(() => []);
    const version = names.find((name) => /^py(thon|py)/.test(name)) ?? '';
    const packages = await stat(join(libraries, version, 'site-packages')).catch(() => undefined);
    const python = { pythonPath, ...(spec.settings?.python as JsonObject | undefined) };
    const settings = { ...spec.settings, python };
    return { spec: { ...spec, settings }, packagesChangedAt: packages?.mtimeMs };
  }
  return {};
}
