// The files that all checkouts share, apart from objects, refs and settings.
import { filterInBatches, inBatches } from '../../files/entries';
import { secretsIn } from '../../secrets/formats';
import { AT_THE_TOP } from './checkout-state';
import { contentOf, digestOf, type Content, type Folder } from './folder';
import { listed, note, type Round } from './round';

const INFO = ['info/exclude', 'info/attributes', 'info/grafts'];
const GITS_OWN =
  /^(?:config|config\.worktree|packed-refs|shallow|commondir|gitdir|objects|refs|description|gc\..*|index\..*|coppice-.*)$/;
const LARGEST_KEPT_BYTES = 1_000_000;
const MOST_KEPT = 100;
const RESOLUTION = /^rr-cache\/[\da-f]{40,64}\/(?:pre|post)image(?:\.\d+)?$/;

/**
 * Hooks, `info` and other programs' files at the top only go in. What a command writes there is
 * kept for this checkout's sandbox. `defaults` are used where there is no such file.
 */
export async function bringHooksIn(round: Round, defaults: Map<string, Content>): Promise<void> {
  const { common, base } = round;
  const pathsIn = async (folder: Folder) => {
    const [top, info] = await Promise.all([folder.list(), folder.list('info')]);
    const hooks = top.folders.includes('hooks') ? await folder.walk('hooks') : [];
    return [
      ...hooks.filter((path) => !path.endsWith('.sample')),
      ...top.files.filter((name) => !GITS_OWN.test(name) && !AT_THE_TOP.test(name)),
      ...info.files.map((name) => `info/${name}`).filter((path) => INFO.includes(path)),
    ];
  };
  const [all, inside] = await Promise.all([pathsIn(common.real), pathsIn(common.inside)]);
  const isLoose = (path: string) => !path.includes('/') && path !== 'hooks';
  const isSecret = async (path: string) => isLoose(path) && common.real.parsed(path, holdsSecret);
  const real = await filterInBatches(all, async (path) => !(await isSecret(path)));
  const installed: string[] = [];
  const paths = new Set([
    ...real,
    ...inside,
    ...defaults.keys(),
    ...Object.keys(round.notes.files),
  ]);
  for (const path of paths) {
    const over = (real.includes(path) && (await common.real.digest(path))) || '';
    let ours = inside.includes(path) ? await common.inside.digest(path) : undefined;
    if (ours !== base.shared[path] && path !== 'hooks') {
      const content = await common.inside.read(path);
      ours = digestOf(content);
      const isOurs = ours !== undefined && ours === digestOf(defaults.get(path));
      if (!isOurs && (await keep(round, path, content, over))) installed.push(path);
    }
    const kept = round.notes.files[path];
    const own =
      kept?.over === over ? { ...kept, bytes: Buffer.from(kept.base64, 'base64') } : undefined;
    const made = own ?? (over ? undefined : defaults.get(path));
    const wanted = digestOf(made) ?? (over || undefined);
    // A file that is too large to keep still serves until Coppice closes.
    if (!wanted && isLoose(path) && ours !== base.shared[path]) continue;
    const isThere =
      ours === wanted ||
      (await common.inside.replace(path, made ?? (await common.real.read(path)), ours));
    if (isThere) note(base.shared, path, wanted);
  }
  if (installed.length > 0 && !base.isNew)
    round.tell(
      `What you wrote to ${listed(installed)} in the git folder holds for this workspace's ` +
        "sandboxed commands only. If the user's own git needs it, do that outside the sandbox.",
    );
}

function holdsSecret(content: Content | undefined): boolean {
  return secretsIn('git', content?.bytes.toString() ?? '').length > 0;
}

/** Returns whether it is worth telling: Git LFS installs its hooks by itself. */
async function keep(round: Round, path: string, content: Content | undefined, over: string) {
  const isKept =
    content &&
    !content.isLink &&
    digestOf(content) !== over &&
    content.bytes.length <= LARGEST_KEPT_BYTES &&
    (path in round.notes.files || Object.keys(round.notes.files).length < MOST_KEPT);
  if (!isKept && !(path in round.notes.files)) return false;
  await round.changeNotes(({ files }) => {
    if (isKept)
      files[path] = { base64: content.bytes.toString('base64'), mode: content.mode ?? 0, over };
    else delete files[path];
  });
  return isKept && !content.bytes.includes('git lfs ');
}

/** What `git rerere` has recorded is added to the side that lacks it. */
export async function exchangeResolutions({ common }: Round): Promise<void> {
  const sideOf = async (folder: Folder) => {
    // A resolution is recorded along with a commit, which sets off a round anyway.
    const { folders } = await folder.list('rr-cache');
    const all = folders.length > 0 ? await folder.unwatched().walk('rr-cache') : [];
    return { folder, paths: new Set(all.filter((path) => RESOLUTION.test(path))) };
  };
  const [real, inside] = await Promise.all([sideOf(common.real), sideOf(common.inside)]);
  const copy = (from: typeof real, to: typeof real) => {
    const lacking = [...from.paths].filter((path) => !to.paths.has(path));
    return inBatches(lacking, async (path) => {
      const content = await from.folder.read(path);
      if (content && !content.isLink) await to.folder.replace(path, content, undefined);
    });
  };
  await copy(real, inside);
  await copy(inside, real);
}

export async function readShallow(folder: Folder) {
  const isThere = await folder.hasFile('shallow');
  return isThere ? folder.parsed('shallow', parseShallow) : parseShallow(undefined);
}

/**
 * A commit is listed as the end of the history exactly if the real repository lacks a parent of it.
 * So `git fetch --depth` cuts off nothing that is there, which `git gc` would then delete.
 */
export async function exchangeShallow(round: Round, inside: ReturnType<typeof parseShallow>) {
  const { git, common, base } = round;
  const real = await readShallow(common.real);
  const ends = new Set(real.ids);
  const isChanged = inside.digest !== base.shallow;
  const differing = [...inside.ids, ...real.ids].filter(
    (id) => inside.ids.has(id) !== real.ids.has(id),
  );
  for (const id of isChanged ? differing : []) {
    const commit = await git.ask(['cat-file', 'commit', id]);
    if (commit === undefined) continue;
    const parents = commit.split('\n\n')[0]?.match(/(?<=^parent )\w+$/gm) ?? [];
    const found = await Promise.all(parents.map((each) => git.ask(['cat-file', '-e', each])));
    if (found.includes(undefined)) ends.add(id);
    else ends.delete(id);
  }
  const content = ends.size > 0 ? contentOf([...ends].map((id) => `${id}\n`).join('')) : undefined;
  const digest = digestOf(content);
  if (digest !== real.digest && !(await common.real.replace('shallow', content, real.digest)))
    return round.defer('shallow');
  if (
    digest !== inside.digest &&
    !(round.isFinal && (await common.inside.replace('shallow', content, inside.digest)))
  )
    return round.sightings.doubt();
  base.shallow = digest;
}

function parseShallow(content: Content | undefined) {
  const ids = new Set(content?.bytes.toString().match(/^[\da-f]{40,64}$/gm));
  return { ids, digest: digestOf(content) };
}
