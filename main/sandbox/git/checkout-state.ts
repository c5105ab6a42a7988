// HEAD, the index and whatever operation is under way go both ways between a stand-in and the
// real checkout. Only files that git reads as data are among them.
import { dirname } from 'node:path';
import { inBatches } from '../../files/batches';
import { contentOf, digestOf, type Content, type Folder } from './folder';
import { mergeIndexes, rememberIndex } from './index-merge';
import { changeRealRefs, isComplete, realRefs, usesTables } from './real-refs';
import { isRefName, isSymbolic, OF_ONE_CHECKOUT } from './ref-rules';
import type { Round } from './round';
import { isSharedPlace } from './shared-files';

const AT_THE_TOP =
  /^(?:HEAD|[A-Z_]+_HEAD|(?:MERGE|BISECT|NOTES)_[A-Z_]+|[A-Z]+_(?:EDIT)?MSG|AUTO_MERGE|index|sharedindex\.[\da-f]+)$/;
const OPERATIONS = ['rebase-merge', 'rebase-apply', 'sequencer'];
const OWN_REFS = ['bisect', 'worktree', 'rewritten'];
/** A repository with tables keeps these there. */
const ROOT_REF =
  /^(?!FETCH_HEAD|MERGE_HEAD)(?:[A-Z_]*HEAD|AUTO_MERGE|BISECT_EXPECTED_REV|MERGE_AUTOSTASH|NOTES_MERGE_(?:PARTIAL|REF))$/;
const LOG = 'logs/HEAD';

/** The stand-in's side, taken before its objects are, so that it names none that is left behind. */
export async function readState({ own, base }: Round) {
  const digests = await digestsIn(own.inside);
  const changed = [...digests].filter(([path, digest]) => digest !== base.files[path]);
  const contents = new Map<string, Content>();
  await inBatches(changed, async ([path]) => {
    const content = await own.inside.read(path);
    const digest = digestOf(content);
    void (content && digest ? digests.set(path, digest) : digests.delete(path));
    if (content) contents.set(path, content);
  });
  const head = await own.inside.parsed('HEAD', textOf);
  return { digests, contents, branch: branchIn(head) };
}

/** The real side. `before` must be read before the refs move, which adds to HEAD's log. */
export async function realState(round: Round) {
  const { real } = round.own;
  const digests = await digestsIn(real);
  const inTables = new Map<string, string>();
  const hasTables = await usesTables(round);
  const isInTables = (path: string) =>
    hasTables && (ROOT_REF.test(path) || OF_ONE_CHECKOUT.test(path));
  for (const [ref, value] of hasTables ? await realRefs(round) : []) {
    if (!isInTables(ref)) continue;
    inTables.set(ref, value);
    digests.set(ref, digestOf(contentOf(`${value}\n`)) ?? '');
  }
  const head = inTables.get('HEAD') ?? (await real.parsed('HEAD', textOf));
  return {
    digests,
    hasTables,
    branch: branchIn(head),
    async read(path: string) {
      const value = inTables.get(path);
      return value ? contentOf(`${value}\n`) : real.read(path);
    },
    async replace(path: string, content: Content | undefined) {
      if (!isInTables(path)) return real.replace(path, content, digests.get(path));
      const change = { ref: path, from: inTables.get(path), to: content && textOf(content) };
      if (change.to !== undefined && !isRefValue(change.to)) return true;
      return changeRealRefs(round.git, [change], 'sandbox').then(
        () => true,
        () => false,
      );
    },
  };
}

type Inside = Awaited<ReturnType<typeof readState>>;
type Real = Awaited<ReturnType<typeof realState>>;

export async function exchangeState(round: Round, inside: Inside, real: Real): Promise<void> {
  const { own, base } = round;
  const paths = new Set([
    ...inside.digests.keys(),
    ...real.digests.keys(),
    ...Object.keys(base.files),
  ]);
  paths.delete(LOG);
  for (const path of paths) if (isSharedPlace(path)) paths.delete(path);
  const emptied: [Folder, string][] = [];
  const exchange = async (path: string) => {
    const [before, ours, theirs] = [
      base.files[path],
      inside.digests.get(path),
      real.digests.get(path),
    ];
    const agree = async (content: Content | undefined, digest = digestOf(content)) => {
      void (digest ? (base.files[path] = digest) : delete base.files[path]);
      if (path === 'index' && content) await rememberIndex(round, content);
    };
    const content = inside.contents.get(path);
    if (ours === theirs) return agree(content, ours);
    const isFit = ours === before || (await isFitToGo(round, path, content));
    if (ours !== before && (!isFit || theirs !== before) && !round.isFinal && path !== 'index')
      return round.sightings.doubt();
    if (ours !== before && isFit && theirs === before) {
      if (!(await real.replace(path, content))) return round.defer(path);
      if (!content) emptied.push([own.real, path]);
      return agree(content);
    }
    let result = await real.read(path);
    if (path === 'index' && ours !== before && content && result && isFit) {
      result = await mergeIndexes(round, content, result);
      if (digestOf(result) !== theirs && !(await real.replace(path, result)))
        return round.defer(path);
    }
    if (digestOf(result) !== ours && !(await own.inside.replace(path, result, ours)))
      return round.defer(path);
    if (!result) emptied.push([own.inside, path]);
    return agree(result);
  };
  // A split index names a shared one, which must be there first.
  const all = [...paths];
  await inBatches(
    all.filter((path) => path.startsWith('sharedindex')),
    exchange,
  );
  await inBatches(
    all.filter((path) => !path.startsWith('sharedindex')),
    exchange,
    real.hasTables ? 1 : undefined,
  );
  for (const [folder, path] of emptied)
    await folder.prune(dirname(path), path.startsWith('refs/') ? 1 : 0);
}

/**
 * HEAD's log only grows. `moveRefs` adds a line of its own to the real one, which would make
 * `HEAD@{1}` mean another commit, and is dropped.
 */
export async function withHeadLog<Result>(
  round: Round,
  inside: Inside,
  real: Real,
  moveRefs: () => Promise<Result>,
): Promise<Result> {
  const { own, base } = round;
  const [ours, content] = [inside.digests.get(LOG), inside.contents.get(LOG)];
  if (real.hasTables || (ours === real.digests.get(LOG) && ours === base.files[LOG])) {
    if (ours) base.files[LOG] = ours;
    return moveRefs();
  }
  const before = await own.real.read(LOG);
  const result = await moveRefs();
  const known = linesOf(before);
  const seen = new Set(known);
  // What the user's `git gc` has expired meanwhile does not come back.
  const lines = content?.isLink ? [] : linesOf(content);
  const added = lines.slice(lines.findLastIndex((line) => seen.has(line)) + 1);
  // The user's `git gc` would fail on a commit that is named there and is not whole.
  const ids = added.flatMap((line) => line.split(' ', 2)).filter((id) => !/^0+$/.test(id));
  const fresh = ids.every(isId) && (await isComplete(round, ids)) ? added : [];
  const merged = { bytes: Buffer.from([...known, ...fresh].join(''), 'latin1') };
  if (
    fresh.length > 0 &&
    !(await own.real.replace(LOG, merged, digestOf(await own.real.read(LOG))))
  )
    round.defer(LOG);
  else if (digestOf(merged) === ours || (!ours && !before)) base.files[LOG] = ours ?? '';
  // git appends without a lock, so a line could be lost while a command runs.
  else if (!round.isFinal) round.sightings.doubt();
  else if (await own.inside.replace(LOG, merged, ours)) base.files[LOG] = digestOf(merged) ?? '';
  if (!base.files[LOG]) delete base.files[LOG];
  return result;
}

async function digestsIn(folder: Folder): Promise<Map<string, string>> {
  const top = await folder.list();
  const within = async (name: string) =>
    top.folders.includes(name) ? folder.list(name) : { files: [], folders: [] };
  const [refs, logs, info] = await Promise.all([within('refs'), within('logs'), within('info')]);
  const folders = [
    ...top.folders.filter((name) => OPERATIONS.includes(name)),
    ...refs.folders.filter((name) => OWN_REFS.includes(name)).map((name) => `refs/${name}`),
  ];
  const paths = [
    ...top.files.filter((name) => AT_THE_TOP.test(name)),
    ...logs.files.filter((name) => name === 'HEAD').map(() => LOG),
    ...info.files.filter((name) => name === 'sparse-checkout').map((name) => `info/${name}`),
    ...(await Promise.all(folders.map((name) => folder.walk(name)))).flat(),
  ];
  const digests = await inBatches(
    paths,
    async (path) => [path, await folder.digest(path)] as const,
  );
  return new Map(digests.flatMap(([path, digest]) => (digest ? [[path, digest]] : [])));
}

/** The real checkout keeps a HEAD and an index that git can read, and gets no link. */
async function isFitToGo(round: Round, path: string, content: Content | undefined) {
  if (content?.isLink) return false;
  const text = path === 'HEAD' ? textOf(content) : undefined;
  if (text !== undefined)
    return isRefValue(text) && (isSymbolic(text) || isComplete(round, [text]));
  return path !== 'index' || content?.bytes.toString('latin1', 0, 4) === 'DIRC';
}

function isRefValue(text: string): boolean {
  return isId(text) || (isSymbolic(text) && isRefName(text.slice('ref: '.length)));
}

function isId(text: string): boolean {
  return /^(?:[\da-f]{64}|[\da-f]{40})$/.test(text);
}

function branchIn(head: string): string | undefined {
  return /^ref: (refs\/heads\/.+)/.exec(head)?.[1];
}

function textOf(content: Content | undefined): string {
  return content?.bytes.toString().trim() ?? '';
}

function linesOf(content: Content | undefined): string[] {
  return content?.bytes.toString('latin1').match(/[^\n]*\n/g) ?? [];
}
