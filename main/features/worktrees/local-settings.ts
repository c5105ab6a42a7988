// Ignored files that a project tends not to run without, and that a new checkout lacks.
import type { Git } from '../../platform/git/git';

const MOST_OFFERED = 12;
const LOCAL_SETTINGS =
  /(^|\/)(\.env(\.[^/]+)?|\.dev\.vars|[^/]+\.local\.(json|ya?ml|toml|[cm]?[jt]s)|local\.(properties|settings\.json)|local_settings\.py)$/;
/** An agent has no business with what is live, and other agents' settings are not the project's. */
const NOT_OFFERED = /[./]prod(uction)?\b[^/]*$|(^|\/)\.(claude|coppice)\//;

/** `git` is at the root, and so are the paths. Folders that are ignored whole are not searched. */
export async function localSettingsIn(git: Git, subfolder: string): Promise<string[]> {
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const isNear = (path: string) =>
    path.startsWith(subfolder) || subfolder.startsWith(path.replace(/[^/]+$/, ''));
  return (await git.fields(list))
    .filter((path) => LOCAL_SETTINGS.test(path) && !NOT_OFFERED.test(path) && isNear(path))
    .sort((a, b) => a.split('/').length - b.split('/').length)
    .slice(0, MOST_OFFERED);
}
