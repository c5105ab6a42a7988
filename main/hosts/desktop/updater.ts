import { spawn } from 'node:child_process';
import { app } from 'electron';
import type { AppUpdater } from 'electron-updater';
import { CoppiceError, isPhrase, msg, PhrasedError, wordsOf } from '../../core/text/phrase';
import type { Host } from '../../engine/workspace/context';
import type { Environment } from '../../platform/config/home';
import { withoutInheritedFiles } from '../../platform/processes/inherited-files';
import { ownAppImage } from '../app-image';
import { standingArguments } from '../launch';
import type { QuitGuard } from './quit-guard';

/** The shell's input ends with this process, as does the lock that admits only one instance. */
const START_AT_END_OF_INPUT = 'read -r _; exec "$@" </dev/null';

/** If the user would rather not quit now, the update is installed at the next quit. */
export function updaterFor(guard: QuitGuard, environment: Environment): Host['installUpdate'] {
  if (!app.isPackaged) return undefined;
  return async (address) => {
    const { autoUpdater } = (await import('electron-updater')).default;
    autoUpdater.logger = null;
    autoUpdater.autoDownload = false;
    autoUpdater.disableWebInstaller = true;
    // It would otherwise send an id by which this installation could be recognised.
    autoUpdater.requestHeaders = { 'x-user-staging-id': '' };
    // GitHub, for one, does not serve several ranges in one request.
    autoUpdater.setFeedURL({ provider: 'generic', url: address, useMultipleRangeRequest: false });
    try {
      const found = await autoUpdater.checkForUpdates();
      if (!found?.isUpdateAvailable)
        throw new PhrasedError(msg`there is none for this kind of installation`);
      await autoUpdater.downloadUpdate();
      if (await guard.confirm()) restart(autoUpdater, environment);
    } catch (error) {
      guard.withdraw();
      const words = wordsOf(error);
      const reason = isPhrase(words) ? words : words.split('\n')[0];
      throw CoppiceError.failed`The update failed: ${reason}. Download it from ${address}.`;
    }
  };
}

/** The updater throws nothing, and tells of a failure by an event. */
function restart(updater: AppUpdater, environment: Environment): void {
  const failures: Error[] = [];
  const note = (failure: Error) => void failures.push(failure);
  const onLinux = process.platform === 'linux';
  updater.on('error', note);
  updater.quitAndInstall(true, !onLinux);
  updater.off('error', note);
  if (failures[0]) throw failures[0];
  if (onLinux) startAgainAfterExit(environment);
}

/**
 * For Linux. There `app.relaunch` leaves the new app unable to gain privileges, so that `sudo` fails
 * in its terminals, and it runs from an AppImage's mount, which is gone by then.
 */
function startAgainAfterExit(environment: Environment): void {
  const words = [ownAppImage ?? process.execPath, ...standingArguments(process.argv.slice(1))];
  const waiting = { program: '/bin/sh', args: ['-c', START_AT_END_OF_INPUT, 'sh', ...words] };
  const { program, args } = withoutInheritedFiles(waiting, 'bash', process.platform);
  spawn(program, args, {
    env: environment,
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  }).unref();
}
