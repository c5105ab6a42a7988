import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { SerializeAddon } from '@xterm/addon-serialize';
import type { Terminal as Screen } from '@xterm/headless';
import type { IPty } from 'node-pty';
import pLimit from 'p-limit';
import { addWidths, type AmbiguousWidth } from '../../../language/widths';
import { Emitter, type Dispose } from '../../core/emitter';
import { pause as wait } from '../../core/timing';
import type { Environment } from '../config/home';
import { interactiveShell, type Invocation } from './platform';
import { linesUpwards, scrollbackOf } from './scrollback';
import { newTree, type Tree } from './trees';

export interface TerminalSize {
  columns: number;
  rows: number;
}

/** What to run in place of an interactive shell. */
export interface Job {
  command?: string;
  /** In place of a command. All that it starts ends with it, and with Coppice. */
  program?: Invocation;
  title?: string;
  variables?: Environment;
  /** What an earlier terminal has left, to stand above the first prompt. */
  scrollback?: string;
}

export interface Exit {
  exitCode: number;
  signal?: number;
}

export interface TerminalViewer {
  /** Escape sequences that redraw the screen and its scrollback as they are now. */
  screen: string;
  /** Tells how many characters the viewer has drawn. */
  acknowledge(characters: number): void;
  detach: Dispose;
}

const SCROLLBACK_LINES = 5000;
const LAST_ROWS = 300;
const RULE_COLUMNS = 40;
const PAUSE_ABOVE = 200_000;
const RESUME_BELOW = 20_000;
const BATCH_MS = 4;

/** A dim rule. Windows clears the screen for a new shell, so there all is scrolled off it first. */
function endOfScrollback({ columns, rows }: TerminalSize, platform: NodeJS.Platform): string {
  const rule = `\r\n\x1b[2m${'-'.repeat(Math.min(columns, RULE_COLUMNS))}\x1b[0m`;
  return rule + (platform === 'win32' ? `${'\r\n'.repeat(rows)}\x1b[H` : '\r\n');
}

/** An app that is started from the Dock has no locale, and a shell then garbles all but ASCII. */
export function missingLocale(environment: Environment, platform: NodeJS.Platform): Environment {
  const { LC_ALL, LC_CTYPE, LANG } = environment;
  if (platform === 'win32' || LC_ALL || LC_CTYPE || LANG) return {};
  // These are the ones that every installation has.
  return { LANG: platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' };
}

/**
 * A shell on a pseudo-terminal. A screen without a display mirrors it, so that a viewer who comes
 * later gets the same picture, full-screen programs included.
 */
export class Terminal {
  readonly id = randomUUID();
  readonly exited = new Emitter<Exit>();
  readonly printed = new Emitter<string>();
  /** Someone has entered a line. */
  readonly entered = new Emitter();
  /** The mirror has changed. */
  readonly drawn = new Emitter();
  /** Gets what a viewer types, in the program's place, and passes it on with `type`. */
  gate: ((data: string) => void) | undefined;
  readonly #viewers = new Set<{ send: (data: string) => void; unread: number }>();
  readonly #inTurn = pLimit(1);
  #batch = '';
  #unparsed = 0;
  #paused = false;
  #alive = true;
  #ending: Promise<void> | undefined;

  private constructor(
    readonly title: string,
    private readonly shell: IPty,
    /** The mirror. */
    readonly screen: Screen,
    private readonly serializer: SerializeAddon,
    private readonly tree?: Tree,
  ) {
    shell.onData((data) => this.#collect(data));
    // Some programs give up if nothing tells them where the cursor is. A viewer answers for itself.
    screen.onData((reply) => this.#viewers.size === 0 && this.#alive && shell.write(reply));
    shell.onExit((exit) => {
      this.#alive = false;
      void this.end().then(() => tree?.exited());
      this.exited.emit(exit);
    });
  }

  get pid(): number {
    return this.shell.pid;
  }

  static async start(
    cwd: string,
    environment: Environment,
    size: TerminalSize,
    job: Job = {},
  ): Promise<Terminal> {
    const [pty, headless, serialize, unicode] = await Promise.all([
      import('node-pty'),
      import('@xterm/headless'),
      import('@xterm/addon-serialize'),
      import('@xterm/addon-unicode11'),
    ]);
    const dimensions = { cols: size.columns, rows: size.rows };
    const options = { ...dimensions, scrollback: SCROLLBACK_LINES, allowProposedApi: true };
    const screen = new headless.default.Terminal(options);
    const serializer = new serialize.default.SerializeAddon();
    screen.loadAddon(serializer);
    addWidths(screen, new unicode.default.Unicode11Addon());
    if (job.scrollback) {
      const text = job.scrollback + endOfScrollback(size, process.platform);
      await new Promise<void>((drawn) => screen.write(text, drawn));
    }
    const { program, args } = job.program ?? interactiveShell(environment, process.platform);
    const tree =
      job.program &&
      newTree({ shell: process.platform === 'win32' ? undefined : '/bin/sh', environment });
    const env = {
      ...environment,
      ...missingLocale(environment, process.platform),
      ...job.variables,
      ...tree?.mark,
      COLORTERM: 'truecolor',
      TERM_PROGRAM: 'Coppice',
      COPPICE_INTERACTIVE: (job.command ?? job.program) ? '0' : '1',
    };
    const shell = pty.spawn(program, job.command ? [...args, '-c', job.command] : args, {
      ...dimensions,
      name: 'xterm-256color',
      cwd,
      env,
    });
    tree?.started(shell.pid);
    return new Terminal(job.title ?? basename(program, '.exe'), shell, screen, serializer, tree);
  }

  get size(): TerminalSize {
    return { columns: this.screen.cols, rows: this.screen.rows };
  }

  /** For what is printed from now on. */
  set ambiguousWidth(width: AmbiguousWidth) {
    this.screen.unicode.activeVersion = width;
  }

  /** As plain text, in whole lines. */
  lastLines(): string {
    const buffer = this.screen.buffer.active;
    return [...linesUpwards(buffer, Math.max(0, buffer.length - LAST_ROWS))]
      .reverse()
      .map(({ text }) => text)
      .join('\n')
      .trimEnd();
  }

  /** What a later terminal can start with. It leaves out a full-screen program, and masks keys. */
  picture(): Promise<{ size: TerminalSize; scrollback: string }> {
    return this.#inTurn(async () => {
      await new Promise<void>((resolve) => this.screen.write('', resolve));
      const scrollback = await scrollbackOf(this.screen.buffer.normal, this.serializer);
      return { size: this.size, scrollback };
    });
  }

  /** Resolves once the mirror has all that was printed so far. */
  async settled(): Promise<void> {
    await wait(2 * BATCH_MS);
    await new Promise<void>((resolve) => this.#change(() => this.screen.write('', resolve)));
  }

  attach(send: (data: string) => void): TerminalViewer {
    const viewer = { send, unread: 0 };
    this.#viewers.add(viewer);
    return {
      screen: this.serializer.serialize(),
      acknowledge: (characters) => {
        viewer.unread = Math.max(0, viewer.unread - characters);
        this.#regulate();
      },
      detach: () => {
        this.#viewers.delete(viewer);
        this.#regulate();
      },
    };
  }

  write(data: string): void {
    if (this.gate) this.gate(data);
    else this.type(data);
  }

  type(data: string): void {
    if (!this.#alive) return;
    if (/[\r\n]/.test(data)) this.entered.emit();
    this.shell.write(data);
  }

  /** Whether the shell has a child, in the background too. Where that cannot be told, it may have. */
  async runsProgram(): Promise<boolean> {
    const { pid } = this.shell;
    if (process.platform === 'linux')
      return (await readFile(`/proc/${pid}/task/${pid}/children`, 'utf8').catch(() => '?')) !== '';
    if (process.platform === 'win32') return true;
    // The status 1 says that there is none.
    return new Promise((resolve) =>
      execFile('/usr/bin/pgrep', ['-P', String(pid)], (error) => resolve(error?.code !== 1)),
    );
  }

  resize({ columns, rows }: TerminalSize): void {
    if (!this.#alive) return;
    this.shell.resize(columns, rows);
    this.#change(() => this.screen.resize(columns, rows));
  }

  close(): void {
    this.#viewers.clear();
    this.#regulate();
    void this.end();
  }

  /** Ends what runs in it, and keeps the screen. For a `program`, resolves when all of that is gone. */
  end(): Promise<void> {
    if (!this.tree && this.#alive) this.shell.kill();
    return (this.#ending ??= this.tree?.end() ?? Promise.resolve());
  }

  #collect(data: string): void {
    if (this.#batch === '') setTimeout(() => this.#parseBatch(), BATCH_MS);
    this.#batch += data;
    this.#unparsed += data.length;
    this.#regulate();
  }

  /** Viewers get output only once the mirror has it, so a snapshot and what follows never overlap. */
  #parseBatch(): void {
    const data = this.#batch;
    this.#batch = '';
    this.printed.emit(data);
    const passOn = () => {
      this.#unparsed -= data.length;
      for (const viewer of this.#viewers) {
        viewer.unread += data.length;
        viewer.send(data);
      }
      this.drawn.emit();
      this.#regulate();
    };
    this.#change(() => this.screen.write(data, passOn));
  }

  /** The mirror stands still while a picture is taken of it. */
  #change(work: () => void): void {
    if (this.#inTurn.activeCount + this.#inTurn.pendingCount === 0) work();
    else void this.#inTurn(work);
  }

  /** Holds the shell back while a screen is behind. */
  #regulate(): void {
    const behind = Math.max(this.#unparsed, ...[...this.#viewers].map(({ unread }) => unread));
    const pause = behind > (this.#paused ? RESUME_BELOW : PAUSE_ABOVE);
    if (pause === this.#paused || !this.#alive) return;
    this.#paused = pause;
    if (pause) this.shell.pause();
    else this.shell.resume();
  }
}
