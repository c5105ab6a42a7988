import { spawn, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { Environment } from '../config/home';
import type { FromHelper, ToHelper } from './messages';

const ENTRY = import.meta.url.endsWith('.ts') ? 'helper-main.ts' : '../main/sandbox-helper.js';
const EXIT_PATIENCE_MS = 1000;
const KEPT_ERROR_CHARACTERS = 2000;

export type ConnectionJudge = (host: string, port: number | undefined) => Promise<boolean>;

/** The engine's end of a helper process. It serves one command at a time. */
export class Helper {
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  #wrapping: { resolve(line: string): void; reject(error: Error): void } | undefined;
  #judge: ConnectionJudge | undefined;
  #errors = '';

  constructor(cwd: string, environment: Environment) {
    this.#child = spawn(process.execPath, [fileURLToPath(new URL(ENTRY, import.meta.url))], {
      cwd,
      // In the desktop app, `execPath` is the app.
      env: { ...environment, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // Out of reach of Ctrl+C, and with a group by which its relay can be ended too.
      detached: true,
    });
    this.#child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#errors = (this.#errors + text).slice(-KEPT_ERROR_CHARACTERS);
    });
    this.#child.on('message', (message: FromHelper) => void this.#receive(message));
    this.#ended = new Promise((resolve) => {
      const onEnd = (reason: string) => {
        this.#killGroup();
        this.#wrapping?.reject(new Error(`Its helper process ended: ${reason}`));
        resolve();
      };
      this.#child.on('error', (error) => onEnd(error.message));
      this.#child.on('exit', (status, signal) =>
        onEnd(/^\w*Error.*/m.exec(this.#errors)?.[0] ?? signal ?? `status ${status}`),
      );
    });
  }

  get isAlive(): boolean {
    return this.#child.connected;
  }

  /** The shell line that runs `script` confined. `judge` decides on hosts until `finish`. */
  wrap(script: string, config: SandboxRuntimeConfig, judge: ConnectionJudge): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#wrapping = { resolve, reject };
      this.#judge = judge;
      this.#tell({ type: 'wrap', script, config });
    });
  }

  finish(): void {
    this.#judge = undefined;
    this.#tell({ type: 'command_over' });
  }

  async close(): Promise<void> {
    if (this.isAlive) this.#child.disconnect();
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), EXIT_PATIENCE_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  async #receive(message: FromHelper): Promise<void> {
    if (message.type === 'wrapped') this.#wrapping?.resolve(message.line);
    else if (message.type === 'failed') this.#wrapping?.reject(new Error(message.problem));
    else {
      const allowed = await this.#judge?.(message.host, message.port).catch(() => false);
      this.#tell({ type: 'answer', id: message.id, allowed: allowed === true });
    }
  }

  #tell(message: ToHelper): void {
    // If it cannot be told, it has ended, which is reported where that is seen.
    this.#child.send(message, () => undefined);
  }

  #killGroup(): boolean {
    try {
      return this.#child.pid !== undefined && process.kill(-this.#child.pid, 'SIGKILL');
    } catch {
      return false;
    }
  }
}
