import { Secrets } from '../../platform/secrets/survey';
import type { Workspace } from '../workspace/workspace';

const surveys = new WeakMap<object, Promise<Secrets>>();

/** Looked for again whenever the settings are read, which is before each run. */
export function secretsOf(workspace: Workspace): Promise<Secrets> {
  const { configuration, engine, projectId, cwd, projectFolder, git } = workspace;
  const { home, environment } = engine;
  const folders = [...new Set([cwd, projectFolder])];
  const survey =
    surveys.get(configuration) ?? Secrets.survey({ home, environment, projectId, folders }, git);
  surveys.set(configuration, survey);
  return survey;
}
