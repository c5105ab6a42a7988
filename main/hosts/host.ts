import { version } from '../../package.json';
import type { Environment } from '../config/home';
import { detailsOf, type LogFile } from '../diagnostics/log-file';
import type { Host } from '../engine/workspace';
import { installationAt } from '../updates/installation';
import type { Target } from './command-launcher';
import { packagePath } from './paths';

export const installation = () => installationAt(packagePath(''), process.platform);

/** Editors and terminals that are AppImages leave the variable set for what they start. */
export function ownAppImage({ APPIMAGE }: Environment): string | undefined {
  return installation().kind === 'app' ? APPIMAGE : undefined;
}

export function ownCommand(environment: Environment): Target {
  const entry = packagePath('bin/coppice.js');
  return { program: process.execPath, entry, appImage: ownAppImage(environment) };
}

/** What every host can do for the engine. */
export function commonHost(environment: Environment): Host {
  return {
    async installCommand() {
      const { installCommand } = await import('./command-launcher');
      return installCommand(ownCommand(environment), environment);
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
