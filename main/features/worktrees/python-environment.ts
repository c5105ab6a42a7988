// Lets a script find the virtual environment that set-up made, as if it had been activated.
import { delimiter, join } from 'node:path';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Checkout } from '../../engine/workspace/worktree-records';
import { filterInBatches, isThere } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { filesInCheckout, foldersInstalledInto, namesFolder, wayUpFrom } from './installs';

const NAME = '.venv';
const PROGRAMS = process.platform === 'win32' ? 'Scripts' : 'bin';

/**
 * PATH changes only inside the script's own shell. An agent can write to that folder, so the
 * programs that start the shell must not be looked for there.
 */
export async function inEnvironment(git: Git, checkout: Checkout | undefined, command: string) {
  const folder = await environmentOf(git, checkout, command);
  if (!folder) return { command, variables: {} };
  return {
    command: `export PATH="$(cd "$VIRTUAL_ENV" && pwd)/${PROGRAMS}:$PATH"; ${command}`,
    variables: { VIRTUAL_ENV: folder, PYTHONHOME: undefined },
  };
}

/** A dev server runs the project's code outside the sandbox anyway, so its own PATH may change. */
export async function activatingVariables(
  { git, checkout, environment }: Workspace,
  command: string,
) {
  const folder = await environmentOf(git, checkout, command);
  if (!folder) return {};
  const name = 'Path' in environment ? 'Path' : 'PATH';
  return {
    VIRTUAL_ENV: folder,
    [name]: [join(folder, PROGRAMS), environment[name]].join(delimiter),
  };
}

/** The nearest in or above the subfolder, else one beneath it in a folder that the command names. */
async function environmentOf(git: Git, checkout: Checkout | undefined, command: string) {
  if (!checkout) return undefined;
  const { path, subfolder } = checkout;
  const isMade = (place: string) => isThere(join(place, 'pyvenv.cfg')).catch(() => false);
  const placeIn = (folder: string) => join(path, folder, NAME);
  const madeIn = (folders: string[]) => filterInBatches(folders.map(placeIn), isMade);
  const [nearest] = await madeIn(wayUpFrom(subfolder));
  if (nearest) return nearest;
  const beneath = foldersInstalledInto(NAME, await filesInCheckout(git.at(path)), subfolder);
  return (await madeIn(beneath.filter((folder) => namesFolder(command, folder))))[0];
}
