import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { Engine } from '../../compose';
import type { InvitationView, Refusal } from '../../contract';
import type { Dispose } from '../../core/emitter';
import type { Limits } from '../../engine/api/connection';
import { viewOf } from '../../features/sharing/sharing';
import { carry, socketServer } from './carrier';

const LARGEST_MESSAGE_BYTES = 2 ** 20;
const MOST_CONNECTIONS = 200;
const MOST_PER_INVITATION = 64;
const LIMITS: Limits = { subscriptions: 200, commands: 100, rate: { burst: 500, perSecond: 50 } };
/** The reason that goes with this close code is `revoked` or `expired`. */
const INVITATION_ENDED = 4001;
const FAREWELL_MS = 1000;

/** The guests of one server. They are counted apart, so that they cannot crowd the owner out. */
export class Guests {
  readonly #sockets = socketServer(LARGEST_MESSAGE_BYTES);
  readonly #visits = new Map<WebSocket, { invitationId: string; end: Dispose }>();
  readonly #unfollow: Dispose;

  constructor(private readonly engine: Engine) {
    this.#unfollow = engine.sharing.changed.on(() => this.#dismissEnded());
  }

  admit(token: string): InvitationView | Refusal {
    const { sharing } = this.engine;
    const invitation = sharing.store.find(token);
    if (!invitation) return 'unknown';
    const own = [...this.#visits.values()].filter((each) => each.invitationId === invitation.id);
    const isFull = this.#visits.size >= MOST_CONNECTIONS || own.length >= MOST_PER_INVITATION;
    return sharing.endingOf(invitation.id) ?? (isFull ? 'full' : viewOf(invitation));
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer, invitation: InvitationView) {
    this.#sockets.handleUpgrade(request, stream, head, (socket) => {
      const client = this.engine.connectGuest(invitation);
      const connection = carry(socket, stream, client, LIMITS);
      const leave = client.arrive();
      const end = () => {
        this.#visits.delete(socket);
        connection.close();
        leave();
      };
      this.#visits.set(socket, { invitationId: invitation.id, end });
      socket.on('close', end);
    });
  }

  /** Guests who have been dismissed are given a moment to hear why. */
  async close(): Promise<void> {
    this.#unfollow();
    for (const socket of this.#visits.keys()) socket.terminate();
    await new Promise((closed) => this.#sockets.close(closed));
  }

  #dismissEnded(): void {
    for (const [socket, { invitationId, end }] of this.#visits) {
      const ending = this.engine.sharing.endingOf(invitationId);
      if (!ending) continue;
      end();
      socket.close(INVITATION_ENDED, ending);
      setTimeout(() => socket.terminate(), FAREWELL_MS).unref();
    }
  }
}
