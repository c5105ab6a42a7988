import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/**
 * The path that was probably meant: one that differs only in case, in how accents are composed, or
 * in the kind of space or apostrophe, as the names of screenshots on macOS do.
 */
export async function findLookAlike(path: string): Promise<string | undefined> {
  if (dirname(path) === path) return undefined;
  const list = (folder: string) => readdir(folder).catch(() => undefined);
  let folder: string | undefined = dirname(path);
  let names = await list(folder);
  if (!names) {
    folder = await findLookAlike(folder);
    if (folder === undefined) return undefined;
    names = await list(folder);
  }
  const wanted = plain(basename(path));
  const name = names?.find((each) => plain(each) === wanted);
  return name === undefined ? undefined : join(folder, name);
}

/** In JSON, with escapes for what cannot be told apart by eye. */
export function spelledOut(path: string): string {
  return JSON.stringify(path).replace(/(?! )[\p{M}\p{Z}\u1160-\u11ff]/gu, (character) =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

function plain(name: string): string {
  return name.normalize('NFKC').replace(/[‘’]/g, "'").toLowerCase();
}
