// Guests of a real engine: in its process, or on a socket of a loopback server.
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { startServer } from '../../main/hosts/server/server';

const kept = new WeakSet();

/** As the desktop host does it, but on any free port. By default for the agent's project. */
export async function invite({ engine, client, world }, role, terms = {}) {
  if (!kept.has(engine)) await serveGuests(engine, world);
  const { id: projectId } = await client.call('project/add', { folder: world.project });
  return client.call('sharing/invite', {
    name: 'Kim',
    role,
    scope: { projectId },
    hours: 1,
    ...terms,
  });
}

export function serveGuests(engine, world) {
  kept.add(engine);
  const open = (address) => startServer(engine, { port: 0, ...address, pageFolder: world.project });
  return engine.sharing.serveWith({ kind: 'desktop', open });
}

export async function guestOf(agent, role, terms) {
  return agent.engine.connectGuest((await invite(agent, role, terms)).invitation);
}

/** Resolves to a list that holds the snapshot, and goes on growing. */
export function eventsOf(client, name, params = {}) {
  const events = [];
  return new Promise((resolve, reject) => {
    const listener = (event) => events.push(event) && resolve(events);
    client.subscribe(name, params, listener).catch(reject);
  });
}

export class Socket {
  messages = [];
  #nextId = 0;

  constructor(socket) {
    this.socket = socket;
    socket.on('message', (data) => this.messages.push(JSON.parse(data)));
    this.closed = new Promise((resolve) =>
      socket.on('close', (code, reason) => resolve([code, String(reason)])),
    );
  }

  static async open(link, options) {
    const { origin, hash } = new URL(link);
    const address = `${origin.replace('http', 'ws')}/ws`;
    const opened = new Socket(new WebSocket(address, hash.replace('#token=', 'coppice.'), options));
    await once(opened.socket, 'open');
    opened.socket.on('error', () => undefined);
    return opened;
  }

  send(type, name, params = {}) {
    const id = this.#nextId++;
    this.socket.send(JSON.stringify({ type, id, name, params }));
    return id;
  }

  /** The first message that answers it. */
  async ask(type, name, params) {
    const id = this.send(type, name, params);
    for (;;) {
      const answer = this.messages.findLast((message) => message.id === id);
      if (answer) return answer;
      await once(this.socket, 'message');
    }
  }
}
