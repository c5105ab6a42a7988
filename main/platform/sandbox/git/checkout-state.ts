// HEAD, the index and whatever operation is under way go both ways between a stand-in and the
// real checkout. Nothing that git would run goes out with them.
import { dirname } from 'node:path';
import { inBatches, succeeds } from '../../files/entries';
import { contentOf, digestOf, type Content, type Folder } from './folder';
import { exchangeIndex, INDEX } from './index-file';
import { branchInRebase, changeRealRefs, isComplete, realRefs, usesTables } from './real-refs';
import { isRefName, isSymbolic, OF_ONE_CHECKOUT, type Rights } from './ref-rules';
import { note, type Round } from './round';
import { defused } from './stopped-rebase';

export const AT_THE_TOP =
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
    if (!content || !digest) return void digests.delete(path);
    digests.set(path, digest);
    contents.set(path, content);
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
    branch: branchIn(head) ?? (await branchInRebase(real.root)),
    async read(path: string) {
      const value = inTables.get(path);
      return value ? contentOf(`${value}\n`) : real.read(path);
    },
    async replace(path: string, content: Content | undefined) {
      if (!isInTables(path)) return real.replace(path, content, digests.get(path));
      const change = { ref: path, from: inTables.get(path), to: content && textOf(content) };
      if (change.to !== undefined && !isRefValue(change.to)) return true;
      return succeeds(changeRealRefs(round.git, [change], 'sandbox'));
    },
  };
}

type Inside = Awaited<ReturnType<typeof readState>>;
type Real = Awaited<ReturnType<typeof realState>>;

export async function exchangeState(
  round: Round,
  inside: Inside,
  real: Real,
  rights: () => Promise<Rights>,
): Promise<void> {
  const { own, base } = round;
  const paths = new Set([
    ...inside.digests.keys(),
    ...real.digests.keys(),
    ...Object.keys(base.files),
  ]);
  const emptied: [Folder, string][] = [];
  const exchange = async (path: string) => {
    const before = base.files[path];
    const [ours, theirs] = [inside.digests.get(path), real.digests.get(path)];
    const content = inside.contents.get(path);
    if (ours === theirs) return note(base.files, path, ours);
    if (ours !== before && theirs === before && (await isFitToGo(round, path, content))) {
      const users = () => real.read(path);
      const inert = content && (await defused(round, path, content, { users, rights }));
      if (inert && !round.isFinal) return round.sightings.doubt();
      if (!(await real.replace(path, inert?.content ?? content))) return round.defer(path);
      if (inert) round.tell(inert.why);
      if (!content) emptied.push([own.real, path]);
      return note(base.files, path, ours);
    }
    if (ours !== before && !round.isFinal) return round.sightings.doubt();
    const result = await real.read(path);
    if (!(await own.inside.replace(path, result, ours))) return;
    if (!result) emptied.push([own.inside, path]);
    note(base.files, path, digestOf(result));
  };
  // Tables take one writer at a time.
  const others = [...paths].filter((path) => path !== LOG && path !== INDEX);
  await inBatches(others, exchange, real.hasTables ? 1 : undefined);
  // Last, since a split index names a shared one.
  await exchangeIndex(round, inside.digests.get(INDEX), inside.contents.get(INDEX));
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
    note(base.files, LOG, ours);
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
  const goOut = async () => own.real.replace(LOG, merged, digestOf(await own.real.read(LOG)));
  const digest = merged.bytes.length > 0 ? digestOf(merged) : ours;
  if (fresh.length > 0 && !(await goOut())) round.defer(LOG);
  else if (digest === ours) note(base.files, LOG, ours);
  // git appends without a lock, so a line could be lost while a command runs.
  else if (!round.isFinal) round.sightings.doubt();
  else if (await own.inside.replace(LOG, merged, ours)) note(base.files, LOG, digest);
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

/** The real checkout keeps a HEAD that leads somewhere, and gets no link. */
async function isFitToGo(round: Round, path: string, content: Content | undefined) {
  if (content?.isLink) return false;
  if (path.endsWith('/strategy')) return /^[a-z]*$/.test(textOf(content));
  if (path !== 'HEAD') return true;
  const text = textOf(content);
  return isId(text) ? isComplete(round, [text]) : isRefValue(text);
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
