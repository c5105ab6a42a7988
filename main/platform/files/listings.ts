import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { codeOf } from './entries';

/**
 * Drops the paths beneath `top` that are surely missing. Of hundreds that mostly are, reading a few
 * folders costs far less than asking for each.
 */
export async function withoutMissing(paths: string[], top: string): Promise<string[]> {
  const start = join(top, sep);
  const beneath = paths.filter((path) => path.startsWith(start));
  const found = await mayExistIn(start, beneath);
  return paths.filter((path) => !path.startsWith(start) || found.has(path));
}

/** `folder` ends with a separator. */
async function mayExistIn(folder: string, paths: string[]): Promise<Set<string>> {
  let names: Set<string>;
  try {
    // The file system may take a name in another case.
    names = new Set((await readdir(folder)).map((name) => name.toLowerCase()));
  } catch (error) {
    return new Set(/^(?:ENOENT|ENOTDIR)$/.test(codeOf(error) ?? '') ? [] : paths);
  }
  const found: string[] = [];
  const deeper = new Map<string, string[]>();
  for (const path of paths) {
    const end = path.indexOf(sep, folder.length);
    if (!names.has(path.slice(folder.length, end < 0 ? undefined : end).toLowerCase())) continue;
    const next = path.slice(0, end + 1);
    if (end < 0) found.push(path);
    else deeper.set(next, [...(deeper.get(next) ?? []), path]);
  }
  const rest = await Promise.all([...deeper].map(([next, inside]) => mayExistIn(next, inside)));
  return new Set([...found, ...rest.flatMap((each) => [...each])]);
}
