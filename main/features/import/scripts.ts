// Conductor's scripts, as `worktree` settings of the user's for the project, which wait for trust.
import { join } from 'node:path';
import type { JsonObject } from '../../core/json';
import { msg, wordsOf } from '../../core/text/phrase';
import { configurationOf } from '../../engine/workspace/context';
import type { Project } from '../../engine/workspace/contract';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { inBatches } from '../../platform/files/entries';
import { slashed } from '../../platform/files/real-path';
import { branchAt, findLayout } from '../../platform/git/layout';
import { IMPORTED_START } from '../../platform/trust/imported-scripts';
import { digestOf } from '../../platform/trust/record';
import { fieldsOf, readOthersFile, textIn, type Candidate, type Search } from './candidate';

export async function findScripts(
  search: Search,
  folder: string | undefined,
): Promise<Candidate[]> {
  const { projects } = search.engine;
  const all = folder ? [await projects.identify(folder)] : await projects.list();
  return (await inBatches(all, (project) => scriptsOf(project, search))).flat();
}

async function scriptsOf(project: Project, { engine, problems }: Search): Promise<Candidate[]> {
  const layout = await findLayout(project.folder);
  const { root = project.folder, mainRoot = root } = layout ?? {};
  const files = [join(root, 'conductor.json'), join(root, '.conductor', 'settings.toml')];
  const read = await Promise.all(files.map((file) => readOthersFile(file, problems)));
  const scripts = Object.assign({}, ...read.map(({ scripts }) => fieldsOf(scripts))) as JsonObject;
  const named = (['setup', 'run', 'archive'] as const).filter((name) =>
    textIn(scripts[name]).trim(),
  );
  if (named.length === 0) return [];
  const configuration = await configurationOf(engine, project.id, project.folder).catch(
    (error: unknown) => void problems.push(wordsOf(error)),
  );
  if (!configuration) return [];
  const file = engine.home.projectSettingsFile(project.id);
  // What waits for trust is in the file, and not in the configuration.
  const worktree = {
    ...configuration.settings.worktree,
    ...(await readSettingsFile(file)).settings.worktree,
  };
  const branch = layout && (await branchAt(layout.commonFolder))?.replace('refs/heads/', '');
  return named.map((name): Candidate => {
    const script = textIn(scripts[name]).trim();
    const id = digestOf([project.id, name, script]);
    const item = {
      id,
      kind: 'script',
      from: 'Conductor',
      detail: script,
      folder: mainRoot,
    } as const;
    if (name === 'archive')
      return {
        ...item,
        name,
        state: 'left_out',
        note: msg`Coppice runs no script when a worktree is archived.`,
      };
    const [setting, own] = [`worktree.${name}`, worktree[name]];
    if (own?.endsWith(script)) return { ...item, name: setting, state: 'present' };
    if (own)
      return {
        ...item,
        name: setting,
        state: 'left_out',
        note: msg`The project has another, which stays.`,
      };
    const take = () =>
      saveSetting(file, ['worktree', name], withVariables(script, mainRoot, branch));
    return {
      ...item,
      name: setting,
      state: 'new',
      note: msg`It runs only once you trust the project with it.`,
      take,
    };
  });
}

/** The files that a script runs may use Conductor's variables too, so they are set, and not replaced. */
function withVariables(script: string, mainRoot: string, branch = 'main'): string {
  const quoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
  const variables = {
    DEFAULT_BRANCH: quoted(branch),
    WORKSPACE_PATH: '"$COPPICE_WORKTREE"',
    WORKSPACE_NAME: '"${COPPICE_WORKTREE##*/}"',
    PORT: '"$COPPICE_PORT"',
  };
  const assignments = Object.entries(variables).map(
    ([name, value]) => `CONDUCTOR_${name}=${value}`,
  );
  return `${IMPORTED_START}${quoted(slashed(mainRoot))} ${assignments.join(' ')}; ${script}`;
}
