import { InvalidArgumentError, type Command } from 'commander';
import type { GuestRole } from '../../contract';
import { GUEST_ROLES } from '../../features/sharing/record';
import { t } from '../speech';
import { wholeNumber } from './flags';

export interface ServeFlags {
  port?: number;
  host?: string;
  invite?: { role: GuestRole; name: string }[];
  inviteHours?: number;
  inviteFiles?: boolean;
  tls?: boolean;
  tlsCert?: string;
  tlsKey?: string;
  behindProxy?: string;
}

const LONGEST_HOURS = 90 * 24;

export function addServeFlags(command: Command): Command {
  return command
    .option('--port <n>', t`the port; 0 takes any free one`, wholeNumber(65_535))
    .option('--host <address>', t`where to listen (default 127.0.0.1); off loopback, with TLS`)
    .option(
      '--invite <role[:name]>',
      t`invite a viewer, reviewer or driver to the project, or with -c or -r to that agent`,
      invitation,
    )
    .option('--invite-hours <n>', t`how long the invitations last (default 24)`, hours)
    .option('--invite-files', t`let those guests read and search the files too`)
    .option('--tls', t`use TLS on loopback too`)
    .option('--tls-cert <file>', t`your certificate, in PEM, in place of a generated one`)
    .option('--tls-key <file>', t`its private key`)
    .option('--behind-proxy <url>', t`the address of the proxy or tunnel that does the encrypting`);
}

function invitation(given: string, earlier: ServeFlags['invite'] = []): ServeFlags['invite'] {
  const [word, ...rest] = given.split(':');
  const role = GUEST_ROLES.find((each) => each === word);
  if (!role) throw new InvalidArgumentError(t`The role is one of ${GUEST_ROLES.join(', ')}.`);
  const sameRole = earlier.filter((each) => each.role === role).length;
  const name = rest.join(':').trim() || (sameRole > 0 ? `${role} ${sameRole + 1}` : role);
  return [...earlier, { role, name }];
}

function hours(given: string): number {
  const count = Number(given);
  if (count > 0 && count <= LONGEST_HOURS) return count;
  throw new InvalidArgumentError(t`Expected a number above 0, up to ${LONGEST_HOURS}.`);
}
