import { Emitter } from '../../core/emitter';
import { Coalescer, pause } from '../../core/timing';
import type { Exit, Terminal } from '../../platform/processes/terminal';
import { asPaste, holdsKeys, TypedLine } from './keys';
import { Pace } from './pace';
import { SignReader } from './signs';

const LOOK_EVERY_MS = 50;
/** For the echo of the last keys, and so that an Enter is not taken for a part of a paste. */
const SETTLE_MS = 200;
const COMPARED_CHARACTERS = 24;

export interface ProgramListener {
  /** The user has entered something, which is held back. The line is given if the screen shows it. */
  entered(line: string | undefined): void;
  /** It has gone back to work, or ended, by itself. */
  stirred(): void;
  changed(): void;
}

/** One start of a program. Keys that may set it to work wait until a checkpoint is open. */
export class Program {
  exit: Exit | undefined;
  isAsking = false;
  hasRung = false;
  readonly #changed = new Emitter();
  readonly #reader: SignReader;
  readonly #pace: Pace;
  readonly #line = new TypedLine();
  readonly #looker = new Coalescer(LOOK_EVERY_MS, () => this.#pace.look());
  #held: string | undefined;
  #isOpen = false;

  constructor(
    readonly terminal: Terminal,
    private readonly listener: ProgramListener,
  ) {
    this.#reader = new SignReader(terminal.screen, () => this.#pace.ring());
    this.#pace = new Pace(() => this.#reader.read(), {
      paused: ({ isAsking }) => this.#set({ isAsking }),
      stirred: () => {
        this.#set({ isAsking: false, hasRung: false });
        listener.stirred();
      },
      rang: () => this.#set({ hasRung: true }),
    });
    terminal.gate = (data) => this.#take(data);
    terminal.drawn.on(() => this.exit ?? this.#looker.request());
    terminal.screen.onResize(() => this.#pace.touch());
    terminal.exited.on((exit) => {
      this.#looker.cancel();
      this.#pace.close();
      this.#set({ exit, isAsking: false, hasRung: false });
      listener.stirred();
    });
  }

  get holdsKeys(): boolean {
    return this.#held !== undefined;
  }

  /** Whether it is at work, or has keys waiting for it. */
  get isDue(): boolean {
    return !this.exit && (this.#pace.isWorking || this.holdsKeys);
  }

  /** Lets keys through until it pauses or ends. A message is typed first. */
  async work(message?: string): Promise<void> {
    const { terminal } = this;
    this.#isOpen = true;
    this.#set({ isAsking: false, hasRung: false });
    if (message !== undefined) {
      terminal.type(asPaste(message, terminal.screen.modes.bracketedPasteMode));
      await pause(SETTLE_MS);
      terminal.type('\r');
    }
    if (!this.exit && (message !== undefined || this.holdsKeys)) this.#pace.work();
    this.release();
    await this.until(() => !this.isDue);
    this.#isOpen = false;
  }

  noteSeen(): void {
    if (this.hasRung) this.#set({ hasRung: false });
  }

  release(): void {
    const held = this.#held;
    this.#held = undefined;
    if (held) this.terminal.type(held);
  }

  drop(): void {
    this.#held = undefined;
  }

  /** Also resolves when it ends. */
  until(isOver: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const look = () => (this.exit !== undefined || isOver()) && resolve(stop());
      const stop = this.#changed.on(look);
      look();
    });
  }

  #set(changes: Partial<Pick<Program, 'exit' | 'isAsking' | 'hasRung'>>): void {
    Object.assign(this, changes);
    this.#changed.emit();
    this.listener.changed();
  }

  #take(data: string): void {
    const { terminal } = this;
    if (this.exit || !holdsKeys(data)) return terminal.type(data);
    const entered = this.#line.add(data);
    this.#pace.touch();
    this.noteSeen();
    if (this.#isOpen) {
      // A pause must not be declared between an Enter and the work that it starts.
      if (entered) this.#pace.work();
      terminal.type(data);
    } else if (this.#held !== undefined) this.#held += data;
    else if (this.isAsking) {
      this.#held = data;
      this.#changed.emit();
    } else if (!entered) terminal.type(data);
    else {
      terminal.type(data.slice(0, entered.enterAt));
      this.#held = data.slice(entered.enterAt);
      void pause(SETTLE_MS).then(() => this.listener.entered(this.#ifShown(entered.line)));
    }
  }

  /** A password is not echoed, and must not reach the log. */
  #ifShown(line: string): string | undefined {
    const bare = (text: string) => text.replace(/[\s│|]/g, '');
    const [wanted, shown] = [bare(line), bare(this.#reader.read().text)];
    return wanted && shown.includes(wanted.slice(-COMPARED_CHARACTERS)) ? line : undefined;
  }
}
