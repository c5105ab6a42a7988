import { ChangeSet, EditorState, Text, Transaction, type StateEffect } from '@codemirror/state';
import type { Backend } from '../backend/backend.svelte';
import type { FileContent, TextEdit } from '../backend/contract';
import { t } from '../locale';
import { messageOf } from '../ui/format';
import { editsBetween, merged } from './edits';
import type { FileTabs } from './tabs.svelte';
import { UnsavedStore, type Base, type Unsaved } from './unsaved';

type Listener = (transactions: readonly Transaction[]) => void;

/** One file in the editor: what is on disk, what the user has made of it, and where the two part. */
export class OpenFile {
  path: string;
  /** As it was last read. */
  content = $state.raw<FileContent>();
  /** Why it could not be read. */
  problem = $state('');
  /** Why the last save failed. */
  saveProblem = $state('');
  /** The editor's text, which unsaved edits keep when the file has become something else. */
  state = $state.raw<EditorState>();
  isUnsaved = $state(false);
  /** The file on disk is no longer the one that the unsaved edits were made to. */
  isOutdated = $state(false);
  /** The browser will not store the unsaved text. */
  isUnkept = $state(false);
  /** The places that the last merge has left to the user. */
  clashes = $state(0);
  showsPreview = $state(false);
  scroll: StateEffect<unknown> | undefined;
  #encoding: string | undefined;
  #base: Base | undefined;
  #baseText = Text.empty;
  #changes = ChangeSet.empty(0);
  /** What has been typed since the save that is under way began. */
  #sinceSave: ChangeSet | undefined;
  #store: UnsavedStore;
  #work: Promise<unknown>;
  readonly #listeners = new Set<Listener>();

  constructor(
    private readonly backend: Backend,
    private readonly tabs: Pick<FileTabs, 'key' | 'site'>,
    path: string,
  ) {
    this.path = $state(path);
    this.#store = new UnsavedStore(tabs.key, path);
    this.#work = this.#restore().catch(() => undefined);
  }

  /** Returns the way to stop. */
  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** All editors of the file have one state, and each change of it passes here. */
  apply(transactions: readonly Transaction[]): void {
    // An editor that is about to go may still speak of a text that has been given up.
    if (transactions[0]?.startState !== this.state) return;
    const edits = transactions.filter(({ docChanged }) => docChanged);
    for (const { changes } of edits) {
      this.#changes = this.#changes.compose(changes);
      this.#sinceSave = this.#sinceSave?.compose(changes);
    }
    this.#show(transactions);
    if (edits.length === 0) return;
    this.#noteEdits();
    if (this.isOutdated && !this.isUnsaved) void this.refresh();
  }

  /** Keeps it as the file is on disk, until the result is called. */
  follow(): () => void {
    const refresh = () => void this.refresh();
    return this.backend.subscribe('files/stamp', this.#where, refresh, refresh);
  }

  refresh(): Promise<void> {
    return this.#inTurn(() => this.#read());
  }

  readAs(encoding: string): Promise<void> {
    [this.#encoding, this.saveProblem] = [encoding, ''];
    return this.refresh();
  }

  /** Resolves to whether the text is now on disk. */
  save(): Promise<boolean> {
    return this.#inTurn(async () => {
      this.saveProblem = '';
      try {
        // A file that has been written again with the same text takes the edits all the same.
        for (let tries = 0; tries < 2 && this.isUnsaved; tries++) {
          if (!this.isOutdated && (await this.#write())) return true;
          await this.#read();
        }
      } catch (error) {
        this.saveProblem = messageOf(error);
      }
      return !this.isUnsaved;
    });
  }

  /** Brings what has changed on disk into the unsaved text. It writes nothing. */
  merge(): Promise<void> {
    return this.#inTurn(() => {
      const [disk, base, state] = [this.content, this.#base, this.state];
      if (disk?.kind !== 'text' || !base || !state) return;
      const { text, clashes } = merged(base.text, state.doc.toString(), disk.text, t.files.sides);
      this.#rebase(disk, text);
      this.clashes = clashes;
    });
  }

  /** Saves the text where the file has been deleted. */
  async recreate(): Promise<void> {
    await this.#inTurn(() => {
      if (this.#base && this.state)
        this.#rebase({ ...this.#base, text: '', version: null }, this.state.doc.toString());
    });
    await this.save();
  }

  /** The editor's own undo brings the edits back. */
  discard(): Promise<void> {
    return this.#inTurn(() => {
      const disk = this.content;
      if (disk?.kind === 'text') this.#rebase(disk, disk.text, { isUndoable: true });
      else this.forget();
    });
  }

  forget(): void {
    [this.state, this.#base, this.isOutdated] = [undefined, undefined, false];
    this.#noteEdits();
  }

  moveTo(path: string): void {
    this.#store.keep(undefined).catch(() => undefined);
    [this.path, this.#store] = [path, new UnsavedStore(this.tabs.key, path)];
    this.#noteEdits();
  }

  /** Resolves once it is known whether there is unsaved text from before. */
  settled(): Promise<unknown> {
    return this.#work;
  }

  get #where() {
    return { sessionId: this.tabs.site.id, path: this.path };
  }

  #inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#work.then(work);
    this.#work = result.catch(() => undefined);
    return result;
  }

  /** What several pages have left is put together, as with a change on disk. */
  async #restore(): Promise<void> {
    const [latest, ...others] = await this.#store.load();
    if (!latest) return;
    const [base, changes] = [textOf(latest.base.text), changesOf(latest)];
    const doc = changes.apply(base);
    [this.#encoding, this.state] = [latest.encoding, EditorState.create({ doc })];
    if (others.length === 0) return this.#setBase(latest.base, base, changes);
    const labels = { ...t.files.sides, theirs: t.files.otherWindow };
    let [text, clashes] = [doc.toString(), 0];
    for (const other of others) {
      const theirs = changesOf(other).apply(textOf(other.base.text)).toString();
      const both = merged(other.base.text, text, theirs, labels);
      [text, clashes] = [both.text, clashes + both.clashes];
    }
    this.#rebase(latest.base, text);
    this.clashes = clashes;
  }

  async #read(): Promise<void> {
    let disk: FileContent;
    try {
      disk = await this.backend.call('files/read', { ...this.#where, encoding: this.#encoding });
    } catch (error) {
      this.problem = messageOf(error);
      return;
    }
    [this.content, this.problem] = [disk, ''];
    if (disk.kind !== 'text') {
      if (!this.isUnsaved) this.forget();
      else this.isOutdated = disk.kind !== 'missing' || this.#base?.version !== null;
    } else if (disk.text === this.#base?.text) this.#setBase(disk, this.#baseText, this.#changes);
    else if (!this.isUnsaved || disk.text === this.state?.doc.toString())
      this.#rebase(disk, disk.text);
    else this.isOutdated = true;
  }

  async #write(): Promise<boolean> {
    const [base, doc] = [this.#base, this.state?.doc];
    if (!base || !doc) return false;
    const edits: TextEdit[] = [];
    // What was taken out and put back, or pasted over itself, keeps its bytes.
    this.#changes.iterChanges((start, end, _from, _to, inserted) => {
      for (const { from, to, insert } of editsBetween(
        base.text.slice(start, end),
        inserted.toString(),
      ))
        edits.push({ from: start + from, to: start + to, insert });
    });
    const { version, lineEnds } = base;
    const encoding = version === null ? base.encoding : this.#encoding;
    this.#sinceSave = ChangeSet.empty(doc.length);
    try {
      const order = { ...this.#where, version, edits, encoding, lineEnd: lineEnds[0] };
      const saved = await this.backend.call('files/save', order);
      if (!saved) return false;
      this.content = { ...saved, leadsTo: this.content?.leadsTo, text: doc.toString() };
      this.#setBase(this.content, doc, this.#sinceSave);
      return true;
    } finally {
      this.#sinceSave = undefined;
    }
  }

  /** Has the editor show `text`, as edits of `base`. The caret stays with the text around it. */
  #rebase(base: Base, text: string, { isUndoable = false } = {}): void {
    if (this.state) {
      const changes = editsBetween(this.state.doc.toString(), text);
      const annotations = Transaction.addToHistory.of(isUndoable);
      this.#show([this.state.update({ changes, annotations, userEvent: 'reload', filter: false })]);
    } else this.state = EditorState.create({ doc: textOf(text) });
    const changes = ChangeSet.of(editsBetween(base.text, text), base.text.length);
    this.#setBase(base, changes.empty ? this.state.doc : textOf(base.text), changes);
  }

  #setBase(base: Base, text: Text, changes: ChangeSet): void {
    [this.#base, this.#baseText, this.#changes, this.isOutdated] = [base, text, changes, false];
    this.#noteEdits();
  }

  #show(transactions: readonly Transaction[]): void {
    this.state = transactions.at(-1)?.state ?? this.state;
    for (const listener of this.#listeners) listener(transactions);
  }

  #noteEdits(): void {
    const base = this.#base;
    this.isUnsaved = this.state?.doc.eq(this.#baseText) === false;
    if (!this.isUnsaved) [this.clashes, this.saveProblem] = [0, ''];
    const changes = JSON.stringify(this.#changes.toJSON());
    this.#store
      .keep(base && this.isUnsaved ? { base, changes, encoding: this.#encoding } : undefined)
      .then(
        () => (this.isUnkept = false),
        () => (this.isUnkept = this.isUnsaved),
      );
  }
}

const textOf = (text: string) => Text.of(text.split('\n'));

const changesOf = ({ changes }: Unsaved) => ChangeSet.fromJSON(JSON.parse(changes));
