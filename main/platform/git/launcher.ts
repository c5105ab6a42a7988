// Starting a program stops the thread that does it, and the longer the larger its process is. So
// an engine that keeps running git hands that over to a small process.
import { spawn, type ChildProcess } from 'node:child_process';
import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { msg, PhrasedError } from '../../core/text/phrase';
import { execute, type Executed, type Execution } from './execute';
import type { FromLauncher, ToLauncher } from './launcher-main';

const ENTRY = import.meta.url.endsWith('.ts') ? 'launcher-main.ts' : 'git-launcher.cjs';
/** A short run never gets so far, and is spared the process. */
const STARTS_BEFORE_HANDING_OVER = 300;

export class Launcher {
  readonly #waiting = new Map<number, (answer: Executed | Error) => void>();
  /** Set once the child is ready. */
  #child: ChildProcess | undefined;
  #ownStarts = 0;
  #lastId = 0;

  constructor(private readonly startsBeforeHandingOver = STARTS_BEFORE_HANDING_OVER) {}

  async execute(execution: Execution, signal?: AbortSignal): Promise<Executed> {
    const child = this.#child;
    if (!child?.connected || signal?.aborted) {
      if (++this.#ownStarts === this.startsBeforeHandingOver) this.#start();
      return execute(execution, signal);
    }
    const id = ++this.#lastId;
    // If it cannot be told, it has ended, which is reported where that is seen.
    const tell = (message: ToLauncher) => void child.send(message, () => undefined);
    const stop = () => tell({ id });
    tell({ id, execution });
    signal?.addEventListener('abort', stop);
    keepsUsAlive(child, true);
    const answer = await new Promise<Executed | Error>((resolve) => this.#waiting.set(id, resolve));
    this.#waiting.delete(id);
    signal?.removeEventListener('abort', stop);
    if (this.#waiting.size === 0) keepsUsAlive(child, false);
    if (answer instanceof Error) throw answer;
    return answer;
  }

  /** A child that never gets ready is not tried again, and nothing is lost but time. */
  #start(): void {
    const entry = fileURLToPath(new URL(ENTRY, import.meta.url));
    const child = spawn(process.execPath, ['--max-semi-space-size=1', entry], {
      cwd: parse(entry).root,
      // In the desktop app, `execPath` is the app.
      env: { ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
      windowsHide: true,
    });
    child.on('error', () => undefined);
    child.on('message', (message: FromLauncher) => {
      if (message === 'ready') return void (this.#child = child);
      const answer = 'executed' in message ? message.executed : new Error(message.problem);
      this.#waiting.get(message.id)?.(answer);
    });
    child.on('exit', () => {
      if (this.#child !== child) return;
      [this.#child, this.#ownStarts] = [undefined, 0];
      // These commands may have run, so they are not run again.
      for (const answer of this.#waiting.values())
        answer(new PhrasedError(msg`The process that ran git was ended.`));
    });
    keepsUsAlive(child, false);
  }
}

function keepsUsAlive(child: ChildProcess, does: boolean): void {
  for (const handle of [child, child.channel]) handle?.[does ? 'ref' : 'unref']();
}
