import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CoppiceError } from '../../core/text/phrase';
import { runNpm } from '../../engine/plugins/install/npm-program';
import type { Environment } from '../../platform/config/home';
import { download, integrityOf } from '../../platform/network/download';
import type { Fetch } from '../../platform/network/network';
import type { Release } from './release';

interface Place {
  address: string;
  prefix: string;
  fetch: Fetch;
  environment: Environment;
}

/** npm puts the old version back if it fails. */
export async function installWithNpm({ tarball }: Release, place: Place): Promise<void> {
  const { address, prefix, fetch, environment } = place;
  const limits = { megabytes: 200, timeoutMs: 10 * 60_000 };
  const bytes = await download(fetch, `${address}/${tarball.file}`, limits);
  if (integrityOf(bytes) !== tarball.integrity)
    throw CoppiceError.failed`${tarball.file} does not match its digest. Try again later.`;
  const folder = await mkdtemp(join(tmpdir(), 'coppice-update-'));
  try {
    const file = join(folder, tarball.file);
    await writeFile(file, bytes);
    await runNpm(['install', '--global', `--prefix=${prefix}`, file], folder, environment);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
