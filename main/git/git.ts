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
const UNATTENDED = { GIT_EDITOR: 'true', GIT_MERGE_AUTOEDIT: 'no' };

/** The real `git`, in one folder. It runs none of the programs that the repository's settings name. */
export class Git {
  readonly #environment: Environment;

  constructor(
    readonly cwd: string,
    environment: Environment,
    private readonly inert = true,
  ) {
    const kept = Object.entries(environment).filter(([name]) => !LOCATION_VARIABLES.includes(name));
    this.#environment = Object.fromEntries(kept);
  }

  /** With hooks, filters, signing and the network: only for what the user has asked for. */
  get asUser(): Git {
    return new Git(this.cwd, this.#environment, false);
  }

  at(cwd: string): Git {
    return new Git(cwd, this.#environment, this.inert);
  }

  async bytes(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const place = {
      cwd: this.cwd,
      environment: { ...this.#environment, ...(this.inert ? INERT_VARIABLES : UNATTENDED) },
    };
    if (!this.inert) return spawnGit(args, place, options);
    // The status 1 says that there are none.
    const drivers = readsContent(args)
      ? await spawnGit([...OPTIONS, ...LIST_DRIVERS], place, { alsoFine: 1 })
      : '';
    const undone = withoutOwnDrivers(
      drivers.toString(),
      Number(this.#environment.GIT_CONFIG_COUNT) || 0,
    );
    return spawnGit([...OPTIONS, ...withInertFlags(args)], place, {
      ...options,
      variables: { ...options.variables, ...undone },
    });
  }

  /** Output that was asked for with `-z` keeps every byte of a name: see paths.ts. */
  async run(args: string[], options?: GitOptions): Promise<string> {
    const output = await this.bytes(args, options);
    return args.includes('-z') ? decodePath(output) : output.toString();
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
