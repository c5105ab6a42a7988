import { join } from 'node:path';
import type { SessionHandle } from '../../core/session-handle';
import type { Session } from '../../engine/session/session';
import type { Home } from '../../platform/config/home';
import { isCoordinator } from './coordinator';
import { Dispatcher } from './dispatcher';
import type { TeamJournal } from './journal';
import { TeamStore } from './store';
import type { TeamNeeds } from './work';

/** Until this is set, or the session coordinates, it is offered no team tool at all. */
export const WANTED_KEY = 'teams.wanted';

/** A session's place in a team. */
export interface Seat {
  name: string;
  session: Session;
  dispatcher: Dispatcher;
}

/** The teams of all projects, and the sessions in memory that take part in them. */
export class Teams {
  readonly #stores = new Map<string, TeamStore>();
  readonly #dispatchers = new Map<TeamJournal, Dispatcher>();
  #isClosed = false;

  constructor(
    private readonly home: Home,
    readonly needs: TeamNeeds,
  ) {}

  /** As of its latest reading. */
  storeOf(projectId: string): TeamStore {
    let store = this.#stores.get(projectId);
    if (!store) {
      store = new TeamStore(join(this.home.projectFolder(projectId), 'teams'));
      this.#stores.set(projectId, store);
      store.changed.on(({ journal, events }) => {
        if (events.length > 0) return this.#dispatchers.get(journal)?.hear(events);
        void this.#dispatchers.get(journal)?.close();
        this.#dispatchers.delete(journal);
      });
    }
    return store;
  }

  dispatcherOf(journal: TeamJournal): Dispatcher {
    const dispatcher = this.#dispatchers.get(journal) ?? new Dispatcher(journal, this.needs);
    this.#dispatchers.set(journal, dispatcher);
    if (this.#isClosed) void dispatcher.close();
    return dispatcher;
  }

  findSeat(handle: SessionHandle): Seat | undefined {
    const session = this.needs.sessions.of(handle);
    for (const journal of this.#stores.get(session.workspace.projectId)?.all ?? []) {
      const name = journal.team.nameOf(session.id);
      if (name) return { name, session, dispatcher: this.dispatcherOf(journal) };
    }
    return undefined;
  }

  seatOf(handle: SessionHandle): Seat {
    const seat = this.findSeat(handle);
    if (seat) return seat;
    throw new Error('You are in no team any more.');
  }

  mayFound(handle: SessionHandle): boolean {
    const isWanted =
      handle.getState(WANTED_KEY) === true || isCoordinator(this.needs.sessions.of(handle));
    return isWanted && !handle.parent && !this.findSeat(handle);
  }

  /** Comes before the sessions close, so that nobody is woken, or reported as stopped. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const parts = [...this.#dispatchers.values(), ...this.#stores.values()];
    await Promise.all(parts.map((part) => part.close()));
  }
}
