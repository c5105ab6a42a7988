// Where the file system folds letter case or Unicode forms, a file answers to names that it does not have.
import { readdir } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { decodePath } from '../../platform/git/paths';
import { fileAt, infoAt } from './names';

export function folded(path: string): string {
  return path.normalize().toUpperCase().toLowerCase();
}

/** A spelling that such a file system would take for the same, if there is one. */
export function otherFormOf(name: string): string | undefined {
  const forms = [name.toUpperCase(), name.toLowerCase(), name.normalize(), name.normalize('NFD')];
  return forms.find((form) => form !== name);
}

/** Finds out how paths are spelt on disk. It remembers folders, so it is for one look only. */
export class Spelling {
  readonly #spelt = new Map<string, Promise<string>>();
  readonly #listings = new Map<string, Promise<Map<string, string>>>();

  constructor(private readonly cwd: string) {}

  /** For a path with forward slashes. What is not there, or is absolute, stays as it is given. */
  of(path: string): Promise<string> {
    const spelt = this.#spelt.get(path) ?? this.#find(path);
    this.#spelt.set(path, spelt);
    return spelt;
  }

  async #find(path: string): Promise<string> {
    if (isAbsolute(path)) return path;
    const cut = path.lastIndexOf('/');
    const folder = cut < 0 ? '' : `${await this.of(path.slice(0, cut))}/`;
    const name = path.slice(cut + 1);
    const other = otherFormOf(name);
    const answersTo = (each: string) => infoAt(this.cwd, folder + each).then(Boolean);
    if (other === undefined || !(await answersTo(other)) || !(await answersTo(name)))
      return folder + name;
    const listing = this.#listings.get(folder) ?? this.#list(folder);
    this.#listings.set(folder, listing);
    const names = await listing;
    return folder + (names.get(name) ?? names.get(`/${folded(name)}`) ?? name);
  }

  /** Each name under itself, and under its folded form after a slash. */
  async #list(folder: string): Promise<Map<string, string>> {
    const names = await readdir(fileAt(this.cwd, folder), 'buffer').catch(() => []);
    const keyed = (name: string) => [[name, name] as const, [`/${folded(name)}`, name] as const];
    return new Map(names.map(decodePath).flatMap(keyed));
  }
}
