// The far end of forwarded ports. Bytes travel in commands, which the link delivers once and in
// spite of a drop, and each side waits for an answer before it sends more.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { CoppiceError } from '../../core/text/phrase';

/** Each keeps up to two commands waiting, of which a link may have 1,000. */
const MOST_TUNNELS = 300;
const LARGEST_PIECE = 2 ** 20;
const LONGEST_READ_MS = 30_000;
/** Without a read for this long, the other side is gone. */
const FORSAKEN_MS = 120_000;

export class Tunnels {
  readonly #open = new Map<string, { socket: Socket; forsaken: NodeJS.Timeout }>();

  async open(port: number): Promise<string> {
    if (this.#open.size >= MOST_TUNNELS)
      throw CoppiceError.usage`At most ${MOST_TUNNELS} connections are forwarded at once.`;
    const id = randomUUID();
    const options = { allowHalfOpen: true, noDelay: true, readableHighWaterMark: LARGEST_PIECE };
    const socket = connect({ host: 'localhost', port, ...options }).on('error', () => undefined);
    this.#open.set(id, { socket, forsaken: setTimeout(() => this.close(id), FORSAKEN_MS).unref() });
    await once(socket, 'connect').catch(() => {
      this.close(id);
      throw CoppiceError.failed`Nothing listens at ${`localhost:${port}`}.`;
    });
    return id;
  }

  /** Empty if nothing has come for a while, and `null` at the end. */
  read(id: string): Promise<string | null> {
    const socket = this.#use(id);
    return new Promise((resolve) => {
      const finish = (data: string | null) => {
        clearTimeout(timer);
        socket.off('readable', look).off('end', look).off('close', look);
        resolve(data);
      };
      const look = () => {
        const pieces: Buffer[] = [];
        for (let piece; (piece = socket.read() as Buffer | null);) pieces.push(piece);
        if (pieces.length > 0) finish(Buffer.concat(pieces).toString('base64'));
        else if (socket.readableEnded || socket.destroyed) finish(null);
      };
      const timer = setTimeout(finish, LONGEST_READ_MS, '').unref();
      socket.on('readable', look).on('end', look).on('close', look);
      look();
    });
  }

  /** `null` says that no more will be written. */
  write(id: string, data: string | null): Promise<void> {
    const socket = this.#use(id);
    // A connection that has broken shows in the next read.
    return new Promise((resolve) => {
      if (data === null) socket.end(() => resolve());
      else socket.write(data, 'base64', () => resolve());
    });
  }

  close(id: string): void {
    const { socket, forsaken } = this.#open.get(id) ?? {};
    this.#open.delete(id);
    clearTimeout(forsaken);
    socket?.destroy();
  }

  closeAll(): void {
    for (const id of [...this.#open.keys()]) this.close(id);
  }

  #use(id: string): Socket {
    const tunnel = this.#open.get(id);
    if (!tunnel) throw CoppiceError.notFound`That connection has closed.`;
    tunnel.forsaken.refresh();
    return tunnel.socket;
  }
}
