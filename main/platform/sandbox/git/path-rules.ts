// Where nothing can be mounted, commands work in the real repository, held by rules about paths.
import { join } from 'node:path';
import { isThere } from '../../files/entries';
import { realDestination } from '../../files/real-path';
import type { Git } from '../../git/git';
import { branchAt, type Layout } from '../../git/layout';
import { submoduleRepositories } from '../../git/submodules';
import { changeNotes, readNotes, worktreeNotesFile, type StashEntry } from './notes';
import { branchInRebase, checkedOutElsewhere } from './real-refs';
import { mayMove, type Refs } from './ref-rules';
import { listed, note } from './round';
import { addToSharedStash, sharedStash, without } from './stash';

/** Each is a rule of the profile. Past this many, no branch can be made. */
const MOST_GUARDED_REFS = 1000;
const SETTINGS = ['config', 'hooks', 'info/attributes', 'info/grafts', 'objects/info/alternates'];
const OF_NOBODY = ['refs/coppice', 'refs/replace'];
const FOR_WORKTREES = [
  ...['objects', 'refs', 'logs/refs', 'lfs', 'rr-cache', 'reftable'],
  ...['packed-refs.lock', 'shallow', 'shallow.lock'],
];

/** `pinned` is as in `Place`. */
export async function pathRules(git: Git, layout: Layout, pinned: string | undefined) {
  const { gitFolder, commonFolder } = layout;
  const common = (name: string) => join(commonFolder, name);
  const isMain = gitFolder === commonFolder;
  const notesFile = worktreeNotesFile(gitFolder);
  const [refs, taken, notes, current, stash, submodules] = await Promise.all([
    refsOf(git),
    checkedOutElsewhere(git, layout),
    readNotes(notesFile),
    branchAt(gitFolder).then((branch) => branch ?? branchInRebase(gitFolder)),
    isMain ? [] : sharedStash(git),
    submoduleRepositories(gitFolder),
  ]);
  const own = pinned ?? current;
  const rights = { isMain, own, made: new Map(Object.entries(notes.made)), taken };
  const isGuarded = (ref: string) =>
    /^refs\/(heads|tags)\//.test(ref) && !mayMove(ref, rights, refs);
  const guarded = [...refs.keys()].filter(isGuarded);
  const pointers = ['commondir', 'config.worktree'].map((name) => join(gitFolder, name));
  return {
    writable: await withoutLinks([gitFolder, ...(isMain ? [] : FOR_WORKTREES.map(common))]),
    readOnly: [
      ...[...SETTINGS, ...OF_NOBODY, ...fewer(guarded, own)].map(common),
      ...pointers,
      notesFile,
      isMain ? common('worktrees') : join(gitFolder, 'gitdir'),
      // Each of these holds many branches.
      ...(guarded.length > 0 ? ['packed-refs', 'reftable'].map(common) : []),
      ...submodules.flatMap((each) =>
        ['config', 'hooks'].map((name) => join(each.gitFolder, name)),
      ),
    ],
    // git would fail on a new branch's upstream, which it cannot write.
    settings: ['branch.autoSetupMerge=false'],
    async leave(): Promise<string[]> {
      if (isMain) return [];
      const now = await refsOf(git);
      const tip = pinned && !now.has(pinned) ? refs.get(pinned) : undefined;
      if (pinned && tip) await git.ask(['update-ref', pinned, tip, '']);
      await noteMade(git, gitFolder, refs, now);
      return [
        ...(tip ? [`The sandbox put back ${pinned}, which the workspace needs.`] : []),
        ...(await putStashBack(git, stash, [own, current, ...Object.keys(notes.made)])),
      ];
    },
  };
}

async function refsOf(git: Git): Promise<Refs> {
  const listing = (await git.ask(['for-each-ref', '--format=%(refname) %(objectname)'])) ?? '';
  return new Map(
    [...listing.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref = '', id = '']) => [ref, id]),
  );
}

/** Tags go first, as one folder. Then each folder that holds branches but not the own one. */
function fewer(guarded: string[], own = ''): string[] {
  const wholly = (refs: string[], depth: number) => {
    const folderOf = (ref: string) => ref.split('/').slice(0, depth).join('/');
    return [
      ...new Set(refs.map((ref) => (own.startsWith(`${folderOf(ref)}/`) ? ref : folderOf(ref)))),
    ];
  };
  const choices = [guarded, wholly(guarded, 2), wholly(wholly(guarded, 2), 3)];
  const few = choices.find((each) => each.length <= MOST_GUARDED_REFS);
  return few ?? ['refs/heads', 'refs/tags'];
}

/** Others make branches meanwhile too, so a new one is the command's only if it has been on it. */
async function noteMade(git: Git, gitFolder: string, before: Refs, now: Refs): Promise<void> {
  const fresh = [...now.keys()].filter((ref) => ref.startsWith('refs/heads/') && !before.has(ref));
  const log =
    fresh.length > 0 && (await git.ask(['log', '-g', '-50', '--format=%gs', 'HEAD', '--']));
  const visited = [...(log || '').matchAll(/^checkout: moving from \S+ to (\S+)$/gm)];
  const mine = fresh.filter((ref) => visited.some(([, name]) => ref === `refs/heads/${name}`));
  if (!(await isThere(gitFolder))) return;
  await changeNotes(worktreeNotesFile(gitFolder), ({ made }) => {
    const stillMine = Object.keys(made).filter((ref) => made[ref] === before.get(ref));
    for (const ref of [...stillMine, ...mine]) note(made, ref, now.get(ref));
  });
}

/** An entry's message names the branch that it was made on. */
async function putStashBack(
  git: Git,
  before: StashEntry[],
  branches: (string | undefined)[],
): Promise<string[]> {
  const isOthers = ({ message }: StashEntry) =>
    !branches.includes(`refs/heads/${/^(?:WIP on|On) ([^:]+):/.exec(message)?.[1]}`);
  if (!before.some(isOthers)) return [];
  const taken = without(before, await sharedStash(git)).filter(isOthers);
  for (const entry of taken) await addToSharedStash(git, entry);
  if (taken.length === 0) return [];
  return [
    `The sandbox put back someone else's stash: ${listed(taken.map(({ message }) => message))}. ` +
      'If you applied it, take its changes out of your files again.',
  ];
}

/** A link that an earlier command left must not open the place that it leads to. */
async function withoutLinks(paths: string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => realDestination(path).catch(() => '')));
  return paths.filter((path, index) => path === real[index]);
}
