// Puts the skeletons into a view before its first command. Each entry is bound from where the view
// has it, so it keeps its guards and is as writable as it was.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, msg, PhrasedError } from '../../../core/text/phrase';
import { encodePath } from '../../git/paths';
import type { SandboxFolder } from '../sandbox-folder';
import { factsOf, WORKBENCH, type Skeleton } from './mounts';
import type { Namespaces } from './namespaces';
import type { View } from './view';

/** By one `mount`, since bubblewrap reads the table of all mounts again for each. */
export async function assemble(
  skeletons: Skeleton[],
  namespaces: Namespaces,
  view: View,
  { shown }: SandboxFolder,
): Promise<void> {
  if (skeletons.length === 0) return;
  const escaped = (path: string) =>
    path.replace(/[ \t-\r\\]/g, (sign) => `\\${sign.charCodeAt(0).toString(8).padStart(3, '0')}`);
  const bind = (from: string, to: string) => `${escaped(from)} ${escaped(to)} none rbind,nofail\n`;
  const lines = skeletons.flatMap(({ folder, entries }, index) => [
    ...entries.flatMap(({ name, from }) =>
      from ? bind(from, `${WORKBENCH}/${index}/${name}`) : [],
    ),
    bind(`${WORKBENCH}/${index}`, folder),
  ]);
  const table = join(shown, `mounts-${view.pid}`);
  await writeFile(table, encodePath(`${lines.join('')}none ${WORKBENCH} tmpfs ro\n`));
  // An entry that cannot be bound, such as another user's FUSE mount, stays empty.
  const problem = await namespaces
    .run(namespaces.programs.mount, ['-n', '-c', '--all', '--fstab', table], view.pid)
    .catch(messageOf);
  await rm(table, { force: true });
  const check = async ({ folder, store }: Skeleton) => {
    const [inside, wanted] = await Promise.all([view.pathTo(folder), store].map(factsOf));
    if (!inside || inside.identity !== wanted?.identity)
      throw new PhrasedError(msg`${folder} could not be covered. ${problem ?? ''}`);
  };
  await Promise.all(skeletons.map(check));
}
