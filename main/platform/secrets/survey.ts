// The list of credentials as it applies to one workspace, for the file tools and the permissions.
import { basename, dirname, relative } from 'node:path';
import picomatch from 'picomatch';
import { filterInBatches, realOrSame } from '../files/entries';
import { isInside, slashed } from '../files/real-path';
import { readTextStart } from '../files/text-file';
import type { Git } from '../git/git';
import { committedAt } from './committed';
import { isCredentialFor, isCredentialPlace } from './credentials';
import { formatOf, secretsIn, type Format } from './formats';
import {
  credentialPlaces,
  ownReadable,
  ownSecrets,
  secretPlaces,
  type MixedFile,
  type SecretPlaces,
  type SecretsSource,
} from './places';
import { textOf, type Span } from './spans';
import { tokenVariables } from './token-variables';

/** A credential is secret as a whole. A mixed file holds settings too. */
export type SecretKind = 'credential' | 'mixed';
type Existing = [kind: SecretKind, path: string];

const LARGEST_MIXED_BYTES = 1_000_000;

/** Takes absolute paths, with either kind of slash. */
export class Secrets {
  readonly tokenNames: string[];
  readonly #credentials: Set<string>;
  readonly #readable: Set<string>;
  readonly #formats: Map<string, Format>;
  #existing: Promise<Existing[]> | undefined;
  #tracked: Promise<string[]> | undefined;

  private constructor(
    source: SecretsSource,
    private readonly git: Git,
    private readonly found: SecretPlaces,
    private readonly userFolder: string,
    listed: string[],
  ) {
    this.tokenNames = [...tokenVariables(source.environment).keys()];
    this.#credentials = new Set([...listed, ...found.hidden].map(keyOf));
    const readable = [...found.readable, ...ownReadable(source.home, source.projectId)];
    this.#readable = new Set(readable.map(keyOf));
    this.#formats = new Map(found.mixed.map(({ path, format }) => [keyOf(path), format]));
  }

  /** A place counts before it exists too, so that nothing makes `~/.ssh/authorized_keys`. */
  static async survey(source: SecretsSource, git: Git): Promise<Secrets> {
    const { home, environment } = source;
    const [found, userFolder] = await Promise.all([
      secretPlaces(source),
      realOrSame(home.userFolder),
    ]);
    const listed = [...new Set([home.userFolder, userFolder])].flatMap((folder) => {
      const places = credentialPlaces(folder, environment);
      return places.filter((path) => !isInside(path, folder) && !path.startsWith('/dev/'));
    });
    const logins = found.mixed.filter(({ isLogin }) => isLogin).map(({ path }) => path);
    return new Secrets(source, git, found, userFolder, [...listed, ...logins, ...ownSecrets(home)]);
  }

  /** The file or folder that makes this path a credential, if it is one. */
  async credentialAt(path: string): Promise<string | undefined> {
    for (let at = path; dirname(at) !== at; at = dirname(at)) {
      if (this.#readable.has(keyOf(at))) return undefined;
      if (this.#credentials.has(keyOf(at))) return at;
    }
    const { cwd } = this.git;
    if (!isCredentialFor(cwd, this.userFolder, path)) return undefined;
    const route = slashed(relative(cwd, path));
    // What the repository tracks is meant to be seen, as a test's key is.
    const tracked = await (this.#tracked ??= this.#trackedLookAlikes());
    return tracked.some((each) => `${each}/`.startsWith(`${route}/`)) ? undefined : path;
  }

  /** Whether a file of this name could be mixed. It needs no disk, so a search can ask for each. */
  mayBeMixed(path: string): boolean {
    const name = basename(path);
    return !!formatOf(path) || this.found.mixed.some((file) => basename(file.path) === name);
  }

  /** `paths` are names of one file. */
  formatOf(...paths: string[]): Format | undefined {
    return paths.map((path) => this.#formats.get(keyOf(path)) ?? formatOf(path)).find(Boolean);
  }

  async holdsSecret(written: string, real: string): Promise<boolean> {
    const format = this.formatOf(written, real);
    return format !== undefined && this.#hasSecret({ path: real, format });
  }

  /** Whether a file holds a secret, committed or not, if it is one of the `earlier` under a new name. */
  async holdsSecretAs(earlier: string[], path: string): Promise<boolean> {
    const formats = [...new Set(earlier.flatMap((each) => this.formatOf(each) ?? []))];
    const text = formats.length > 0 ? await startOf(path) : '';
    return formats.some((format) => secretsIn(format, text).length > 0);
  }

  /** Finds the secrets in versions of a mixed file, less those that are committed. `text` is the present one. */
  async finderFor(file: MixedFile, text: string): Promise<(text: string) => Span[]> {
    const find = (version: string) => secretsIn(file.format, version);
    if (find(text).length === 0) return find;
    const committed = await committedAt(this.git, file.path);
    return (version) => find(version).filter((span) => !committed?.holds(textOf(span, version)));
  }

  /** The worst of what lies beneath a folder, and of what a path with wildcards may stand for. */
  async reachedBy(path: string): Promise<{ matched?: SecretKind; beneath?: SecretKind }> {
    const wanted = keyOf(path).replace(/\/$/, '').split('/');
    const tests = wanted.map((name) =>
      /[*?[]/.test(name) ? picomatch(name) : (other: string) => other === name,
    );
    const reached = (await (this.#existing ??= this.#findExisting())).flatMap(([kind, secret]) => {
      const names = keyOf(secret).split('/');
      const isOnTheWay = names.every((name, depth) => tests[depth]?.(name) ?? true);
      return isOnTheWay ? [{ kind, isBeneath: names.length > wanted.length }] : [];
    });
    const hasWildcards = /[*?[]/.test(path);
    return {
      matched: reached.find(({ isBeneath }) => hasWildcards && !isBeneath)?.kind,
      beneath: reached.find(({ isBeneath }) => isBeneath)?.kind,
    };
  }

  /** Tells the existing secrets that cannot be known by their names, such as `$KUBECONFIG`. */
  async unrecognisable(): Promise<(path: string) => boolean> {
    const { cwd } = this.git;
    const places = (await (this.#existing ??= this.#findExisting()))
      .filter(([, path]) => !isCredentialFor(cwd, this.userFolder, path) && !formatOf(path))
      .filter(([, path]) => !isInside(path, cwd))
      .map(([, path]) => `${keyOf(path)}/`);
    return (path) => places.some((place) => `${keyOf(path)}/`.startsWith(place));
  }

  /** Credentials first. */
  async #findExisting(): Promise<Existing[]> {
    const { hidden, mixed } = this.found;
    const holding = await filterInBatches(mixed, (file) => this.#hasSecret(file));
    const logins = mixed.filter(({ isLogin }) => isLogin).map(({ path }) => path);
    return [
      ...[...hidden, ...logins].map((path): Existing => ['credential', path]),
      ...holding.map(({ path }): Existing => ['mixed', path]),
    ];
  }

  async #hasSecret(file: MixedFile): Promise<boolean> {
    const text = await startOf(file.path);
    return (await this.finderFor(file, text))(text).length > 0;
  }

  async #trackedLookAlikes(): Promise<string[]> {
    const paths = await this.git.fields(['ls-files', '-z', '--recurse-submodules']).catch(() => []);
    return paths.filter((path) => isCredentialPlace(`/${path}`));
  }
}

async function startOf(path: string): Promise<string> {
  return (await readTextStart(path, LARGEST_MIXED_BYTES).catch(() => undefined))?.text ?? '';
}

/** On macOS and Windows, `.SSH` is `.ssh`. */
function keyOf(path: string): string {
  return process.platform === 'linux' ? path : slashed(path).toLowerCase();
}
