import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import type { AmbiguousWidth } from '../../../language/widths';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError, wordsOf } from '../../core/text/phrase';
import { Coalescer } from '../../core/timing';
import type { Presence } from '../../engine/checkpoints/writers';
import type { Environment, Home } from '../../platform/config/home';
import { preferencesOrDefaults } from '../../platform/config/preferences';
import { isInside } from '../../platform/files/real-path';
import {
  Terminal,
  type Job,
  type TerminalSize,
  type TerminalViewer,
} from '../../platform/processes/terminal';
import type { TerminalEvent, TerminalTab } from './contract';

interface Place {
  cwd: string;
  environment: Environment;
}

type OpenOptions = Job & {
  unlessOpen?: boolean;
  inBackground?: boolean;
  /** Says that a person is at work in it, until the presence is left. */
  onUse?: () => Promise<Presence>;
};

const MOST_TABS = 20;
const SETTLE_MS = 300;

/** The open terminals. They belong to a workspace, so its sessions share them. */
export class Terminals {
  readonly #open = new Map<string, { cwd: string; terminal: Terminal; tab: TerminalTab }>();
  readonly #viewers = new Map<string, TerminalViewer>();
  readonly #changed = new Emitter<string>();
  readonly #widthChanged = new Emitter<AmbiguousWidth>();
  readonly #inTurn = pLimit(1);
  #ambiguousWidth: AmbiguousWidth = 'narrow';

  constructor(private readonly home: Home) {}

  async followSettings(): Promise<void> {
    const { ambiguousWidth } = await preferencesOrDefaults(this.home);
    if (ambiguousWidth === this.#ambiguousWidth) return;
    for (const { terminal } of this.#open.values()) terminal.ambiguousWidth = ambiguousWidth;
    this.#widthChanged.emit((this.#ambiguousWidth = ambiguousWidth));
  }

  /** One at a time, so that two windows that both want a first terminal get the same one. */
  open(place: Place, size: TerminalSize, options: OpenOptions = {}): Promise<TerminalTab> {
    return this.#inTurn(
      () =>
        (options.unlessOpen ? this.#tabsIn(place.cwd)[0] : undefined) ??
        this.#start(place, size, options),
    );
  }

  has(id: string): boolean {
    return this.#open.has(id);
  }

  get(id: string): Terminal {
    return this.#find(id).terminal;
  }

  close(id: string): void {
    const found = this.#open.get(id);
    if (!found) return;
    this.#open.delete(id);
    found.terminal.close();
    this.#changed.emit(found.cwd);
  }

  share(id: string, isShared: boolean): void {
    const found = this.#find(id);
    found.tab = { ...found.tab, isShared };
    this.#changed.emit(found.cwd);
  }

  sharedIn(cwd: string): Terminal[] {
    return this.#tabsIn(cwd).flatMap(({ id, isShared }) => (isShared ? this.get(id) : []));
  }

  closeInside(folder: string): void {
    for (const [id, { cwd }] of [...this.#open]) if (isInside(folder, cwd)) this.close(id);
  }

  async closeAll(): Promise<void> {
    await this.#inTurn(() => {});
    for (const id of [...this.#open.keys()]) this.close(id);
  }

  watchTabs(cwd: string, listener: (tabs: TerminalTab[]) => void): Dispose {
    listener(this.#tabsIn(cwd));
    return this.#changed.on((changed) => {
      if (changed === cwd) listener(this.#tabsIn(cwd));
    });
  }

  view(id: string, emit: (event: TerminalEvent) => void): Dispose {
    const terminal = this.get(id);
    const viewerId = randomUUID();
    const viewer = terminal.attach((data) => emit({ type: 'output', data }));
    this.#viewers.set(viewerId, viewer);
    emit({
      type: 'snapshot',
      viewerId,
      screen: viewer.screen,
      ...terminal.size,
      ambiguousWidth: this.#ambiguousWidth,
    });
    const stop = this.#widthChanged.on((ambiguousWidth) => emit({ type: 'width', ambiguousWidth }));
    return () => {
      stop();
      this.#viewers.delete(viewerId);
      viewer.detach();
    };
  }

  acknowledge(viewerId: string, characters: number): void {
    this.#viewers.get(viewerId)?.acknowledge(characters);
  }

  #find(id: string) {
    const found = this.#open.get(id);
    if (!found) throw CoppiceError.notFound`That terminal has closed.`;
    return found;
  }

  #tabsIn(cwd: string): TerminalTab[] {
    const here = [...this.#open.values()].filter((each) => each.cwd === cwd);
    return here.map(({ tab }) => tab);
  }

  async #start(
    { cwd, environment }: Place,
    size: TerminalSize,
    job: OpenOptions,
  ): Promise<TerminalTab> {
    if (this.#tabsIn(cwd).length >= MOST_TABS)
      throw CoppiceError.usage`A folder has at most ${MOST_TABS} terminals. Close one first.`;
    await this.followSettings();
    const terminal = await Terminal.start(cwd, environment, size, job).catch((error: unknown) => {
      throw CoppiceError.failed`Cannot start a shell in ${cwd}: ${wordsOf(error)}`;
    });
    terminal.ambiguousWidth = this.#ambiguousWidth;
    if (job.onUse) watchUse(terminal, job.onUse);
    const tab = { id: terminal.id, title: terminal.title, inBackground: job.inBackground };
    this.#open.set(terminal.id, { cwd, terminal, tab });
    // What a command printed last is worth reading, so its tab stays.
    if (!job.command) terminal.exited.on(() => this.close(terminal.id));
    this.#changed.emit(cwd);
    return tab;
  }
}

/**
 * A person is at work in a terminal from the moment they enter a line until its shell runs nothing.
 * What changes meanwhile may be their doing, and not that of an agent's command.
 */
function watchUse(terminal: Terminal, enter: () => Promise<Presence>): void {
  let presence: Promise<Presence | undefined> | undefined;
  let lines = 0;
  const leave = async () => {
    const leaving = presence;
    presence = undefined;
    await (await leaving)?.leave();
  };
  // The shell prints its prompt when a program has ended.
  const look = new Coalescer(SETTLE_MS, async () => {
    const linesBefore = lines;
    if (presence && !(await terminal.runsProgram()) && lines === linesBefore) await leave();
  });
  terminal.entered.on(() => {
    lines++;
    presence ??= enter().catch(() => undefined);
    look.cancel();
    look.request();
  });
  terminal.printed.on(() => presence && look.request());
  terminal.exited.on(() => {
    look.cancel();
    void leave();
  });
}
