import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Client } from '../../contract';
import { parseObject } from '../../core/json';
import { Connection, type Limits } from '../../engine/api/connection';
import { protocolWithToken } from './guard';

/** A client this far behind gets no more events until it has caught up, and then snapshots. */
const CONGESTED_ABOVE_BYTES = 2 ** 20;
/** A client that goes on asking and does not read is cut off. */
const LARGEST_BACKLOG_BYTES = 64 * 2 ** 20;
const POLICY_VIOLATION = 1008;

/** Answers with the subprotocol that carries the token, or a browser would hang up. */
export function socketServer(maxPayload: number): WebSocketServer {
  const handleProtocols = (offered: Set<string>) => protocolWithToken(offered) ?? false;
  return new WebSocketServer({ noServer: true, maxPayload, handleProtocols });
}

/** Joins a socket to a client of the engine. `stream` is what the socket writes to. */
export function carry(socket: WebSocket, stream: Duplex, client: Client, limits?: Limits) {
  /** One large snapshot must not count as falling behind, or it would be sent over and over. */
  let largest = 0;
  let isCorked = false;
  const uncork = () => {
    isCorked = false;
    stream.uncork();
  };
  const send = (text: string) => {
    if (socket.bufferedAmount > LARGEST_BACKLOG_BYTES) return socket.terminate();
    largest = socket.bufferedAmount === 0 ? text.length : Math.max(largest, text.length);
    // What many agents say in one turn of the event loop goes out in one write.
    if (!isCorked) {
      isCorked = true;
      stream.cork();
      setImmediate(uncork);
    }
    socket.send(text);
  };
  const connection = new Connection(client, (message) => send(JSON.stringify(message)), {
    limits,
    // A character takes up to three bytes.
    isCongested: () => socket.bufferedAmount > CONGESTED_ABOVE_BYTES + 3 * largest,
    onFlood: () => socket.close(POLICY_VIOLATION, 'Too many messages'),
  });
  stream.on('drain', () => connection.catchUp());
  socket.on('message', (data: Buffer) => connection.receive(parseObject(data.toString())));
  socket.on('close', () => connection.close());
  // `ws` closes the socket itself after an error, with the code that says why.
  socket.on('error', () => connection.close());
  return connection;
}
