import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';

const MOST_FILES = 2000;
const MOST_BYTES = 50 * 2 ** 20;
/** Stands for what is too large to compare. Trust in that ends with the process. */
const UNCOMPARED = randomUUID();

interface PluginFiles {
  name: string;
  digest: string;
  /** The digest of each file, by its path from the folder of plugins. */
  files: Record<string, string>;
}

/** The plugins in a folder, each with a digest of its files. None of them is loaded. */
export async function pluginsIn(folder: string): Promise<PluginFiles[]> {
  const budget = { files: MOST_FILES, bytes: MOST_BYTES };
  const plugins = [];
  for (const name of await namesIn(folder)) {
    if (/^(\.gitkeep|\.DS_Store)$/.test(name)) continue;
    const files = new Map<string, string>();
    const digest = await digestOfPath(name, files);
    plugins.push({ name, digest, files: Object.fromEntries(files) });
  }
  return plugins;

  async function digestOfPath(route: string, files: Map<string, string>): Promise<string> {
    const path = join(folder, route);
    const found = await stat(path).catch(() => undefined);
    budget.bytes -= found?.isFile() ? found.size : 0;
    if (--budget.files < 0 || budget.bytes < 0) return UNCOMPARED;
    const hash = createHash('sha256');
    if (found?.isFile()) hash.update(await readFile(path).catch(() => UNCOMPARED));
    for (const name of found?.isDirectory() ? await namesIn(path) : []) {
      hash.update(`${name}\0${await digestOfPath(`${route}/${name}`, files)}\0`);
      if (budget.files < 0) break;
    }
    const digest = hash.digest('hex');
    if (found?.isFile()) files.set(route, digest);
    return digest;
  }
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).sort().slice(0, MOST_FILES + 1);
}
