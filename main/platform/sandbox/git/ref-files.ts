// The refs of a stand-in, which are files whatever the real repository keeps them in. They are
// read and written without git, which would obey the stand-in's settings.
import { dirname } from 'node:path';
import { inBatches } from '../../files/entries';
import { contentOf, digestOf, type Content, type Folder } from './folder';
import { isSymbolic, OF_ONE_CHECKOUT, withChanges, type RefChange, type Refs } from './ref-rules';

const PACKED = 'packed-refs';
const MOST_LOOSE = 32;
const VALUE = /^(ref: [^ \r\n]+|[\da-f]{64}|[\da-f]{40})\s*$/;

/** The refs at one moment, and their files as `change` has left them since. */
export class RefFiles {
  readonly values: Refs;

  private constructor(
    private readonly folder: Folder,
    private readonly loose: Map<string, ReturnType<typeof parseLoose>>,
    private packed: ReturnType<typeof parsePacked>,
  ) {
    const values = new Map(packed.values);
    // Anything but a ref counts as a value that is never allowed, so that it is put back.
    for (const [ref, { value }] of loose) values.set(ref, value ?? 'ref: damaged');
    this.values = values;
  }

  /** The loose ones first, since `git pack-refs` removes them last. */
  static async read(folder: Folder): Promise<RefFiles> {
    const names = (await folder.walk('refs')).filter(
      (ref) => !ref.includes('/.') && !OF_ONE_CHECKOUT.test(ref),
    );
    const read = async (ref: string) => [ref, await folder.parsed(ref, parseLoose)] as const;
    const loose = (await inBatches(names, read)).filter(([, { digest }]) => digest);
    return new RefFiles(folder, new Map(loose), await folder.parsed(PACKED, parsePacked));
  }

  /** git never removes the file of a ref and leaves an older value behind. `rm` does. */
  hasLostFilesSince({ loose, packed }: RefFiles): boolean {
    if (packed.writtenAt !== this.packed.writtenAt) return false;
    return [...loose].some(
      ([ref, { value }]) => !this.loose.has(ref) && (this.values.get(ref) ?? value) !== value,
    );
  }

  /** Returns the changes that were made, which leaves out those where a command got there first. */
  async change(changes: RefChange[]): Promise<RefChange[]> {
    const { folder, loose, packed } = this;
    // A branch is moved under its own lock, or a commit that is being made would hide the move.
    const needsFile = ({ ref, from, to }: RefChange) =>
      loose.has(ref) || isSymbolic(to) || (ref.startsWith('refs/heads/') && !!from && !!to);
    const needsPacked = (change: RefChange) =>
      change.to ? !needsFile(change) : packed.values.has(change.ref);
    const inPacked = changes.filter(needsPacked);
    const isPacked =
      (inPacked.length === 0 && packed.digest !== undefined) ||
      (await this.#pack(withChanges(packed.values, inPacked)));

    const made = await inBatches(changes, async (change) => {
      const { ref, to } = change;
      if (needsPacked(change) && !isPacked) return [];
      if (!needsFile(change)) return [change];
      const content = to === undefined ? to : contentOf(`${to}\n`);
      if (!(await folder.replace(ref, content, loose.get(ref)?.digest))) return [];
      if (content) loose.set(ref, parseLoose(content));
      else if (loose.delete(ref)) await folder.prune(dirname(ref), 2);
      return [change];
    });
    return made.flat();
  }

  /** Each file is looked at before each command, and a fetch can leave thousands. None may be running. */
  async tidy(): Promise<void> {
    const { folder, loose } = this;
    const plain = [...loose].flatMap(([ref, { value }]) =>
      value && !isSymbolic(value) ? { ref, to: value } : [],
    );
    if (plain.length <= MOST_LOOSE || !(await this.#pack(withChanges(this.packed.values, plain))))
      return;
    for (const { ref } of plain) loose.delete(ref);
    await inBatches(plain, ({ ref }) => folder.unlink(ref));
    for (const parent of new Set(plain.map(({ ref }) => dirname(ref))))
      await folder.prune(parent, 2);
  }

  async #pack(values: Refs): Promise<boolean> {
    const text = [...values].map(([ref, id]) => `${id} ${ref}\n`).join('');
    // In whole seconds, so that every file system gives the same time back.
    const content = { ...contentOf(text), mtimeMs: Math.floor(Date.now() / 1000) * 1000 };
    if (!(await this.folder.replace(PACKED, content, this.packed.digest))) return false;
    this.packed = { values, digest: digestOf(content), writtenAt: content.mtimeMs };
    return true;
  }
}

function parseLoose(content: Content | undefined) {
  const value = content?.isLink ? undefined : VALUE.exec(content?.bytes.toString() ?? '')?.[1];
  return { value, digest: digestOf(content) };
}

function parsePacked(content: Content | undefined) {
  const lines =
    content?.bytes.toString().matchAll(/^([\da-f]{64}|[\da-f]{40}) (refs\/.+)$/gm) ?? [];
  const values: Refs = new Map([...lines].map(([, id = '', ref = '']) => [ref, id]));
  return { values, digest: digestOf(content), writtenAt: content?.mtimeMs };
}
