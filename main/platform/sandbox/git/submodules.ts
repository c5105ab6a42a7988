// The repository of each submodule has a stand-in of its own, at its place in its parent's.
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parseObject } from '../../../core/json';
import { ignoreMissing } from '../../files/entries';
import { digestOf, type Folder } from './folder';
import { AGREED, scratchOf, type Round } from './round';

/** Their paths in the git folder. A submodule's name may hold slashes. */
export async function submodulesIn(folder: Folder, within = ''): Promise<string[]> {
  const { files, folders } = await folder.list(within);
  if (within && files.includes('HEAD')) return [within];
  const inner = folders.filter((name) => within || name === 'modules');
  return (await Promise.all(inner.map((name) => submodulesIn(folder, join(within, name))))).flat();
}

/**
 * Makes an empty real repository for each that a command has cloned, which its first round then
 * fills. Returns their paths.
 */
export async function adoptClones(round: Round, known: string[], scratch: string) {
  const { git, own } = round;
  const adopted: string[] = [];
  for (const name of await submodulesIn(own.inside)) {
    if (known.some((each) => `${each}/`.startsWith(`${name}/`) || name.startsWith(`${each}/`)))
      continue;
    const real = join(own.real.root, name);
    const agreed = join(scratchOf(real, scratch), AGREED);
    const earlier = await readFile(agreed, 'utf8').catch(ignoreMissing);
    if (earlier && !parseObject(earlier)?.isNew) {
      // It was removed outside.
      if (!round.isIdle) continue;
      await rm(join(own.inside.root, name), { recursive: true, force: true });
      await rm(dirname(agreed), { recursive: true });
      continue;
    }
    const settings = (await own.inside.read(`${name}/config`))?.bytes.toString() ?? '';
    // Another command may still be cloning it. git names the checkout last.
    if (!round.isIdle && !/^\s*worktree = /m.test(settings)) continue;
    const format = /objectformat = sha256/i.test(settings) ? 'sha256' : 'sha1';
    const draft = join(own.real.root, 'coppice-submodule');
    await rm(draft, { recursive: true, force: true });
    const fresh = git.with({
      GIT_DIR: draft,
      GIT_WORK_TREE: undefined,
      GIT_DEFAULT_REF_FORMAT: 'files',
    });
    await fresh.run(['init', '--quiet', '--bare', '--template=', `--object-format=${format}`]);
    await fresh.run(['config', 'core.bare', 'false']);
    const HEAD = digestOf({ bytes: await readFile(join(draft, 'HEAD')) });
    await mkdir(dirname(agreed), { recursive: true });
    await writeFile(agreed, JSON.stringify({ isNew: true, files: { HEAD } }));
    await own.real.makeFolder(dirname(name));
    await rename(draft, real);
    adopted.push(name);
  }
  return adopted;
}
