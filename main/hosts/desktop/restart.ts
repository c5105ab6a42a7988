import { spawn } from 'node:child_process';
import type { Environment } from '../../platform/config/home';
import { withoutInheritedFiles } from '../../platform/processes/inherited-files';
import { ownAppImage } from '../app-image';
import { standingArguments } from '../launch';

/** Its input ends when this process does, and with it the lock that admits only one instance. */
const START_AT_END_OF_INPUT = 'read -r _; exec "$@" </dev/null';

/**
 * For Linux. There `app.relaunch` leaves the new app unable to gain privileges, so that `sudo` fails
 * in its terminals, and it runs from an AppImage's mount, which is gone by then.
 */
export function startAgainAfterExit(environment: Environment): void {
  const words = [ownAppImage ?? process.execPath, ...standingArguments(process.argv.slice(1))];
  const waiting = { program: '/bin/sh', args: ['-c', START_AT_END_OF_INPUT, 'sh', ...words] };
  const { program, args } = withoutInheritedFiles(waiting, 'bash', process.platform);
  spawn(program, args, {
    env: environment,
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  }).unref();
}
