// Runs the bundle's chunks from the code that V8 had compiled by the end of an earlier start. Node's
// own cache is taken before a file runs, so it holds hardly any function, and it lies in the temporary
// folder, where sandboxed commands may write. Files are read at once, as `require` reads them.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

// Unlike an imported one, this `fs` can read the app's archive.
const fs = process.getBuiltinModule('node:fs');

type Wrapper = (...parameters: unknown[]) => void;

const OPENING = Buffer.from('(function (exports, require, module, __filename, __dirname) {');
const CLOSING = Buffer.from('\n})');
const CHUNK = /^\.\/[\w.-]+\.cjs$/;
const CHECKSUM_BYTES = 4;
/** The app and an installed command line may take turns. */
const BUILDS_KEPT = 3;

export class CodeCache {
  readonly #loaded = new Map<string, { exports: unknown; script: Script }>();
  readonly #folder: string;
  readonly #require: NodeJS.Require;
  #lacksSome = false;
  #isClosed = false;

  /** Each chunk's name holds a hash of it and of those it loads, so the entry stands for them all. */
  constructor(
    private readonly entry: string,
    private readonly cacheFolder: string,
  ) {
    const engine = [process.version, process.versions.v8, process.arch].join();
    const code = fs.readFileSync(entry);
    const build = `${crc32(code, crc32(engine)).toString(16)}-${code.length}`;
    this.#folder = join(cacheFolder, 'code', build);
    this.#require = createRequire(entry);
  }

  /** Returns what the chunk exports. */
  load(name: string): unknown {
    const known = this.#loaded.get(name);
    if (known) return known.exports;
    const filename = join(dirname(this.entry), name);
    // Joined as bytes, a long text is on V8's heap only once.
    const source = Buffer.concat([OPENING, fs.readFileSync(filename), CLOSING]).toString();
    const script = new Script(source, { filename, cachedData: this.#read(name) });
    if (script.cachedDataRejected !== false) this.#lacksSome = true;
    const module = { exports: {}, script };
    this.#loaded.set(name, module);
    const require = (id: string): unknown => (CHUNK.test(id) ? this.load(id) : this.#require(id));
    try {
      const run = script.runInThisContext() as Wrapper;
      run(module.exports, require, module, filename, dirname(filename));
    } catch (error) {
      this.#loaded.delete(name);
      throw error;
    }
    return module.exports;
  }

  /** Once. A chunk that is new to the cache is a sign of new paths through the others too. */
  save(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    // Asking for the version makes no home folder.
    if (!this.#lacksSome || !fs.existsSync(dirname(this.cacheFolder))) return;
    try {
      if (fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 })) this.#prune();
      for (const [name, { script }] of this.#loaded) {
        const data = script.createCachedData();
        const checksum = Buffer.alloc(CHECKSUM_BYTES);
        checksum.writeUInt32LE(crc32(data));
        fs.writeFileSync(this.#fileOf(name), Buffer.concat([data, checksum]));
      }
    } catch {
      // The next start is slower, and no worse.
    }
  }

  /** V8 trusts what it is given, so a file that is cut short or half rewritten must not reach it. */
  #read(name: string): Buffer | undefined {
    try {
      const stored = fs.readFileSync(this.#fileOf(name));
      const data = stored.subarray(0, -CHECKSUM_BYTES);
      return crc32(data) === stored.readUInt32LE(data.length) ? data : undefined;
    } catch {
      return undefined;
    }
  }

  #prune(): void {
    const parent = dirname(this.#folder);
    const newestFirst = fs
      .readdirSync(parent)
      .map((name) => ({ path: join(parent, name), at: fs.statSync(join(parent, name)).mtimeMs }))
      .filter(({ path }) => path !== this.#folder)
      .sort((a, b) => b.at - a.at);
    for (const { path } of newestFirst.slice(BUILDS_KEPT - 1)) fs.rmSync(path, { recursive: true });
  }

  #fileOf(name: string): string {
    return join(this.#folder, `${name}.bin`);
  }
}
