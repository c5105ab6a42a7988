// Lets a script find the virtual environment that set-up made, as if it had been activated.
import { join } from 'node:path';
import type { Checkout } from '../../engine/workspace/worktree-records';
import { isThere } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { filesInCheckout, foldersInstalledInto, namesFolder, wayUpFrom } from './installs';

const NAME = '.venv';

/**
 * PATH changes only inside the script's own shell. An agent can write to that folder, so the
 * programs that start the shell must not be looked for there.
 */
export async function inEnvironment(git: Git, checkout: Checkout | undefined, command: string) {
  const folder =
    checkout && (await environmentOf(git.at(checkout.path), checkout.subfolder, command));
  if (!folder) return { command, variables: {} };
  const scripts = process.platform === 'win32' ? 'Scripts' : 'bin';
  return {
    command: `export PATH="$(cd "$VIRTUAL_ENV" && pwd)/${scripts}:$PATH"; ${command}`,
    variables: { VIRTUAL_ENV: folder, PYTHONHOME: undefined },
  };
}

/** The nearest in or above the subfolder, else one beneath it in a folder that the command names. */
export async function environmentOf(
  git: Git,
  subfolder: string,
  command: string,
): Promise<string | undefined> {
  const madeIn = async (folders: string[]) => {
    const places = folders.map((folder) => join(git.cwd, folder, NAME));
    const found = await Promise.all(
      places.map((place) => isThere(join(place, 'pyvenv.cfg')).catch(() => false)),
    );
    return places.filter((_, index) => found[index]);
  };
  const [nearest] = await madeIn(wayUpFrom(subfolder));
  if (nearest) return nearest;
  const beneath = foldersInstalledInto(NAME, await filesInCheckout(git), subfolder);
  return (await madeIn(beneath.filter((folder) => namesFolder(command, folder))))[0];
}
