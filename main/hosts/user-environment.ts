// Before any code of ours runs, Electron adds variables, changes some and removes others, such as
// NODE_OPTIONS and NODE_EXTRA_CA_CERTS. The user's programs get those that the user gave.
import { readFile } from 'node:fs/promises';
import type { Environment } from '../platform/config/home';
import { outsideAppImage } from './app-image';

/** These are meant for this one process. The last is from the `Info.plist` of Electron for macOS. */
const SPENT = [
  'ELECTRON_RUN_AS_NODE',
  'CHROME_DESKTOP',
  'DESKTOP_STARTUP_ID',
  'XDG_ACTIVATION_TOKEN',
  'MallocNanoZone',
];

/** Call it first of all: where the system keeps no record, `process.env` is taken as it is then. */
export async function userEnvironment(): Promise<Environment> {
  const present = { ...process.env };
  const isRecorded = process.platform === 'linux' && process.versions.electron !== undefined;
  const record = isRecorded ? await readFile('/proc/self/environ', 'utf8').catch(() => '') : '';
  // A process that sets its title writes over the record.
  const isWhole = /^[^\0=]+=/.test(record) && !record.includes('\0\0');
  const given = outsideAppImage(process.execPath, isWhole ? parseVariables(record) : present);
  return Object.fromEntries(Object.entries(given).filter(([name]) => !SPENT.includes(name)));
}

/** From `NAME=value` entries that each end in a zero byte. */
export function parseVariables(entries: string): Environment {
  const pairs = entries.split('\0').flatMap((entry) => {
    const equals = entry.indexOf('=');
    return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)] as const] : [];
  });
  return Object.fromEntries(pairs);
}

/** For the command line, which has no use for Electron's variables itself. */
export async function restoreUserEnvironment(): Promise<void> {
  const given = await userEnvironment();
  for (const name of Object.keys(process.env)) {
    if (!(name in given)) Reflect.deleteProperty(process.env, name);
  }
  for (const [name, value] of Object.entries(given)) {
    if (process.env[name] !== value) process.env[name] = value;
  }
}
