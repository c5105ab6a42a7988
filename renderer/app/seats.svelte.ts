import type { Backend } from '../backend/backend.svelte';
import { Session } from '../conversation/session.svelte';
import type { Navigator } from '../projects/navigator.svelte';
import { Stored } from '../ui/stored.svelte';
import type { Slot } from './arrangement';

export interface Seated {
  seat: Slot;
  session: Session;
}

/**
 * The one or two agents on screen. The navigator's is the active one, whichever seat it has, so
 * turning to the other moves no conversation.
 */
export class Seats {
  /** The agent that is not the active one, and whether it has the first seat. */
  readonly #other: Stored<{ sessionId: string; isFirst: boolean }>;
  readonly #otherId: string | undefined;
  readonly activeSeat: Slot;
  readonly all: Seated[];

  constructor(
    backend: Backend,
    private readonly navigator: Navigator,
    storageSuffix: string,
  ) {
    this.#other = new Stored(`beside${storageSuffix}`, {
      sessionId: '',
      isFirst: false,
    });
    this.#otherId = $derived.by(() => {
      const { shown, overview } = navigator;
      const other = overview.session(this.#other.value.sessionId);
      const isListed = other && overview.project(other.projectId);
      return shown && isListed && other.id !== shown.id ? other.id : undefined;
    });
    this.activeSeat = $derived(
      this.#otherId && this.#other.value.isFirst ? 'beside' : 'conversation',
    );
    const follow = (seat: Slot) => {
      const id = $derived(seat === this.activeSeat ? navigator.shown?.id : this.#otherId);
      const seated = $derived(id ? [{ seat, session: new Session(backend, id) }] : []);
      return () => seated;
    };
    const [first, second] = [follow('conversation'), follow('beside')];
    this.all = $derived([...first(), ...second()]);
  }

  get isPaired(): boolean {
    return this.#otherId !== undefined;
  }

  sessionIn(slot: Slot): Session | undefined {
    return this.all.find(({ seat }) => seat === slot)?.session;
  }

  /** Is told before the navigator opens a session. A third agent takes the active one's seat. */
  turningTo(sessionId: string): void {
    const [{ sessionId: otherId, isFirst }, activeId] = [
      this.#other.value,
      this.navigator.active?.id,
    ];
    if (otherId === activeId || !activeId) this.#other.reset();
    else if (otherId === sessionId) this.#other.value = { sessionId: activeId, isFirst: !isFirst };
  }

  /** Seats an agent beside the active one, in place of any other. */
  add(sessionId: string): void {
    this.#other.value = { sessionId, isFirst: this.activeSeat === 'beside' };
  }

  activate(seat: Slot): void {
    const session = this.sessionIn(seat);
    if (session && seat !== this.activeSeat) this.navigator.open(session.id);
  }

  /** The agent that stays fills both seats. */
  vacate(seat: Slot): void {
    this.activate(seat === 'beside' ? 'conversation' : 'beside');
    this.#other.reset();
  }
}
