import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Every file's bytes and run bit, by the bytes of its path, all as Latin-1. */
export function bytesIn(root, folder = '') {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  const entries = readdirSync(at(folder), 'latin1').flatMap((name) => {
    const path = folder + name;
    const info = lstatSync(at(path));
    if (name === '.git') return [];
    if (info.isDirectory()) return Object.entries(bytesIn(root, `${path}/`));
    if (info.isSymbolicLink()) return [[path, `-> ${readlinkSync(at(path), 'latin1')}`]];
    return [[path, (info.mode & 0o100 ? 'executable: ' : '') + readFileSync(at(path), 'latin1')]];
  });
  return Object.fromEntries(entries);
}

/** What only a step that has not ended may leave: its intent, its locks and its drafts. */
export function leftoversIn(world) {
  const names = [join(world.project, '.git'), world.home].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).filter((path) => !path.includes('checkpoints')),
  );
  const ofGit = /^(?!projects|worktrees.\.port|ports).*\.lock$/;
  const ofSteps = /steps.*\.json$|coppice-git-|\.drafts.|[\\/]\.landing$|worktrees.worktree-/;
  return names.filter((path) => ofGit.test(path) || ofSteps.test(path));
}
