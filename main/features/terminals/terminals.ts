import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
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
import { savedFolder, SavedTerminal, type Saved } from './saved-terminals';

interface Place {
  cwd: string;
  environment: Environment;
}

type OpenOptions = Job & { inBackground?: boolean };

/** A shell of the user's own, which outlasts a restart. */
export interface ShellPlace extends Place {
  savedIn: string;
  /** Says that a person is at work in it, until the presence is left. */
  onUse: () => Promise<Presence>;
}

interface Split {
  from: string;
  side: 'right' | 'below';
}

type Position = Pick<Saved, 'tab' | 'column' | 'order'>;

interface Open {
  cwd: string;
  terminal: Terminal;
  tab: TerminalTab;
  order: number;
  saved?: SavedTerminal;
  /** An agent's program is shown in its session, and not among the folder's tabs. */
  isApart: boolean;
}

const MOST_TABS = 20;
const SETTLE_MS = 300;

/** The open terminals. They belong to a workspace, so its sessions share them. */
export class Terminals {
  readonly #open = new Map<string, Open>();
  /** The folders whose earlier terminals have been looked for. */
  readonly #restored = new Set<string>();
  readonly #removals = new Set<Promise<void>>();
  readonly #viewers = new Map<string, TerminalViewer>();
  readonly #changed = new Emitter<string>();
  readonly #widthChanged = new Emitter<AmbiguousWidth>();
  readonly #inTurn = pLimit(1);
  #ambiguousWidth: AmbiguousWidth = 'narrow';

  constructor(
    private readonly home: Home,
    /** Is told why a terminal could not be saved or brought back, which stops no work. */
    private readonly report: (error: unknown) => void,
  ) {}

  async followSettings(): Promise<void> {
    const { ambiguousWidth } = await preferencesOrDefaults(this.home);
    if (ambiguousWidth === this.#ambiguousWidth) return;
    for (const { terminal } of this.#open.values()) terminal.ambiguousWidth = ambiguousWidth;
    this.#widthChanged.emit((this.#ambiguousWidth = ambiguousWidth));
  }

  open(place: Place, size: TerminalSize, options: OpenOptions = {}): Promise<TerminalTab> {
    return this.#inTurn(
      async () => (await this.#start(place, size, options, this.#position(place.cwd))).tab,
    );
  }

  /** One at a time, so that two windows that both want a first terminal get the same one. */
  async openShell(
    place: ShellPlace,
    size: TerminalSize,
    { unlessOpen, split }: { unlessOpen?: boolean; split?: Split },
  ): Promise<TerminalTab> {
    await this.restore(place);
    return this.#inTurn(async () => {
      const { cwd, savedIn } = place;
      const [first] = this.#tabsIn(cwd);
      if (unlessOpen && first) return first;
      const record = { cwd, size, scrollback: '', ...this.#position(cwd, split) };
      const saved = await SavedTerminal.create(savedIn).catch((error) => void this.report(error));
      return this.#startShell(place, record, saved);
    });
  }

  /** Starts a new shell under each scrollback that an earlier run has left in the folder. */
  restore(place: ShellPlace): Promise<void> {
    const bringBack = async () => {
      if (this.#restored.has(place.cwd)) return;
      this.#restored.add(place.cwd);
      for (const [saved, record] of await SavedTerminal.leftIn(place.savedIn, place.cwd))
        await this.#startShell(place, record, saved).catch(this.report);
    };
    return this.#inTurn(bringBack).catch(this.report);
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
    const removal = found.saved?.remove().catch(this.report);
    if (removal) this.#removals.add(removal);
    void removal?.then(() => this.#removals.delete(removal));
    this.#changed.emit(found.cwd);
  }

  share(id: string, isShared: boolean): void {
    const found = this.#find(id);
    found.tab = { ...found.tab, isShared };
    this.#changed.emit(found.cwd);
  }

  runningIn(cwd: string): Terminal[] {
    return this.#tabsIn(cwd).map(({ id }) => this.get(id));
  }

  sharedIn(cwd: string): Terminal[] {
    return this.#tabsIn(cwd).flatMap(({ id, isShared }) => (isShared ? this.get(id) : []));
  }

  /** For a checkout that is about to go. What was saved of it goes too, also by an earlier run. */
  async closeInside(projectId: string, folder: string): Promise<void> {
    const inside = [...this.#open].filter(([, { cwd }]) => isInside(folder, cwd));
    for (const [id] of inside) this.close(id);
    await Promise.all([...this.#removals, ...inside.map(([, { terminal }]) => terminal.end())]);
    const savedIn = savedFolder(this.home, projectId, folder);
    await rm(savedIn, { recursive: true, force: true }).catch(this.report);
  }

  async closeAll(): Promise<void> {
    await this.#inTurn(() => {});
    const leavings = [...this.#open].flatMap(([id, open]) => {
      const leaving = open.saved?.leave();
      open.saved = undefined;
      this.close(id);
      return leaving ?? [];
    });
    await Promise.all([...leavings, ...this.#removals]);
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

  #openIn(cwd: string): Open[] {
    const here = [...this.#open.values()].filter((each) => each.cwd === cwd && !each.isApart);
    return here.sort((a, b) => a.order - b.order);
  }

  #tabsIn(cwd: string): TerminalTab[] {
    return this.#openIn(cwd).map(({ tab }) => tab);
  }

  /** A new tab comes last. A split follows the terminal that it comes from, or that one's column. */
  #position(cwd: string, split?: Split): Position {
    const here = this.#openIn(cwd);
    const last = Math.max(Date.now(), (here.at(-1)?.order ?? 0) + 1);
    if (!split) return { tab: randomUUID(), column: randomUUID(), order: last };
    const from = here.find(({ tab }) => tab.id === split.from);
    if (!from) throw CoppiceError.notFound`That terminal has closed.`;
    const { tab, column } = from.tab;
    const isBelow = split.side === 'below';
    const before = isBelow ? from : (here.findLast((each) => each.tab.column === column) ?? from);
    const after = here[here.indexOf(before) + 1];
    const order = after ? (before.order + after.order) / 2 : last;
    return { tab, column: isBelow ? column : randomUUID(), order };
  }

  async #startShell(place: ShellPlace, record: Saved, saved?: SavedTerminal): Promise<TerminalTab> {
    const { size, scrollback } = record;
    const open = await this.#start(place, size, { scrollback }, record).catch(
      async (error: unknown) => {
        await saved?.leave();
        throw error;
      },
    );
    watchUse(open.terminal, place.onUse);
    open.saved = saved;
    saved?.follow(open.terminal, record, this.report);
    return open.tab;
  }

  async #start(
    { cwd, environment }: Place,
    size: TerminalSize,
    job: OpenOptions,
    { tab, column, order }: Position,
  ): Promise<Open> {
    if (this.#tabsIn(cwd).length >= MOST_TABS)
      throw CoppiceError.usage`A folder has at most ${MOST_TABS} terminals. Close one first.`;
    await this.followSettings();
    const terminal = await Terminal.start(cwd, environment, size, job).catch((error: unknown) => {
      throw CoppiceError.failed`Cannot start a shell in ${cwd}: ${wordsOf(error)}`;
    });
    terminal.ambiguousWidth = this.#ambiguousWidth;
    const { id, title } = terminal;
    const open = {
      cwd,
      terminal,
      order,
      isApart: job.program !== undefined,
      tab: { id, title, tab, column, inBackground: job.inBackground },
    };
    this.#open.set(id, open);
    // What a command printed last is worth reading, so its tab stays.
    if (!job.command && !job.program) terminal.exited.on(() => this.close(id));
    this.#changed.emit(cwd);
    return open;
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
