import { join } from 'node:path';
import type { AgentSession } from '../../engine/session/agent-session';
import type { Sessions } from '../../engine/session/sessions';
import type { Home } from '../../platform/config/home';
import { Dispatcher } from './dispatcher';
import type { TeamJournal } from './journal';
import { Mailbox } from './mailbox';
import { TeamStore } from './store';

/** A session's place in a team. */
export interface Seat {
  name: string;
  dispatcher: Dispatcher;
}

/** The teams of all projects, and the sessions in memory that take part in them. */
export class Teams {
  readonly #stores = new Map<string, TeamStore>();
  readonly #dispatchers = new Map<TeamJournal, Dispatcher>();
  readonly #mailboxes = new WeakMap<AgentSession, Mailbox>();
  #isClosed = false;

  constructor(
    private readonly home: Home,
    private readonly sessions: Sessions,
  ) {
    sessions.changed.on((session) => {
      const mailbox = this.#mailboxes.get(session) ?? new Mailbox(session, this);
      this.#mailboxes.set(session, mailbox);
      mailbox.follow();
    });
  }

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
    const dispatcher = this.#dispatchers.get(journal) ?? new Dispatcher(journal, this.sessions);
    this.#dispatchers.set(journal, dispatcher);
    if (this.#isClosed) void dispatcher.close();
    return dispatcher;
  }

  async named(projectId: string, name: string): Promise<Dispatcher> {
    const store = this.storeOf(projectId);
    await store.refresh();
    return this.dispatcherOf(store.get(name));
  }

  seatOf({ id, workspace }: AgentSession): Seat | undefined {
    for (const journal of this.#stores.get(workspace.projectId)?.all ?? []) {
      const name = journal.team.nameOf(id);
      if (name) return { name, dispatcher: this.dispatcherOf(journal) };
    }
    return undefined;
  }

  /** Comes before the sessions close, so that nobody is woken, or reported as stopped. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const parts = [...this.#dispatchers.values(), ...this.#stores.values()];
    await Promise.all(parts.map((part) => part.close()));
  }
}
