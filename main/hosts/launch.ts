import * as z from 'zod';
import type { CommandParams } from '../contract';
import { parseObject } from '../core/json';
import { sessionCommands } from '../engine/session/contract';

/** The session that a command line asks the window to open. */
export type Launch = CommandParams<'session/start'>;

const FLAG = '--coppice-launch=';
/** Has the app install an update. */
export const UPDATE_ARGUMENT = '--coppice-update';

/** The command line hands its already parsed flags to the desktop app in one argument. */
export function launchArgument(launch: Launch): string {
  return FLAG + encodeURIComponent(JSON.stringify(launch));
}

export function launchFromArguments(args: string[]): Launch | undefined {
  const given = args.find((argument) => argument.startsWith(FLAG))?.slice(FLAG.length);
  return given ? asLaunch(parseObject(decodeURIComponent(given))) : undefined;
}

/** The flags that say how the app runs, such as `--ozone-platform=x11`, not what to do once. */
export function standingArguments(args: string[]): string[] {
  return args.filter((each) => each.startsWith('--') && !each.startsWith('--coppice-'));
}

export function asLaunch(value: unknown): Launch | undefined {
  return z.safeParse(sessionCommands['session/start'].params, value).data;
}
