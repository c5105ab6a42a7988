import { app } from 'electron';
import type { AppUpdater } from 'electron-updater';
import { CoppiceError } from '../../core/errors';
import { isPhrase, msg, PhrasedError, wordsOf } from '../../core/text/phrase';
import type { Host } from '../../engine/workspace/context';
import type { Environment } from '../../platform/config/home';
import type { QuitGuard } from './quit-guard';
import { startAgainAfterExit } from './restart';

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
