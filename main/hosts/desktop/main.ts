import { resolve } from 'node:path';
import { app, dialog } from 'electron';
import { isObject } from '../../core/json';
import { wordsOf } from '../../core/text/phrase';
import { asLaunch, launchFromArguments, UPDATE_ARGUMENT, type Launch } from '../launch';
import { say, t } from '../speech';
import { Desktop } from './desktop';
import { declarePageScheme } from './page';

/** What `coppice` passed on, or a folder that was given to the app itself. */
function ownLaunch(): Launch | undefined {
  // Unpackaged, the first word is the path of the app.
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  const folder = words[app.isPackaged ? 0 : 1];
  return launchFromArguments(process.argv) ?? (folder ? { folder: resolve(folder) } : undefined);
}

function run(launch: Launch | undefined): void {
  declarePageScheme();
  // Windows shows notifications only under the id that the installer gave the shortcut.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('dev.coppice.app');
  const starting = Desktop.start().catch((error: unknown) => {
    dialog.showErrorBox(t`Coppice cannot start`, say(wordsOf(error)));
    app.exit(1);
  });
  const show = (wanted?: Launch) => void starting.then((desktop) => desktop?.show(wanted));
  const updateIfAsked = (args: string[]) => {
    if (args.includes(UPDATE_ARGUMENT)) void starting.then((desktop) => desktop?.update());
  };
  show(launch);
  updateIfAsked(process.argv);

  app.on('second-instance', (_event, args, _cwd, data) => {
    show(asLaunch(isObject(data) && data.launch));
    updateIfAsked(args);
  });
  // A folder has been dropped on the icon in the Dock. This can come before the app is ready.
  app.on('open-file', (event, folder) => {
    event.preventDefault();
    show({ folder });
  });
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
