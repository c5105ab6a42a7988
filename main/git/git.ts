import { execFile } from 'node:child_process';
import type { Environment } from '../config/home';
import { codeOf } from '../core/errors';

const LARGEST_OUTPUT_BYTES = 64 * 2 ** 20;
// Looking at a repository must not run a program that its settings name, nor rewrite its index.
const OPTIONS = ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor=false'];
// Set for git's hooks. Inherited, they would point every command at the hook's repository.
const LOCATION_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX'];

/** The real `git`, in one folder. */
export class Git {
  readonly #environment: Environment;

  constructor(
    readonly cwd: string,
    environment: Environment,
  ) {
    const kept = Object.entries(environment).filter(([name]) => !LOCATION_VARIABLES.includes(name));
    this.#environment = { ...Object.fromEntries(kept), GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
  }

  run(args: string[]): Promise<string> {
    const options = {
      cwd: this.cwd,
      env: this.#environment,
      maxBuffer: LARGEST_OUTPUT_BYTES,
      windowsHide: true,
    };
    return new Promise((resolve, reject) => {
      const child = execFile('git', [...OPTIONS, ...args], options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const missing = `Cannot run git: it is not installed, or ${this.cwd} is gone.`;
        reject(new Error(codeOf(error) === 'ENOENT' ? missing : stderr.trim() || error.message));
      });
      child.stdin?.on('error', () => undefined).end();
    });
  }

  /** The answer to a question whose failure means "there is none". */
  async ask(args: string[]): Promise<string | undefined> {
    return (await this.run(args).catch(() => undefined))?.replace(/\r?\n$/, '');
  }

  /** The fields of output that was asked for with `-z`. */
  async fields(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').slice(0, -1);
  }
}
