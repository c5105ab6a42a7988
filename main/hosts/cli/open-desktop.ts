import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { msg, PhrasedError, wordsOf } from '../../core/text/phrase';
import { existingFolder } from '../../engine/workspace/projects';
import { packagePath } from '../../platform/package-path';
import { ownAppImage } from '../app-image';
import { installation } from '../host';
import { launchArgument, type Launch } from '../launch';
import { electronBinary, hasDisplay } from './electron-binary';
import { serve } from './serve';
import { printError } from './terminal-output';

// A failure later than this is a crash of the app, not a machine that cannot run it.
const STARTUP_MS = 10_000;

/** Opens the desktop app, or else serves its window to a browser. Returns the exit status. */
export async function openDesktop(launch: Launch | undefined): Promise<number> {
  if (launch) await existingFolder(launch.folder);
  try {
    if (!hasDisplay(process.env, process.platform))
      throw new PhrasedError(msg`There is no display`);
    if (installation().kind === 'app') {
      await startPackagedApp(launch ? [launchArgument(launch)] : []);
      return 0;
    }
    return await runElectron(await electronBinary(process.env), launch);
  } catch (error) {
    printError(msg`${wordsOf(error)}, so the window is served to a browser instead.`);
    return serve(launch, {});
  }
}

/** The app that this command is part of. It outlives the terminal. */
export async function startPackagedApp(args: string[]): Promise<void> {
  const program = ownAppImage ?? process.execPath;
  const app = spawn(program, args, { detached: true, stdio: 'ignore' });
  await once(app, 'spawn');
  app.unref();
}

async function runElectron(binary: string, launch: Launch | undefined): Promise<number> {
  const startedAt = Date.now();
  const args = [packagePath(''), ...(launch ? [launchArgument(launch)] : [])];
  const app = spawn(binary, args, { stdio: ['ignore', 'inherit', 'pipe'] });
  let complaint = '';
  app.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (complaint = (complaint + text).slice(-2000)));
  const [code] = (await once(app, 'close')) as [number | null];
  if (code === 0) return 0;

  const reason = complaint.trim().split('\n').at(-1) || msg`exit status ${code}`;
  if (Date.now() - startedAt < STARTUP_MS)
    throw new PhrasedError(msg`Electron could not be started (${reason})`);
  printError(msg`The app ended unexpectedly: ${reason}`);
  return 1;
}
