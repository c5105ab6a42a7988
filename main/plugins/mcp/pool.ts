// The running servers of this process. A server lives for as long as a workspace holds it.
import { Server } from './server';
import type { EngineAccess, Launch } from './settings';

export interface Lease {
  server: Server;
  /** Once the first attempt to connect is over. */
  started: Promise<void>;
  release(): Promise<void>;
}

const running = new Map<string, { server: Server; started: Promise<void> }>();
/** By name. A server that takes another's place may need its port or its lock. */
const stopping = new Map<string, Promise<void>>();

export function lease(launch: Launch, engine: EngineAccess, onChange: () => void): Lease {
  const key = JSON.stringify([engine.host.folders.home, launch]);
  let shared = running.get(key);
  if (!shared) {
    const server = new Server(launch, engine);
    const started = Promise.resolve(stopping.get(launch.name)).then(() => server.settle());
    running.set(key, (shared = { server, started }));
  }
  const { server } = shared;
  server.listeners.add(onChange);
  return {
    ...shared,
    async release() {
      server.listeners.delete(onChange);
      if (server.listeners.size > 0) return;
      running.delete(key);
      const stopped = server.close();
      stopping.set(launch.name, stopped);
      await stopped;
    },
  };
}
