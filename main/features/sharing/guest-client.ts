import type * as Contract from '../../contract';
import type { Dispose } from '../../core/emitter';
import { msg } from '../../core/text/phrase';
import { isAtLeast } from '../../engine/api/define';
import { MaskingClient } from '../../engine/api/masking-client';
import type { Routes } from '../../engine/api/routes';
import { guestAuthor } from '../../engine/log/authors';
import { forbidden, Guest, type GuestNeeds } from './guest';
import { GUEST_COMMANDS } from './guest-commands';
import { GUEST_TOPICS } from './guest-topics';
import type { Visitor } from './presence';
import { liesWithin, type EventFilter, type Within } from './reach';

/** A guest's use of the engine. All that they ask for, and all that they get, passes here. */
export class GuestClient extends MaskingClient<Contract.Commands, Contract.Topics> {
  readonly #guest: Guest;
  readonly #allowed: string[];

  constructor(
    routes: Routes,
    private readonly needs: GuestNeeds,
    private readonly invitation: Contract.InvitationView,
  ) {
    const { role } = invitation;
    const allowed = Object.entries({ ...routes.commands, ...routes.topics })
      .filter(([name]) => name in GUEST_COMMANDS || name in GUEST_TOPICS)
      .filter(([name]) => invitation.seesFiles || !name.startsWith('files/'))
      .filter(([, { definition }]) => isAtLeast(role, definition.role))
      .map(([name]) => name);
    const visitor: Visitor = { role, name: guestAuthor(invitation.name), invitation, allowed };
    super(routes, visitor, needs.log);
    this.#guest = new Guest(needs, invitation);
    this.#allowed = allowed;
  }

  protected override isOpen(name: string): boolean {
    const ending = this.needs.sharing.endingOf(this.invitation.id);
    const why = ending === 'expired' ? msg`expired` : msg`revoked`;
    if (ending) throw forbidden(msg`Your invitation is ${why}.`);

    return this.#allowed.includes(name);
  }

  /** Shows them as present. Returns the way to leave. */
  arrive(): Dispose {
    return this.needs.sharing.presence.enter(this.caller);
  }

  override async call<Name extends Contract.CommandName>(
    name: Name,
    given: Contract.CommandParams<Name>,
  ): Promise<Contract.CommandOutput<Name>> {
    const params = this.admit(this.routes.commands, name, given).checked;
    const reach = GUEST_COMMANDS[name];
    await this.#checkScope(reach?.within, params);
    await reach?.check?.(params, this.#guest);
    const output = await super.call(name, params);
    return reach?.filter ? reach.filter(output, params, this.#guest) : output;
  }

  override async subscribe<Name extends Contract.TopicName>(
    name: Name,
    given: Contract.TopicParams<Name>,
    listener: (event: Contract.TopicEvent<Name>) => void,
  ): Promise<Dispose> {
    const params = this.admit(this.routes.topics, name, given).checked;
    await this.#checkScope(GUEST_TOPICS[name]?.within, params);
    const first = this.#follow(name, params, listener);
    let following = first;
    let { seesOutput } = this.#guest;
    // A new snapshot shows, or takes back, the output that is already on their screen.
    const unwatch = this.needs.sharing.changed.on(() => {
      if (this.#guest.seesOutput === seesOutput) return;
      ({ seesOutput } = this.#guest);
      following = following
        .then((stop) => (stop(), this.#follow(name, params, listener)))
        .catch(() => () => undefined);
    });
    const stopFirst = await first.catch((error: unknown) => {
      unwatch();
      throw error;
    });
    return () => {
      unwatch();
      stopFirst();
      void following.then((stop) => stop());
    };
  }

  /** The result may be called more than once. */
  async #follow<Name extends Contract.TopicName>(
    name: Name,
    params: Contract.TopicParams<Name>,
    listener: (event: Contract.TopicEvent<Name>) => void,
  ): Promise<Dispose> {
    const reach = GUEST_TOPICS[name];
    const filter = await reach?.open?.(params, this.#guest);
    let isOpen = true;
    const deliver = (event: Contract.TopicEvent<Name>) =>
      void (isOpen && !this.#hasExpired() && listener(event));
    const emit = filter ? inOrder(filter, deliver) : deliver;
    const start = (each: typeof listener) => super.subscribe(name, params, each);
    const stop = await (reach?.isCommon
      ? this.needs.sharing.feeds.join(JSON.stringify([name, params]), start, emit)
      : start(emit));
    return () => {
      if (isOpen) stop();
      isOpen = false;
    };
  }

  /** The timer that ends an invitation stands still while the computer sleeps. */
  #hasExpired(): boolean {
    if (Date.now() < this.invitation.expiresAt) return false;
    queueMicrotask(() => this.needs.sharing.store.announce());
    return true;
  }

  /** What does not exist gets the same answer as what belongs to someone else. */
  async #checkScope(within: Within | undefined, params: unknown): Promise<void> {
    if (!within || !(await liesWithin(within, params, this.#guest)))
      throw forbidden(msg`Your invitation does not cover that.`);
  }
}

/** Filters events without changing their order. One that cannot be filtered is not sent. */
function inOrder<Event>(filter: EventFilter<Event>, deliver: (event: Event) => void) {
  const waiting: Event[] = [];
  let isBusy = false;
  const work = async () => {
    isBusy = true;
    for (let event = waiting.shift(); event; event = waiting.shift()) {
      const result = filter(event);
      const passed = result instanceof Promise ? await result.catch(() => undefined) : result;
      if (passed) deliver(passed);
    }
    isBusy = false;
  };
  return (event: Event) => {
    waiting.push(event);
    if (!isBusy) void work();
  };
}
