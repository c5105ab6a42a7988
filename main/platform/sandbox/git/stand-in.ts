// A copy of a repository's small files, which commands get in place of the real git folder.
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { areAlike, parseObject } from '../../../core/json';
import { ignoreMissing, isThere } from '../../files/entries';
import type { Git } from '../../git/git';
import { inGitFolder } from '../../git/submodules';
import type { StandIn as Mount } from '../policy';
import { exchangeState, readState, realState, withHeadLog } from './checkout-state';
import { Folder } from './folder';
import { isIntact, putUpFrame } from './frame';
import { guardHook } from './guard-hook';
import { changeNotes, notesFileOf, readNotes, type GitFolders } from './notes';
import { NewObjects } from './objects';
import { realRefs } from './real-refs';
import { RefFiles } from './ref-files';
import { isSymbolic } from './ref-rules';
import { exchangeRefs, lastingRights, rightsOf, sharedRefs } from './refs';
import {
  AGREED,
  baseline,
  isWorktree,
  scratchOf,
  type Baseline,
  type Pair,
  type Round,
} from './round';
import { exchangeSettings } from './settings';
import { bringHooksIn, exchangeResolutions, exchangeShallow, readShallow } from './shared-files';
import { Sightings } from './sightings';
import { exchangeStash, readStash } from './stash';
import { adoptClones, submodulesIn } from './submodules';

/** A repository, and where its stand-in is. */
export interface Place extends GitFolders {
  inside: GitFolders;
  /** The full name of the branch of a worktree of Coppice's, whatever is checked out there. */
  pinned?: string;
  isSubmodule?: boolean;
}

/** What the stand-ins of a checkout and of its submodules have in common. */
export interface CheckoutSetup {
  git: Git;
  /** The top of the checkout. */
  root: string;
  /** Tells them from all others. */
  tag: string;
  scratch: string;
  notesFolder: string;
}

interface Occasion extends Pick<Round, 'isFinal' | 'isIdle' | 'copies'> {
  report: Report;
}

export interface Report {
  sentences: Set<string>;
  /** What a lock has kept from being done. */
  deferred: string[];
  hasCommitted?: boolean;
}

const WRECKED =
  "The command removed files of git's own. It had only a copy of them, so the repository is " +
  'unharmed and the copy has been restored; what the command did in git is not kept.';
const MOST_SUBMODULES = 32;

export class StandIn {
  readonly #sightings = new Sightings();
  readonly #git: Git;
  readonly #common: Pair;
  readonly #own: Pair;
  readonly #objects: NewObjects;
  readonly #scratch: string;
  #submodules = new Map<string, StandIn>();
  #mounts: Mount[] = [];
  #saved: string | undefined;
  #notesFile: string | undefined;
  #refs: RefFiles | undefined;
  /** The branch that was checked out when the command started. */
  #branch: string | undefined;
  /** The last round, which did not do all that one on a quieter occasion does. */
  #last: Omit<Occasion, 'report'> = { isFinal: false, isIdle: false, copies: [] };

  constructor(
    private readonly place: Place,
    private readonly setup: CheckoutSetup,
  ) {
    const { git, tag, scratch } = setup;
    const pair = (part: keyof GitFolders) => ({
      real: new Folder(place[part], this.#sightings, { tag, isStandIn: false }),
      inside: new Folder(place.inside[part], this.#sightings, { tag, isStandIn: true }),
    });
    this.#git = inGitFolder(git, place.gitFolder);
    this.#common = pair('commonFolder');
    this.#own = place.gitFolder === place.commonFolder ? this.#common : pair('gitFolder');
    this.#objects = new NewObjects(this.#common.inside, place.commonFolder, this.#git);
    this.#scratch = scratchOf(place.gitFolder, scratch);
  }

  /** What is shown within it. */
  get mounts(): Mount[] {
    return [...this.#mounts, ...[...this.#submodules.values()].flatMap(({ mounts }) => mounts)];
  }

  /** A change that matters shows in one of these. */
  get folders(): string[] {
    const inner = [...this.#submodules.values()].flatMap(({ folders }) => folders);
    return [...this.#sightings.folders, ...inner];
  }

  /** Brings out what commands have done, and brings in what has happened outside. */
  async agree(occasion: Occasion): Promise<void> {
    const { isFinal, isIdle, copies } = occasion;
    const doesMore = (isFinal && !this.#last.isFinal) || (isIdle && !this.#last.isIdle);
    if (doesMore || !areAlike(copies, this.#last.copies) || !(await this.#sightings.areCurrent())) {
      this.#last = occasion;
      this.#sightings.begin();
      await this.#goRound(occasion).catch((error: unknown) => {
        this.#sightings.doubt();
        throw error;
      });
    }
    // All must have ended before the next round can begin.
    const rounds = [...this.#submodules.values()].map((inner) => inner.agree(occasion));
    await Promise.allSettled(rounds);
    await Promise.all(rounds);
  }

  async #goRound(occasion: Occasion): Promise<void> {
    const { round, isFirst } = await this.#begin(occasion);
    const { common, own, isFinal, isIdle } = round;
    const inside = await readInside(round);
    await this.#objects.bringOut();
    if (isIdle) for (const pair of new Set([common, own])) await pair.inside.clearLocks();

    const hasLostRefs = this.#refs !== undefined && inside.refs.hasLostFilesSince(this.#refs);
    const isWhole = round.base.isNew ?? (!isFirst && !hasLostRefs && (await isIntact(round)));
    if (!isWhole && !isFinal) return this.#sightings.doubt();
    if (!isWhole && !isFirst) round.tell(WRECKED);
    if (!isWhole) await startAfresh(round, inside);
    this.#refs = inside.refs;

    const submodules = await submodulesIn(own.real);
    const hasSubmodules = submodules.length <= MOST_SUBMODULES;
    try {
      if (isFinal) this.#mounts = await putUpFrame(round, hasSubmodules);
      if (await this.#exchangeWork(round, inside)) occasion.report.hasCommitted = true;
      if (isFinal) await this.#exchangeTheRest(round);
      if (occasion.report.deferred.length === 0) delete round.base.isNew;
    } finally {
      await this.#save(round.base);
    }
    if (isIdle) await Promise.all([this.#objects.clear(), inside.refs.tidy()]);
    if (isFinal && hasSubmodules)
      submodules.push(...(await adoptClones(round, submodules, this.setup.scratch)));
    this.#takeSubmodules(hasSubmodules ? submodules : []);
  }

  /** Returns whether a branch has moved. */
  async #exchangeWork(round: Round, { state, refs, stash, shallow }: Inside): Promise<boolean> {
    await exchangeShallow(round, shallow);
    const real = await realState(round);
    const lock = await lockInTheWay(round, state, refs, real.branch);
    if (lock) {
      round.defer(lock);
      return false;
    }
    const own =
      this.place.pinned ?? (isWorktree(round) ? (this.#branch ?? real.branch) : state.branch);
    const moveRefs = () => exchangeRefs(round, refs, { own, current: real.branch });
    const hasMoved = await withHeadLog(round, state, real, moveRefs);
    await exchangeStash(round, stash, refs);
    await exchangeState(round, state, real, () => rightsOf(round, own));
    return hasMoved;
  }

  async #exchangeTheRest(round: Round): Promise<void> {
    const own = (this.#branch = this.place.pinned ?? (await realState(round)).branch);
    const within = this.place.isSubmodule ? this.setup.root : undefined;
    const rights = { refs: () => rightsOf(round, own), within };
    await exchangeSettings(round, round.common, 'config', rights);
    await exchangeSettings(round, round.own, 'config.worktree', rights);
    await exchangeResolutions(round);
    await bringHooksIn(round, await guardHook(round, lastingRights(round, own)));
  }

  async #begin({ isFinal, isIdle, copies, report }: Occasion) {
    const file = (this.#notesFile ??= await notesFileOf(this.place, this.setup.notesFolder));
    this.#saved ??= await readFile(join(this.#scratch, AGREED), 'utf8').catch(ignoreMissing);
    const { data } = baseline.safeParse(parseObject(this.#saved ?? ''));
    if (!data) await mkdir(this.#scratch, { recursive: true });
    if (!(await this.#own.real.hasFile('HEAD')))
      throw new Error(`${this.place.gitFolder} is no longer a repository.`);
    const round: Round = {
      ...{ git: this.#git, common: this.#common, own: this.#own, scratch: this.#scratch },
      sightings: this.#sightings,
      tips: new Set(),
      base: data ?? baseline.parse({}),
      notes: await this.#sightings.of('notes', [file], () => readNotes(file)),
      changeNotes: async (change) => void (round.notes = await changeNotes(file, change)),
      isFinal,
      isIdle,
      copies,
      defer: (what) => {
        report.deferred.push(what);
        this.#sightings.doubt();
      },
      tell: (sentence) => void report.sentences.add(sentence),
    };
    for (const id of (await realRefs(round)).values()) if (!isSymbolic(id)) round.tips.add(id);
    return { round, isFirst: !data };
  }

  async #save(base: Baseline): Promise<void> {
    const [text, file] = [JSON.stringify(base), join(this.#scratch, AGREED)];
    if (text === this.#saved) return;
    this.#saved = text;
    await writeFile(`${file}.new`, text);
    await rename(`${file}.new`, file);
  }

  #takeSubmodules(names: string[]): void {
    const standInOf = (name: string) => {
      const both = (folder: string) => ({
        gitFolder: join(folder, name),
        commonFolder: join(folder, name),
      });
      const place = { ...both(this.place.gitFolder), inside: both(this.place.inside.gitFolder) };
      return new StandIn({ ...place, isSubmodule: true }, this.setup);
    };
    this.#submodules = new Map(
      names.map((name) => [name, this.#submodules.get(name) ?? standInOf(name)]),
    );
  }
}

type Inside = Awaited<ReturnType<typeof readInside>>;

/** Before the objects are listed, so that it names none that a running command writes later. */
async function readInside(round: Round) {
  const state = await readState(round);
  const refs = await RefFiles.read(round.common.inside);
  const [stash, shallow] = await Promise.all([
    readStash(round, refs),
    readShallow(round.common.inside),
  ]);
  return { state, refs, stash, shallow };
}

/**
 * HEAD, its branch and the index go out together or not at all. With the branch moved and the index
 * left behind, the user's next commit would take the command's back.
 */
async function lockInTheWay(
  { own, base }: Round,
  state: Inside['state'],
  refs: RefFiles,
  branch = '',
) {
  const movesHead = state.contents.has('HEAD') || refs.values.get(branch) !== base.refs[branch];
  for (const name of movesHead ? ['index', 'HEAD'] : [])
    if (await isThere(join(own.real.root, `${name}.lock`))) return name;
  return undefined;
}

/** Whatever it holds counts as agreed on, so all that differs comes in and nothing goes out. */
async function startAfresh(round: Round, { state, refs, stash, shallow }: Inside): Promise<void> {
  round.base = {
    refs: Object.fromEntries(sharedRefs(refs.values)),
    files: Object.fromEntries(state.digests),
    shallow: shallow.digest,
    stash: stash.entries,
    settings: {},
    shared: {},
  };
  state.contents.clear();
  stash.isAbandoned = true;
  await round.common.inside.unlink('config');
  await round.own.inside.unlink('config.worktree');
}
