import { version } from '../../package.json';
import type { Engine } from '../compose';
import type { Entrance } from '../contract';
import type { Host } from '../engine/workspace/context';
import type { GuestServerFactory } from '../features/sharing/sharing';
import { installationAt } from '../features/updates/installation';
import type { Environment } from '../platform/config/home';
import { detailsOf, type LogFile } from '../platform/diagnostics/log-file';
import { packagePath } from '../platform/package-path';
import { ownAppImage } from './app-image';
import type { Target } from './command-launcher';

export const installation = () => installationAt(packagePath(''), process.platform);

export function ownCommand(): Target {
  const entry = packagePath('bin/coppice.js');
  return { program: process.execPath, entry, appImage: ownAppImage };
}

/** What every host can do for the engine. */
export function commonHost(environment: Environment): Host {
  return {
    async installCommand() {
      const { installCommand } = await import('./command-launcher');
      return installCommand(ownCommand(), environment);
    },
  };
}

/** For the hosts that stay up. Returns the way to stop. */
export function logStartAndCrash(log: LogFile, host: string): () => void {
  log.write('info', `Coppice ${version} starts as ${host}.`);
  const onCrash = (error: unknown) => log.writeLastWords(detailsOf(error));
  process.on('uncaughtExceptionMonitor', onCrash);
  return () => void process.off('uncaughtExceptionMonitor', onCrash);
}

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
