import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { Emitter } from '../../core/emitter';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import { hashOf, newSecret } from '../../platform/secrets/access-tokens';
import type { Ending, Entrance, InvitationView, Invited, SharingState } from './contract';
import { Presence } from './presence';
import { endingOf, type Address, type Invitation } from './record';
import { SavedRules } from './saved-rules';
import { SharedFeeds } from './shared-feeds';
import { SharingStore } from './store';

/** A server that is listening for guests. */
export interface GuestServer {
  entrance: Entrance;
  /** With the port that it was given. */
  address: Address;
  close(): Promise<void>;
}

/** How a host lets guests in. */
export interface GuestServerFactory {
  /** Names its saved address. */
  kind: 'desktop' | 'serve';
  /** A server that it runs anyway. */
  standing?: Entrance;
  open(address: Address): Promise<GuestServer>;
}

type Order = Omit<InvitationView, 'id' | 'expiresAt'> & { hours: number; address?: Address };

/** By this, the page knows that it is a guest's before it has connected. */
const GUEST_PREFIX = 'guest-';
const MOST_INVITATIONS = 200;
const LOOPBACK: Address = { host: '127.0.0.1' };

/** The invitations, and a server that is open for as long as one is in force. */
export class Sharing {
  readonly changed = new Emitter();
  readonly store: SharingStore;
  readonly presence = new Presence();
  readonly feeds = new SharedFeeds();
  readonly savedRules = new SavedRules();
  #factory: GuestServerFactory | undefined;
  #server: GuestServer | undefined;
  #serverProblem: Words | null = null;
  readonly #inTurn = pLimit(1);

  constructor(readonly folder: string) {
    this.store = new SharingStore(folder);
    this.store.changed.on(() => {
      this.changed.emit();
      if (this.#server) void this.#inTurn(() => this.#closeIfUnused());
    });
  }

  get state(): SharingState {
    const invitations = this.store.live.map(viewOf);
    return {
      invitations,
      entrance: this.#server?.entrance ?? this.#factory?.standing ?? null,
      isAddressFixed: this.#server !== undefined,
      problem: this.store.problem ?? (invitations.length > 0 ? this.#serverProblem : null),
    };
  }

  /** Opens the server again if sharing was on when this kind of host last ran. */
  serveWith(factory: GuestServerFactory): Promise<void> {
    this.#factory = factory;
    return this.#inTurn(async () => {
      await this.store.open();
      const saved = this.store.record.addresses[factory.kind];
      if (!saved || this.store.live.length === 0) return;
      try {
        this.#server = await factory.open(saved);
      } catch (error) {
        this.#serverProblem = msg`Guests cannot come in. ${wordsOf(error)}`;
      }
      this.changed.emit();
    });
  }

  /** Why it is no longer in force. An invitation that the record lacks counts as revoked. */
  endingOf(invitationId: string): Ending | undefined {
    const invitation = this.store.record.invitations.find(({ id }) => id === invitationId);
    return invitation ? endingOf(invitation) : 'revoked';
  }

  seesOutput(invitationId: string | undefined): boolean {
    return this.store.live.some(({ id, seesOutput }) => id === invitationId && seesOutput);
  }

  async shareOutput(invitationId: string, seesOutput: boolean): Promise<void> {
    await this.store.change(({ invitations }) => {
      const invitation = invitations.find(({ id }) => id === invitationId);
      if (!invitation) throw CoppiceError.notFound`There is no such invitation.`;
      invitation.seesOutput = seesOutput;
    });
  }

  invite({ hours, address, ...terms }: Order): Promise<Invited> {
    return this.#inTurn(async () => {
      const token = GUEST_PREFIX + newSecret();
      const createdAt = Date.now();
      const expiresAt = createdAt + Math.ceil(hours * 3_600_000);
      const invitation = { id: randomUUID(), ...terms, hash: hashOf(token), createdAt, expiresAt };
      const { kind, entrance } = await this.#entranceAt(address);
      await this.store
        .change((record) => {
          const live = record.invitations.filter((each) => !endingOf(each));
          if (live.length >= MOST_INVITATIONS)
            throw CoppiceError.usage`${MOST_INVITATIONS} invitations are in force. Revoke some.`;
          // An address on a network is chosen anew each time that sharing is turned on.
          if (live.length === 0) record.addresses = {};
          if (this.#server) record.addresses[kind] = this.#server.address;
          record.invitations.push(invitation);
        })
        .finally(() => this.#closeIfUnused());
      const link = `${entrance.origin}/#token=${token}`;
      return { invitation: viewOf(invitation), link, entrance };
    });
  }

  /** Without an id, all invitations. */
  async revoke(invitationId: string | undefined): Promise<void> {
    await this.store.change((record) => {
      const meant = record.invitations.filter(({ id }) => id === (invitationId ?? id));
      if (invitationId && meant.length === 0)
        throw CoppiceError.notFound`There is no such invitation.`;
      for (const invitation of meant) if (!endingOf(invitation)) invitation.revokedAt = Date.now();
      record.proposals = record.proposals.filter(
        (it) => !meant.some(({ id }) => id === it.invitationId),
      );
    });
    await this.#inTurn(() => {});
  }

  async close(): Promise<void> {
    await this.store.close();
    await this.#inTurn(() => {});
    await this.#server?.close();
    this.#server = undefined;
  }

  async #entranceAt(address: Address | undefined) {
    if (!this.#factory)
      throw CoppiceError.usage`Only the app and "coppice serve" can let guests in.`;
    const { kind, standing } = this.#factory;
    if (this.#server && address) {
      const problem = msg`Guests come in at ${this.#server.entrance.origin}.`;
      throw CoppiceError.usage`${problem} Stop sharing to choose another address.`;
    }
    if (!this.#server && !address && standing) return { kind, entrance: standing };
    this.#server ??= await this.#factory.open(address ?? LOOPBACK);
    this.#serverProblem = null;
    return { kind, entrance: this.#server.entrance };
  }

  async #closeIfUnused(): Promise<void> {
    const server = this.#server;
    if (!server || this.store.live.length > 0) return;
    this.#server = undefined;
    await server.close();
    this.changed.emit();
  }
}

export function viewOf(invitation: Invitation): InvitationView {
  const { id, name, role, scope, expiresAt, seesOutput = false, seesFiles = false } = invitation;
  return { id, name, role, scope, expiresAt, seesOutput, seesFiles };
}
