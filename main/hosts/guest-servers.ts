import type { Engine } from '../compose';
import type { Entrance } from '../contract';
import type { GuestServerFactory } from '../features/sharing/sharing';
import { packagePath } from '../platform/package-path';

/** Lets the engine open a server for guests. Nothing listens, or is loaded, until it does. */
export function serveGuests(engine: Engine, kind: GuestServerFactory['kind'], standing?: Entrance) {
  return engine.sharing.serveWith({
    kind,
    standing,
    async open(address) {
      const { startServer } = await import('./server/server');
      return startServer(engine, { ...address, pageFolder: packagePath('out/renderer') });
    },
  });
}
