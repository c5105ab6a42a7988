import { execFile } from 'node:child_process';
import type { Environment } from '../config/home';
import { codeOf } from '../core/errors';
import { findProgram } from '../processes/find-program';
import {
  INERT_OPTIONS,
  INERT_VARIABLES,
  LIST_DRIVERS,
  readsContent,
  withInertFlags,
  withoutOwnDrivers,
} from './inert';

const LARGEST_OUTPUT_BYTES = 64 * 2 ** 20;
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

/** The real `git`, in one folder. */
export class Git {
  readonly #environment: Environment;
  #program: string | undefined;

  constructor(
    readonly cwd: string,
    environment: Environment,
  ) {
    const kept = Object.entries(environment).filter(([name]) => !LOCATION_VARIABLES.includes(name));
    this.#environment = {
      ...Object.fromEntries(kept),
      ...INERT_VARIABLES,
      GIT_TERMINAL_PROMPT: '0',
      LC_ALL: 'C',
    };
  }

  async run(args: string[]): Promise<string> {
    return (await this.bytes(args)).toString();
  }

  /** Runs none of the programs that the repository's own settings name. */
  async bytes(args: string[]): Promise<Buffer> {
    // The status 1 says that there are none.
    const drivers = readsContent(args) ? await this.#start(LIST_DRIVERS, {}, 1) : '';
    const inherited = Number(this.#environment.GIT_CONFIG_COUNT) || 0;
    return this.#start(withInertFlags(args), withoutOwnDrivers(drivers.toString(), inherited));
  }

  /** The answer to a question whose failure means "there is none". */
  async ask(args: string[]): Promise<string | undefined> {
    return (await this.run(args).catch(() => undefined))?.replace(/\r?\n$/, '');
  }

  /** The fields of output that was asked for with `-z`. */
  async fields(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').slice(0, -1);
  }

  async #start(args: string[], variables: Environment, alsoFine?: number): Promise<Buffer> {
    const missing = `Cannot run git: it is not installed, or ${this.cwd} is gone.`;
    const program = (this.#program ??= await findProgram('git', this.#environment));
    if (!program) throw new Error(missing);
    const options = {
      cwd: this.cwd,
      env: { ...this.#environment, ...variables },
      encoding: 'buffer' as const,
      maxBuffer: LARGEST_OUTPUT_BYTES,
      windowsHide: true,
    };
    return new Promise((resolve, reject) => {
      const child = execFile(program, [...OPTIONS, ...args], options, (error, stdout, stderr) => {
        if (!error || (alsoFine !== undefined && error.code === alsoFine)) return resolve(stdout);
        reject(
          new Error(
            codeOf(error) === 'ENOENT' ? missing : stderr.toString().trim() || error.message,
          ),
        );
      });
      child.stdin?.on('error', () => undefined).end();
    });
  }
}
