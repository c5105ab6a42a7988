import { Emitter } from '../../core/emitter';
import { Coalescer, pause } from '../../core/timing';
import type { Exit, Terminal } from '../../platform/processes/terminal';
import { asPaste, holdsKeys, TypedLine } from './keys';
import { Pace } from './pace';
import { hasAppeared, isShown, Prompts } from './prompts';
import { shapeOf, SignReader } from './signs';

const LOOK_EVERY_MS = 50;
/** For the echo of the last keys, and so that an Enter is not taken for a part of a paste. */
const SETTLE_MS = 200;
/** How long a paste may take to show. */
const APPEAR_MS = 5000;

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
  readonly #prompts = new Prompts();
  readonly #looker = new Coalescer(LOOK_EVERY_MS, () => this.#look());
  /** The shape of the screen on which a message could not be given. */
  #withheldAt: string | undefined;
  /** A paste has changed the screen without showing on it, so another might double it. */
  #isInDoubt = false;
  #isInsistedOn = false;
  #held: string | undefined;
  #isOpen = false;

  constructor(
    readonly terminal: Terminal,
    private readonly listener: ProgramListener,
  ) {
    this.#reader = new SignReader(terminal.screen, () => this.#pace.ring());
    this.#pace = new Pace(() => this.#reader.read(), {
      paused: (signs) => {
        this.#prompts.notePause(signs);
        this.#set({ isAsking: signs.isAsking });
      },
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

  /** A message waits, since what is on the screen may be a question. It counts as one meanwhile. */
  get withholds(): boolean {
    return this.isAsking && this.#withheldAt !== undefined;
  }

  /** Lets keys through until it pauses or ends. */
  async work(): Promise<void> {
    this.#open();
    if (!this.exit && this.holdsKeys) this.#pace.work();
    this.release();
    await this.until(() => !this.isDue);
    this.#isOpen = false;
  }

  /** Enters the message and works on it, or withholds it. */
  async give(message: string, onGiven: () => void): Promise<void> {
    const isInsistedOn = this.#isInsistedOn;
    this.#isInsistedOn = false;
    if (this.isDue) return this.work();
    this.#open();
    if ((await this.#paste(message, isInsistedOn)) && !this.exit) {
      this.terminal.type('\r');
      onGiven();
      this.#pace.work();
    } else if (!this.isDue && !this.exit) {
      [this.#isOpen, this.#withheldAt] = [false, shapeOf(this.#reader.read().text)];
      return this.#set({ isAsking: true });
    }
    await this.work();
  }

  /** The user says that the withheld message belongs where the cursor is, or drops it. */
  settle(typesIt: boolean): void {
    [this.#isInsistedOn, this.#isInDoubt, this.#withheldAt] = [typesIt, false, undefined];
    this.#set({ isAsking: false });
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

  #open(): void {
    [this.#isOpen, this.#withheldAt] = [true, undefined];
    this.#set({ isAsking: false, hasRung: false });
  }

  /** Returns whether an Enter would send the message, and do nothing else. */
  async #paste(message: string, isInsistedOn: boolean): Promise<boolean> {
    const before = this.#reader.read();
    if (isInsistedOn) this.#prompts.learn(before);
    else if (this.#isInDoubt || !this.#prompts.takesMessage(before)) return false;
    this.#pace.touch();
    this.terminal.type(asPaste(message, before.takesPastes));
    for (let waited = 0; waited < APPEAR_MS && !this.exit; waited += SETTLE_MS) {
      await pause(SETTLE_MS);
      if (isInsistedOn || hasAppeared(message, before, this.#reader.read())) return true;
    }
    this.#isInDoubt = shapeOf(this.#reader.read().text) !== shapeOf(before.text);
    return false;
  }

  #look(): void {
    this.#pace.look();
    if (!this.withholds || this.#withheldAt === shapeOf(this.#reader.read().text)) return;
    // Its prompt may have come.
    this.#withheldAt = undefined;
    this.#pace.work();
    this.#set({ isAsking: false });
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
    return isShown(line, this.#reader.read()) ? line : undefined;
  }
}
