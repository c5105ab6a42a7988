// Merges that are only tried. They run in a git folder of our own over the repository's objects:
// the project's attributes count, but no setting is read that could name a merge driver.
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { msg, PhrasedError } from '../../core/text/phrase';
import { writeAtomically } from '../../platform/files/atomic-write';
import { decodeText } from '../../platform/files/encoding';
import { LARGEST_DIFFED_BYTES } from '../../platform/git/comparison';
import type { Git } from '../../platform/git/git';
import { MARKER_SIZE, parseConflicts, type ConflictHunk } from './conflict-markers';

export interface ConflictedFile {
  /** From the root of the repository. */
  path: string;
  kind: 'lines' | 'binary' | 'deleted' | 'moved' | 'other';
  /** Empty where the conflict is not about lines, or the file is past the limits. */
  hunks: ConflictHunk[];
}

const MOST_FILES_WITH_HUNKS = 30;
const TIMEOUT_MS = 60_000;
const RENAME_SETTINGS = '^(merge|diff)\\.(renames|renamelimit|directoryrenames)$';
/** By git's name for the type of conflict. The first that fits counts. */
const KINDS: [RegExp, ConflictedFile['kind']][] = [
  [/binary/, 'binary'],
  [/delete/, 'deleted'],
  [/rename/, 'moved'],
  [/content/, 'lines'],
];

export class TrialMerger {
  #setting: Promise<{ options: string[]; variables: Record<string, string> }> | undefined;

  constructor(
    private readonly git: Git,
    private readonly gitFolder: string,
  ) {}

  /** Both are full ids of commits. `tree` has markers where the files conflict. */
  async merge(first: string, second: string): Promise<{ tree: string; files: ConflictedFile[] }> {
    const [tree = '', ...fields] = await this.#mergeTree(first, second);
    const end = fields.indexOf('');
    // A file that is in the way of a folder is set aside under the name of its side.
    const plain = (path: string) => path.replace(`~${first}`, '').replace(`~${second}`, '');
    const listed = fields.slice(0, Math.max(0, end)).map(plain);
    const types = new Map<string, string>();
    for (const { paths, type } of messagesIn(fields.slice(end + 1))) {
      if (!type.startsWith('CONFLICT')) continue;
      for (const path of paths.map(plain)) types.set(path, `${types.get(path) ?? ''} ${type}`);
    }
    const files: ConflictedFile[] = [];
    // Some conflicts between folders leave no file unmerged.
    for (const path of new Set(listed.length > 0 ? listed : types.keys())) {
      const kind = KINDS.find(([pattern]) => pattern.test(types.get(path) ?? ''))?.[1] ?? 'other';
      const isShown = kind === 'lines' && files.length < MOST_FILES_WITH_HUNKS;
      files.push({ path, kind, hunks: isShown ? await this.#hunks(tree, path) : [] });
    }
    return { tree, files };
  }

  /** Whether merging `commit` into `base` would change anything. */
  async adds(commit: string, base: { commit: string; tree: string }): Promise<boolean> {
    const [tree, conflicted] = await this.#mergeTree(base.commit, commit);
    return tree !== base.tree || Boolean(conflicted);
  }

  async #mergeTree(first: string, second: string): Promise<string[]> {
    try {
      const { options, variables } = await (this.#setting ??= this.#prepare());
      const args = [...options, 'merge-tree', '--write-tree', '--name-only', '-z', first, second];
      const fields = await this.git.fields(args, { variables, alsoFine: 1, timeoutMs: TIMEOUT_MS });
      if (fields.length === 0)
        throw new PhrasedError(msg`git could not merge ${first} and ${second}.`);
      return fields;
    } catch (error) {
      // The folder may have been deleted.
      this.#setting = undefined;
      throw error;
    }
  }

  async #hunks(tree: string, path: string): Promise<ConflictHunk[]> {
    const bytes = await this.git
      .bytes(['cat-file', 'blob', `${tree}:${path}`])
      .catch(() => undefined);
    if (!bytes || bytes.length > LARGEST_DIFFED_BYTES) return [];
    return parseConflicts((await decodeText(bytes))?.text ?? '');
  }

  async #prepare() {
    const { git, gitFolder } = this;
    const places = ['objects', 'shallow', 'info/attributes'].flatMap((it) => ['--git-path', it]);
    const [answer, renames] = await Promise.all([
      git.run(['rev-parse', '--show-object-format', ...places]),
      git.fields(['config', '-z', '--get-regexp', RENAME_SETTINGS], { alsoFine: 1 }),
    ]);
    const [format, objects = '', shallow = '', attributes = ''] = answer.split(/\r?\n/);
    const files = {
      config: `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${format}\n`,
      'info/attributes': `* conflict-marker-size=${MARKER_SIZE}\n`,
      HEAD: 'ref: refs/heads/none\n',
    };
    await mkdir(join(gitFolder, 'refs'), { recursive: true });
    await Promise.all(
      Object.entries(files).map(([name, text]) => writeAtomically(join(gitFolder, name), text)),
    );
    const settings = [
      `core.attributesFile=${resolve(git.cwd, attributes)}`,
      ...renames.map((entry) => entry.replace('\n', '=')),
    ];
    return {
      options: settings.flatMap((setting) => ['-c', setting]),
      variables: {
        GIT_DIR: gitFolder,
        GIT_WORK_TREE: git.cwd,
        GIT_OBJECT_DIRECTORY: resolve(git.cwd, objects),
        GIT_SHALLOW_FILE: resolve(git.cwd, shallow),
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: join(gitFolder, 'config'),
      },
    };
  }
}

/** Each is a count, that many paths, a type and a sentence. */
function* messagesIn(fields: string[]): Generator<{ paths: string[]; type: string }> {
  for (let index = 0; /^\d+$/.test(fields[index] ?? '');) {
    const end = index + 1 + Number(fields[index]);
    yield { paths: fields.slice(index + 1, end), type: fields[end] ?? '' };
    index = end + 2;
  }
}
