// What makes a stand-in a repository, and how it is mounted.
import { mkdir, readFile, realpath, symlink, writeFile } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { idOf } from '../../git/history';
import { secretsIn } from '../../secrets/formats';
import { replaceSpans } from '../../secrets/spans';
import type { StandIn as Mount } from '../policy';
import { ignoreExisting, PLACE_HOLDER, type Content, type Folder } from './folder';
import { LIST } from './guard-hook';
import { shortHash } from './notes';
import { usesTables } from './real-refs';
import { isWorktree, type Round } from './round';
import { submodulesIn } from './submodules';

/** Beside `objects`, so that a relative alternate of the real repository still leads somewhere. */
const REAL_OBJECTS = 'coppice-objects';
/** Git LFS looks for its files beside each alternate. */
const REAL_LARGE_FILES = 'coppice-lfs';
const ALTERNATES = 'objects/info/alternates';
const FOLDERS = ['objects/pack', 'refs/heads', 'refs/tags', 'info'];
/** The stand-in has its own of these. Any other folder, such as git-crypt's, is shown read-only. */
const OWN_FOLDERS =
  /^(?:objects|refs|reftable|logs|hooks|info|worktrees|lfs|rr-cache|branches|rebase-.+|sequencer|coppice-.+|\..*)$/;

/** Whether it still has what git never removes. */
export async function isIntact(round: Round): Promise<boolean> {
  const { common, own } = round;
  const has = async (folder: Folder, within: string, ...names: string[]) => {
    const { files, folders } = await folder.list(within);
    return names.every((name) => files.includes(name) || folders.includes(name));
  };
  const answers = await Promise.all([
    has(common.inside, '', LIST, 'packed-refs', 'config'),
    has(common.inside, 'refs', 'heads'),
    has(common.inside, 'objects/info', 'alternates'),
    has(own.inside, '', 'HEAD', ...(isWorktree(round) ? ['commondir'] : [])),
  ]);
  return answers.every(Boolean);
}

/** Returns the mounts, apart from those of the stand-in itself. `hasSubmodules`: as stand-ins. */
export async function putUpFrame(round: Round, hasSubmodules: boolean): Promise<Mount[]> {
  const { common, own } = round;
  const [top, lfs, hasTables] = await Promise.all([
    common.real.list(),
    common.real.list('lfs'),
    usesTables(round),
  ]);
  const real = (name: string) => join(common.real.root, name);
  const shown = new Map<string, string>();
  const alternates = [real(REAL_OBJECTS)];
  if (top.folders.includes('objects')) shown.set(REAL_OBJECTS, real('objects'));
  else alternates[0] = await realpath(real('objects'));
  // A clone or a copy that a command makes names that place, and must work outside too.
  if (shown.has(REAL_OBJECTS) && !top.files.includes(REAL_OBJECTS))
    await symlink('objects', real(REAL_OBJECTS)).catch(() => undefined);
  const folders = [...FOLDERS];
  if (lfs.folders.includes('objects')) {
    shown.set(`${REAL_LARGE_FILES}/lfs/objects`, real('lfs/objects'));
    folders.push(`${REAL_LARGE_FILES}/objects`);
    alternates.push(real(`${REAL_LARGE_FILES}/objects`));
  }
  // A worktree that a command added would be known to the stand-in alone.
  const showsOthers = top.folders.includes('worktrees') && !hasTables;
  const noOthers = join(round.scratch, 'worktrees');
  shown.set('worktrees', showsOthers ? real('worktrees') : noOthers);
  const ownPlace = isWorktree(round) ? join(noOthers, basename(own.real.root)) : noOthers;
  if (!showsOthers) await mkdir(ownPlace, { recursive: true });
  const isShown = (name: string, isOwn: boolean) =>
    !OWN_FOLDERS.test(name) && !(name === 'modules' && isOwn && hasSubmodules);
  for (const name of top.folders)
    if (isShown(name, !isWorktree(round))) shown.set(name, real(name));

  await Promise.all([...folders, ...shown.keys()].map((name) => common.inside.makeFolder(name)));
  await common.inside.put(ALTERNATES, alternates.map((path) => `${path}\n`).join(''));
  await common.inside.put(`refs/heads/${PLACE_HOLDER}`, '');
  // It would lead git away from the stand-in.
  if (await common.inside.hasFile('commondir')) await common.inside.unlink('commondir');
  const mounts = [...shown].map(([name, from]) => ({ path: real(name), from, writable: false }));
  const inPlace = mounts.filter(({ path, from }) => path === from);
  mounts.push(...(await masksIn(round, inPlace)));
  if (!isWorktree(round)) return mounts;

  // For `git -C MAIN_CHECKOUT status`, and so that git knows which branch is taken there.
  await common.inside.put('HEAD', `${await mainHead(round, hasTables)}\n`);
  if (top.files.includes('index')) {
    if (!(await common.inside.hasFile('index'))) await common.inside.put('index', '');
    mounts.push({ path: real('index'), from: real('index'), writable: false });
  }
  const ownTop = await own.real.list();
  for (const name of ['commondir', 'gitdir', 'git-crypt']) {
    if (!ownTop.files.includes(name)) continue;
    const [theirs, ours] = await Promise.all([own.real.digest(name), own.inside.digest(name)]);
    if (theirs !== ours) await own.inside.replace(name, await own.real.read(name), ours);
  }
  for (const name of ownTop.folders.filter((each) => isShown(each, true))) {
    await own.inside.makeFolder(name);
    const path = join(own.real.root, name);
    const mount = { path, from: path, writable: false };
    mounts.push(mount, ...(await masksIn(round, [mount])));
  }
  return mounts;
}

function mainHead({ git, common, sightings }: Round, hasTables: boolean): Promise<string> {
  const { root } = common.real;
  return sightings.of('main HEAD', [join(root, hasTables ? 'reftable' : 'HEAD')], async () => {
    if (!hasTables) return (await readFile(join(root, 'HEAD'), 'utf8')).trim();
    const main = git.with({ GIT_DIR: root });
    const branch = await main.ask(['symbolic-ref', '--quiet', 'HEAD']);
    return branch ? `ref: ${branch}` : idOf(main, 'HEAD');
  });
}

/**
 * Other checkouts and their submodules are shown as they are, apart from the tokens in their
 * settings. Returns what is to be mounted within `shown`, which are folders of the real repository.
 */
async function masksIn({ common: { real }, own, scratch }: Round, shown: Mount[]) {
  const settingsIn = async ({ path }: Mount) => {
    const within = relative(real.root, path);
    if (basename(path) === 'modules') return ofSubmodules(real, within);
    const checkouts = within === 'worktrees' ? (await real.list(within)).folders : [];
    const others = checkouts
      .map((id) => join(within, id))
      .filter((each) => join(real.root, each) !== own.real.root);
    const inner = await Promise.all(others.map((each) => ofSubmodules(real, `${each}/modules`)));
    return [...others.map((each) => `${each}/config.worktree`), ...inner.flat()];
  };
  const mask = async (path: string): Promise<Mount[]> => {
    const text = await real.parsed(path, withoutSecrets);
    if (text === undefined) return [];
    const from = join(scratch, `masked-${shortHash(text)}`);
    await writeFile(from, text, { flag: 'wx' }).catch(ignoreExisting);
    return [{ path: join(real.root, path), from, writable: false }];
  };
  const paths = (await Promise.all(shown.map(settingsIn))).flat();
  return (await Promise.all(paths.map(mask))).flat();
}

async function ofSubmodules(folder: Folder, within: string): Promise<string[]> {
  const names = await submodulesIn(folder, within);
  const inner = await Promise.all(names.map((name) => ofSubmodules(folder, `${name}/modules`)));
  return [...names.map((name) => `${name}/config`), ...inner.flat()];
}

/** `undefined` if it holds none. */
function withoutSecrets(content: Content | undefined): string | undefined {
  const text = content?.bytes.toString() ?? '';
  const spans = secretsIn('git', text);
  return spans.length > 0 ? replaceSpans(text, spans, () => '') : undefined;
}
