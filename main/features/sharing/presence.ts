import { Emitter, type Dispose } from '../../core/emitter';
import { Coalescer } from '../../core/timing';
import type { Caller } from '../../engine/api/routes';
import type { InvitationView, Person } from './contract';

const SETTLE_MS = 50;

/** The owner, or a guest with their invitation. */
export interface Visitor extends Caller {
  invitation?: InvitationView;
  /** The commands and topics that are open to a guest. */
  allowed?: string[];
}

/** Who is connected to this engine, and which conversations they have open. */
export class Presence {
  readonly changed = new Emitter();
  readonly #stays = new Set<{ caller: Visitor; sessionId?: string }>();
  readonly #announcer = new Coalescer(SETTLE_MS, () => this.changed.emit());

  get callers(): Visitor[] {
    return [...this.#stays].map(({ caller }) => caller);
  }

  /** Several pages on one invitation count as one person. */
  get people(): (Person & Pick<Visitor, 'invitation'>)[] {
    const people = new Map<string | null, Person & Pick<Visitor, 'invitation'>>();
    for (const { caller, sessionId } of this.#stays) {
      const { name: author, role, invitation } = caller;
      const invitationId = invitation?.id ?? null;
      const person = people.get(invitationId) ?? {
        author,
        role,
        invitationId,
        invitation,
        watching: [],
      };
      if (sessionId && !person.watching.includes(sessionId)) person.watching.push(sessionId);
      people.set(invitationId, person);
    }
    return [...people.values()];
  }

  /** Returns the way to leave. */
  enter(caller: Visitor, sessionId?: string): Dispose {
    const stay = { caller, sessionId };
    this.#stays.add(stay);
    this.#announce();
    return () => {
      this.#stays.delete(stay);
      this.#announce();
    };
  }

  #announce(): void {
    if (this.changed.size > 0) this.#announcer.request();
  }
}
