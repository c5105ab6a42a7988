import type { Environment } from '../config/home';
import {
  INERT_OPTIONS,
  INERT_VARIABLES,
  LIST_DRIVERS,
  readsContent,
  withInertFlags,
  withoutOwnDrivers,
} from './inert';
import { decodePath } from './paths';
import { spawnGit, type GitOptions } from './spawn';

// Looking at a repository must not rewrite its index.
const OPTIONS = ['--no-optional-locks', '--literal-pathspecs', ...INERT_OPTIONS];
// Set for git's hooks. Inherited, they would point every command at the hook's repository.
const LOCATION_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_PREFIX',
  'GIT_CONFIG',
];
const UNATTENDED = { GIT_EDITOR: 'true', GIT_MERGE_AUTOEDIT: 'no', GIT_OPTIONAL_LOCKS: '0' };
// A worktree's path is longer than its project's, and Git for Windows stops at 260 characters.
const LONG_PATHS = ['-c', 'core.longpaths=true'];

interface Manner {
  /** Which of the programs that the repository's settings name may run. */
  runs: 'none' | 'filters' | 'all';
  variables?: Environment;
}

/** The real `git`, in one folder. It runs none of the programs that the repository's settings name. */
export class Git {
  readonly #environment: Environment;

  constructor(
    readonly cwd: string,
    environment: Environment,
    private readonly manner: Manner = { runs: 'none' },
  ) {
    const kept = Object.entries(environment).filter(([name]) => !LOCATION_VARIABLES.includes(name));
    this.#environment = Object.fromEntries(kept);
  }

  /** With hooks, filters, signing and the network: only for what the user has asked for. */
  get asUser(): Git {
    return new Git(this.cwd, this.#environment, { ...this.manner, runs: 'all' });
  }

  /** Sees files as the user's git does. Also only for what the user has asked for. */
  get withFilters(): Git {
    return new Git(this.cwd, this.#environment, { ...this.manner, runs: 'filters' });
  }

  /** For a repository whose settings an agent may have written. */
  get inert(): Git {
    return new Git(this.cwd, this.#environment, { ...this.manner, runs: 'none' });
  }

  at(cwd: string): Git {
    return new Git(cwd, this.#environment, this.manner);
  }

  with(more: Environment): Git {
    const variables = { ...this.manner.variables, ...more };
    return new Git(this.cwd, this.#environment, { ...this.manner, variables });
  }

  async bytes(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const { runs, variables } = this.manner;
    const modifiers = runs === 'all' ? UNATTENDED : INERT_VARIABLES;
    const place = {
      cwd: this.cwd,
      environment: { ...this.#environment, ...modifiers, ...variables },
    };
    if (runs === 'all') return spawnGit([...LONG_PATHS, ...args], place, options);
    // The status 1 says that there are none.
    const drivers =
      runs === 'none' && readsContent(args)
        ? await spawnGit([...OPTIONS, ...LIST_DRIVERS], place, { alsoFine: 1 })
        : '';
    const undone = withoutOwnDrivers(
      drivers.toString(),
      Number(this.#environment.GIT_CONFIG_COUNT) || 0,
    );
    return spawnGit([...LONG_PATHS, ...OPTIONS, ...withInertFlags(args)], place, {
      ...options,
      variables: { ...options.variables, ...undone },
    });
  }

  /** Output that was asked for with `-z` keeps every byte of a name: see paths.ts. */
  async run(args: string[], options?: GitOptions): Promise<string> {
    const output = await this.bytes(args, options);
    return args.includes('-z') ? decodePath(output) : output.toString();
  }

  /** Output that is one id or name. */
  async line(args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).trim();
  }

  async lines(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).split('\n').filter(Boolean);
  }

  /** The answer to a question whose failure means "there is none". */
  async ask(args: string[], options?: GitOptions): Promise<string | undefined> {
    return (await this.run(args, options).catch(() => undefined))?.replace(/\r?\n$/, '');
  }

  /** The fields of output that was asked for with `-z`. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).split('\0').slice(0, -1);
  }
}
