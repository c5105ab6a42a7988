// ripgrep reads logs many times faster than the engine can, and on other cores.
import { execFile } from 'node:child_process';
import { relative, sep } from 'node:path';
import { unpackedPath } from '../../platform/processes/platform';
import type { Query } from './query';

const MOST_WORDS = 3;
const LARGEST_OUTPUT_BYTES = 64 * 2 ** 20;
const FLAGS = '--no-config --no-ignore --hidden --follow --text --encoding=none -i -l -0'.split(
  ' ',
);

/**
 * The ids of the sessions whose log, label or saved output may hold the words. `undefined` if that
 * cannot be told, as when a file cannot be read.
 */
export async function candidatesIn(folders: string[], query: Query, signal: AbortSignal) {
  const { rgPath } = await import('@vscode/ripgrep');
  const idOf = (path: string) => {
    const folder = folders.find((each) => path.startsWith(each + sep)) ?? '';
    return /^[^/\\]*?(?=\.jsonl$|\.label\.json$|[/\\]|$)/.exec(relative(folder, path))?.[0] ?? '';
  };
  const holders = (sieve: RegExp) =>
    new Promise<Set<string> | undefined>((resolve) => {
      const args = [...FLAGS, '-e', sieve.source, '--', ...folders];
      const options = { signal, env: {}, maxBuffer: LARGEST_OUTPUT_BYTES, windowsHide: true };
      // The status 1 says that there are none.
      execFile(unpackedPath(rgPath), args, options, (error, paths) =>
        resolve(
          error && error.code !== 1 ? undefined : new Set(paths.split('\0').slice(0, -1).map(idOf)),
        ),
      );
    });
  if (folders.length === 0) return undefined;
  const found = await Promise.all(query.sieves.slice(0, MOST_WORDS).map(holders));
  const [first, ...others] = found.filter((ids) => ids !== undefined);
  return first && new Set([...first].filter((id) => others.every((ids) => ids.has(id))));
}
