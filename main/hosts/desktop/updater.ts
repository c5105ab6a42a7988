import { app } from 'electron';
import { CoppiceError, messageOf } from '../../core/errors';
import type { Host } from '../../engine/workspace';

/** `mayQuit` asks the user if agents work. After a no, the update is installed at the next quit. */
export function updaterFor(mayQuit: () => Promise<boolean>): Host['installUpdate'] {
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
      if (!found?.isUpdateAvailable) throw new Error('there is none for this kind of installation');
      await autoUpdater.downloadUpdate();
    } catch (error) {
      const [reason] = messageOf(error).split('\n');
      throw new CoppiceError(
        'failed',
        `The update failed: ${reason}. Download it from ${address}.`,
      );
    }
    if (await mayQuit()) autoUpdater.quitAndInstall(true, true);
  };
}
