// Reads one repository through GitHub's API.
import { isObject, type PluginHost } from '../../../core/plugin';
import { bodyUpTo } from '../../../core/text/body';
import { parseValue } from '../../../core/text/parse-value';
import { msg, PhrasedError, wordsOf } from '../../../core/text/phrase';
import { PUBLIC_GITHUB } from './link';

export interface TreeEntry {
  path: string;
  /** Git's: 100644 for a file, 100755 for a program, 120000 for a link, 160000 for a submodule. */
  mode: string;
  size: number;
}

const MOST_SLASHES_IN_BRANCH = 4;
const LARGEST_TREE_BYTES = 20 * 1024 * 1024;
const COMMIT = /^[\da-f]{40,64}$/;

const encoded = (path: string) => path.split('/').map(encodeURIComponent).join('/');

export class Repository {
  readonly #isPublic: boolean;
  readonly #api: string;

  constructor(
    private readonly host: PluginHost,
    server: URL,
    readonly name: string,
    private readonly signal: AbortSignal,
  ) {
    this.#isPublic = server.origin === PUBLIC_GITHUB;
    const root = this.#isPublic ? 'https://api.github.com' : `${server.origin}/api/v3`;
    this.#api = `${root}/repos/${name}`;
  }

  /** Everything else is read at this commit, so a push in between changes nothing. */
  async resolve(route: string[]): Promise<{ commit: string; path: string }> {
    const longest = Math.min(Math.max(1, route.length), MOST_SLASHES_IN_BRANCH + 1);
    for (let length = 1; length <= longest; length++) {
      const ref = route.slice(0, length).join('/') || 'HEAD';
      const answer = await this.#get(`${this.#api}/commits/${encoded(ref)}`, 'sha', 1000);
      const commit = answer?.toString().trim() ?? '';
      if (COMMIT.test(commit)) return { commit, path: route.slice(length).join('/') };
    }
    const hint = msg`If it is private, set ${this.#tokenNames[0]}.`;
    throw new PhrasedError(
      msg`GitHub has no repository ${this.name}, or no such branch in it. ${hint}`,
    );
  }

  /** Everything but folders. */
  async tree(commit: string): Promise<TreeEntry[]> {
    const address = `${this.#api}/git/trees/${commit}?recursive=1`;
    const listing = parseValue(String(await this.#get(address, 'json', LARGEST_TREE_BYTES)));
    if (!isObject(listing) || !Array.isArray(listing.tree))
      throw new PhrasedError(msg`GitHub did not list the files of ${this.name}.`);
    if (listing.truncated)
      throw new PhrasedError(msg`${this.name} has too many files for GitHub to list.`);
    return listing.tree
      .filter(isObject)
      .filter(({ type }) => type !== 'tree')
      .map(({ path, mode, size }) => ({
        path: String(path),
        mode: String(mode),
        size: Number(size) || 0,
      }));
  }

  async file(commit: string, { path, size }: TreeEntry): Promise<Buffer> {
    // Without a token, the API allows too few requests to fetch each file through it.
    const address = this.#isPublic
      ? `https://raw.githubusercontent.com/${this.name}/${commit}/${encoded(path)}`
      : `${this.#api}/contents/${encoded(path)}?ref=${commit}`;
    const bytes = await this.#get(address, 'raw', size);
    if (bytes?.length !== size)
      throw new PhrasedError(msg`GitHub did not send the whole of ${path}.`);
    return bytes;
  }

  /** The token for github.com is never sent to another server. */
  get #tokenNames(): string[] {
    return this.#isPublic ? ['GITHUB_TOKEN', 'GH_TOKEN'] : ['GH_ENTERPRISE_TOKEN'];
  }

  /** `undefined` if there is no such thing. */
  async #get(address: string, form: 'sha' | 'json' | 'raw', mostBytes: number) {
    const headers = new Headers({ accept: `application/vnd.github.${form}` });
    if (form === 'json') headers.set('accept', 'application/vnd.github+json');
    const name = this.#tokenNames.find((each) => this.host.variable(each));
    const token = name && this.host.variable(name);
    if (name && token) {
      this.host.keepSecret(name, token);
      headers.set('authorization', `Bearer ${token}`);
    }
    const response = await this.host
      .fetch(address, { headers, signal: this.signal })
      .catch((error: unknown) => {
        const cause = wordsOf((error as Error).cause ?? error);
        throw new PhrasedError(msg`${new URL(address).host} could not be reached: ${cause}`);
      });
    if (response.ok) {
      const { bytes, isCut } = await bodyUpTo(response, mostBytes);
      if (isCut) throw new PhrasedError(msg`GitHub sent more than was expected.`);
      return bytes;
    }
    await response.body?.cancel();
    const { status } = response;
    if (status === 404 || status === 422) return undefined;
    const isLimit = status === 429 || response.headers.get('x-ratelimit-remaining') === '0';
    if (isLimit)
      throw new PhrasedError(
        msg`GitHub's rate limit is used up. Wait, or set ${this.#tokenNames[0]}.`,
      );
    throw new PhrasedError(
      msg`GitHub answered ${status}.${status === 401 && name ? msg` Check ${name}.` : ''}`,
    );
  }
}
