// A checkout that is half deleted would pass for one whose agent had deleted those files.
import { randomUUID } from 'node:crypto';
import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ignoreMissing, namesIn } from '../../platform/files/entries';
import { renamePatiently } from '../../platform/files/rename';

const PREFIX = '.trash-';

/** Takes the folder away in one step. */
export async function moveToTrash(path: string, folder = dirname(path)): Promise<void> {
  await renamePatiently(path, join(folder, PREFIX + randomUUID())).catch(ignoreMissing);
}

/** Follows no link. What cannot be deleted is in nobody's way, and is tried again next time. */
export async function emptyTrash(folder: string): Promise<void> {
  for (const name of await namesIn(folder)) {
    if (!name.startsWith(PREFIX)) continue;
    const path = join(folder, name);
    const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
    await remove()
      .catch(() => makeWritable(path).then(remove))
      .catch(() => undefined);
  }
}

/** Go and Bazel leave folders that their owner may not write in. */
async function makeWritable(path: string): Promise<void> {
  if (!(await lstat(path)).isDirectory()) return;
  await chmod(path, 0o700);
  for (const name of await readdir(path)) await makeWritable(join(path, name));
}
