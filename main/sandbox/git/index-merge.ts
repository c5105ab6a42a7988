// For when a command and someone outside have both written the index. Mostly the one outside is an
// editor that only looked.
import { readFile, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Content } from './folder';
import type { Round } from './round';

export function rememberIndex({ scratch }: Round, { bytes }: Content): Promise<void> {
  return writeFile(join(scratch, 'agreed-index'), bytes);
}

/** The real index, with the command's entries for the paths that the command changed. */
export async function mergeIndexes(round: Round, ours: Content, theirs: Content): Promise<Content> {
  const { git, scratch } = round;
  const on = (name: string) => ({ variables: { GIT_INDEX_FILE: join(scratch, name) } });
  const entriesOf = async (name: string, content?: Content) => {
    const file = join(scratch, name);
    if (content) await writeFile(file, content.bytes);
    if (content?.mtimeMs) await utimes(file, content.mtimeMs / 1000, content.mtimeMs / 1000);
    const byPath = new Map<string, string>();
    for (const line of await git.fields(['ls-files', '--stage', '-z'], on(name))) {
      const path = line.slice(line.indexOf('\t') + 1);
      byPath.set(path, `${byPath.get(path) ?? ''}${line}\0`);
    }
    return byPath;
  };
  const [agreed, inside, outside] = await Promise.all([
    entriesOf('agreed-index').catch(() => undefined),
    entriesOf('our-index', ours).catch(() => undefined),
    entriesOf('their-index', theirs),
  ]);
  if (!agreed || !inside) return theirs;
  const changedIn = (entries: Map<string, string>) =>
    [...new Set([...agreed.keys(), ...entries.keys()])].filter(
      (path) => agreed.get(path) !== entries.get(path),
    );
  const changed = changedIn(inside);
  if (changedIn(outside).length === 0) return ours;
  if (changed.length === 0) return theirs;

  // The mode 0 removes a path, with all of its stages.
  const removal = (path: string) =>
    outside.get(path)?.replace(/^\d+ (\w+)[^]*/, (_, id) => `0 ${id}\t${path}\0`);
  const input = changed.map((path) => (removal(path) ?? '') + (inside.get(path) ?? '')).join('');
  const update = ['-c', 'core.splitIndex=false', 'update-index', '-z', '--index-info'];
  await git.run(update, { ...on('their-index'), input });
  const file = join(scratch, 'their-index');
  return { bytes: await readFile(file), mtimeMs: theirs.mtimeMs ?? (await stat(file)).mtimeMs };
}
