import { isAscii } from 'node:buffer';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Dispose } from '../../core/emitter';
import { CoppiceError, messageOf, wordsOf } from '../../core/text/phrase';
import type { Hunk } from '../../core/views';
import { followSnapshots } from '../../engine/api/snapshots';
import { firstVersions, opaqueChanges, sinceChanges } from '../../engine/checkpoints/comparison';
import { isFolder, withoutImplied } from '../../engine/checkpoints/folders';
import { fileAt } from '../../engine/checkpoints/names';
import type { FileChange, FileVersion } from '../../engine/checkpoints/records';
import { kindOf } from '../../engine/checkpoints/snapshot-notes';
import { FileHistory } from '../../engine/log/file-history';
import type { Session } from '../../engine/session/session';
import { encodingsIn } from '../../platform/files/declared-encodings';
import { decodeText, isPlainUtf8 } from '../../platform/files/encoding';
import { liesBehindLink } from '../../platform/files/entries';
import {
  contentOf,
  hunksOf,
  listChanges,
  type ChangedFile,
  type Changes,
} from '../../platform/git/changes';
import { uncommitted, type Comparison } from '../../platform/git/comparison';
import { withoutHunk } from '../../platform/git/hunks';
import { byPath } from '../../platform/git/paths';
import { currentBranch } from '../../platform/git/repository';
import { sinceBase, sinceReview } from '../review';
import { whileRestoring, writeRestore } from '../undo';
import type { ChangesState, DiffScope, ImageSide } from './contract';
import { imagesOf } from './images';

const MOST_NAMED_OUTSIDE = 10;

export class SessionDiffs {
  readonly #bySession = new WeakMap<Session, Partial<Record<DiffScope, SessionDiff>>>();

  of(session: Session, scope: DiffScope): SessionDiff {
    const known = this.#bySession.get(session) ?? {};
    this.#bySession.set(session, known);
    return (known[scope] ??= new SessionDiff(session, scope));
  }
}

/** What the Changes pane shows of one session in one scope, and taking parts of it back. */
class SessionDiff {
  #files: ChangedFile[] = [];
  /** What `#files` came from. */
  #listed: Comparison | undefined;

  constructor(
    private readonly host: Session,
    private readonly scope: DiffScope,
  ) {}

  subscribe(listener: (changes: ChangesState) => void): Dispose {
    const { workspace, journal } = this.host;
    const read = () =>
      this.#read().catch((error: unknown): ChangesState => ({
        state: 'failed',
        problem: wordsOf(error),
      }));
    // Nothing keeps the listing current after that.
    const forget = () => void (this.#listed = undefined);
    const watch = (refresh: () => void) => {
      refresh();
      return [workspace.changes.on(refresh), journal.reloaded.on(refresh), forget];
    };
    return followSnapshots({ read, watch }, listener);
  }

  async file(path: string): Promise<ChangedFile> {
    return (await this.#listing(path)).file;
  }

  async deleted(): Promise<ChangedFile[]> {
    const files = this.#listed ? this.#files : (await this.#list(await this.#comparison())).files;
    return files.filter(({ status }) => status === 'deleted');
  }

  async hunks(path: string): Promise<Hunk[]> {
    const { comparison, file } = await this.#listing(path);
    return this.#hunksOf(comparison, file);
  }

  async lines(path: string): Promise<string[]> {
    const { comparison, file } = await this.#listing(path);
    if (file.opaque || file.status === 'deleted') return [];
    const onDisk = join(comparison.cwd, path);
    const declared = await encodingsIn(this.host.workspace)(onDisk);
    const { text = '' } = (await decodeText(await contentOf(onDisk), { declared })) ?? {};
    return text === '' ? [] : text.replace(/\n$/, '').split('\n');
  }

  async images(path: string): Promise<Record<'before' | 'after', ImageSide>> {
    const { comparison, file } = await this.#listing(path);
    return imagesOf(comparison, file);
  }

  /** Takes back one hunk, or without one the whole file, if it is still the version that was shown. */
  async revert(path: string, version: string, hunkIndex: number | undefined): Promise<void> {
    const { journal } = this.host;
    await journal.hold();
    try {
      await whileRestoring(this.host, async () => {
        // Kept first: if the version still matches afterwards, this is what was shown.
        const current = await this.#keep(path);
        const comparison = await this.#comparison();
        const file = await this.#find(comparison, path);
        if (file.version !== version)
          throw CoppiceError.failed`${path} has changed since. Look at it again.`;
        const whole = hunkIndex === undefined || !file.base || !current || current.kind === 'link';
        const changes = whole
          ? await this.#wholeFile(comparison, file, current)
          : [await this.#oneHunk(comparison, file, current, hunkIndex)];
        await writeRestore(this.host, { action: 'revert', changes });
      });
    } finally {
      await journal.letGo();
    }
  }

  async #wholeFile(
    comparison: Comparison,
    file: ChangedFile,
    current: FileVersion | null,
  ): Promise<FileChange[]> {
    const { path, renamedFrom, base } = file;
    if (file.opaque === 'repository')
      throw CoppiceError.failed`${path} is a repository. Use git inside it.`;
    // Such a file is listed without a base, which only its checkpoint knows.
    const first = file.opaque && !base ? firstVersions(this.#recorded()).get(path) : undefined;
    if (first && current && file.opaque === 'permissions')
      return [{ path, before: current, after: { ...current, kind: first.kind, mode: first.mode } }];
    if (first) return [{ path, before: current, after: first }];
    if (isFolder(file) && (await readdir(fileAt(comparison.cwd, path))).length > 0)
      throw CoppiceError.failed`${path} is not empty.`;
    const content = base && (await comparison.checkedOut(base.blob, renamedFrom ?? path));
    const after = content
      ? { blob: await this.host.checkpoints.store.put(content), kind: kindOf(base.mode) }
      : null;
    if (!renamedFrom) return [{ path, before: current, after }];
    return [
      { path, before: current, after: null },
      { path: renamedFrom, before: await this.#keep(renamedFrom), after },
    ];
  }

  async #oneHunk(comparison: Comparison, file: ChangedFile, current: FileVersion, index: number) {
    const hunk = (await this.#hunksOf(comparison, file))[index];
    if (!hunk || !file.base) throw CoppiceError.notFound`${file.path} has no such hunk.`;
    const path = join(comparison.cwd, file.path);
    const [now, stored] = await Promise.all([contentOf(path), comparison.blob(file.base.blob)]);
    // The repository may hold line feeds and UTF-8, where the file on disk has CRLF or another encoding.
    const isRecoded =
      isPlainUtf8(stored) && !isPlainUtf8(now) && (now.includes(0) || !isAscii(stored));
    const base =
      isRecoded || now.includes('\r\n')
        ? await comparison.checkedOut(file.base.blob, file.path)
        : stored;
    const declared = await encodingsIn(this.host.workspace)(path);
    const blob = await this.host.checkpoints.store.put(
      await withoutHunk(base, now, hunk, declared),
    );
    return { path: file.path, before: current, after: { ...current, blob } };
  }

  #hunksOf(comparison: Comparison, file: ChangedFile): Promise<Hunk[]> {
    return hunksOf(comparison, file, encodingsIn(this.host.workspace));
  }

  async #keep(path: string): Promise<FileVersion | null> {
    const { store, singleFiles } = this.host.checkpoints;
    const kept = (await liesBehindLink(store.cwd, path)) ? 'other' : await singleFiles.keep(path);
    if (typeof kept !== 'string') return kept;
    throw CoppiceError.failed`Reverting ${path} could not be undone: it is a folder, lies behind a link, is secret or is too large to copy.`;
  }

  async #listing(path: string): Promise<{ comparison: Comparison; file: ChangedFile }> {
    const file = this.#files.find((each) => each.path === path);
    if (file && this.#listed) return { comparison: this.#listed, file };
    const comparison = await this.#comparison();
    return { comparison, file: await this.#find(comparison, path) };
  }

  async #find(comparison: Comparison, path: string): Promise<ChangedFile> {
    const file = (await this.#list(comparison)).files.find((each) => each.path === path);
    if (!file) throw CoppiceError.notFound`${path} has no changes.`;
    return file;
  }

  async #comparison(): Promise<Comparison> {
    const { workspace, checkpoints } = this.host;
    if (this.scope === 'base') return sinceBase(workspace);
    if (this.scope === 'review') return sinceReview(workspace);
    if (this.scope === 'uncommitted') return uncommitted(workspace.git);
    return sinceChanges(checkpoints.store, this.#recorded());
  }

  /** What the checkpoints of this scope hold. Other scopes go by git. */
  #recorded(): FileChange[] {
    if (this.scope !== 'turn' && this.scope !== 'session') return [];
    const turns = new FileHistory(this.host.journal.log.tree.all).turns
      .map((turn) => turn.checkpoints.flatMap(({ changes }) => changes))
      .filter((changes) => changes.length > 0);
    return (this.scope === 'turn' ? turns.slice(-1) : turns).flat();
  }

  async #list(comparison: Comparison): Promise<Changes> {
    const recorded = this.#recorded();
    const [{ files, omitted }, opaque] = await Promise.all([
      listChanges(comparison, this.#files),
      opaqueChanges(this.host.checkpoints.store, recorded),
    ]);
    const doubted = new Set(recorded.flatMap(({ path, doubtful }) => (doubtful ? path : [])));
    const marked = [...files, ...opaque].map((file): ChangedFile => {
      const doubtful = doubted.has(file.path) || undefined;
      return file.doubtful === doubtful ? file : { ...file, doubtful };
    });
    const shown = withoutImplied(marked, ({ status }) => status !== 'modified');
    return { files: shown.sort(byPath), omitted };
  }

  async #read(): Promise<ChangesState> {
    const { git, changes: tracker } = this.host.workspace;
    const { isRepository, live } = await tracker.watch();
    if (!isRepository && this.scope === 'uncommitted') {
      // git may also be missing, or refuse a repository that another user owns.
      const problem = await git.run(['rev-parse']).then(() => undefined, messageOf);
      const plainFolder = problem === undefined || problem.includes('not a git repository');
      return plainFolder ? { state: 'no_repository' } : { state: 'failed', problem };
    }
    const comparison = await this.#comparison();
    const [changes, branch = null, paths = []] = await Promise.all([
      this.#list(comparison),
      currentBranch(git),
      comparison.outside?.(),
    ]);
    [this.#files, this.#listed] = [changes.files, comparison];
    const outside = { paths: paths.slice(0, MOST_NAMED_OUTSIDE), count: paths.length };
    return { state: 'ready', ...changes, branch, outside, live };
  }
}
