import { resolve } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '../../core/errors';
import { isObject } from '../../core/json';
import { asLaunch, launchFromArguments, type Launch } from '../launch';
import { Desktop } from './desktop';
import { declarePageScheme } from './page';
import { strings } from './strings';

/** What `coppice` passed on, or a folder that was given to the app itself. */
function ownLaunch(): Launch | undefined {
  // Unpackaged, the first word is the path of the app.
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  const folder = words[app.isPackaged ? 0 : 1];
  return launchFromArguments(process.argv) ?? (folder ? { folder: resolve(folder) } : undefined);
}

function run(launch: Launch | undefined): void {
  declarePageScheme();
  // Not awaited: in an ES module, Electron becomes ready only after the module has finished.
  const starting = Desktop.start().catch((error: unknown) => {
    dialog.showErrorBox(strings.cannotStart, messageOf(error));
    app.exit(1);
  });
  const show = (wanted?: Launch) => void starting.then((desktop) => desktop?.show(wanted));
  show(launch);

  app.on('second-instance', (_event, _args, _cwd, data) =>
    show(asLaunch(isObject(data) && data.launch)),
  );
  app.on('activate', () => show());
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    void starting.then((desktop) => desktop?.close()).finally(() => app.exit(0));
  });
}

const launch = ownLaunch();
if (app.requestSingleInstanceLock({ launch })) run(launch);
else app.quit();
