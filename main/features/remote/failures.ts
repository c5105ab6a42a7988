// Why a link could not be made, and what to do about it.
import { requireAddress } from './address';
import type { Target } from './invocation';
import { outdated, OWN_RELEASE, type Greeting } from './protocol';

export class LinkFailure extends Error {
  constructor(
    message: string,
    /** `passes`: trying again may help, and cannot lock an account. `detail`: what ssh printed. */
    readonly facts: { passes?: boolean; detail?: string } = {},
  ) {
    super(message);
  }
}

const SSH_ITSELF = 255;
const NOT_RUNNABLE = [126, 127];
const WRONG_USAGE = 2;

/** For an ssh that ended before Coppice had greeted. `status` is `null` after a signal. */
export function failureOf(target: Target, status: number | null, printed: string): LinkFailure {
  const { address, command } = target;
  const { destination, port } = requireAddress(address);
  const byHand = `"ssh ${port ? `-p ${port} ` : ''}${destination}"`;
  const failure = (message: string, passes = false) =>
    new LinkFailure(message, { passes, detail: printed.trim() });

  if (status !== null && status !== SSH_ITSELF) {
    if (NOT_RUNNABLE.includes(status)) {
      return failure(
        `${command ? `"${command}" could not be run` : 'Coppice was not found'} on ${address}. ` +
          'Install Coppice and Node there, or give its full path as the command.',
      );
    }
    if (status === WRONG_USAGE && /coppice --help/.test(printed))
      return failure(`The Coppice on ${address} is too old to be connected to. Update it there.`);
    const typed = `${command || 'coppice'} remote run`;
    return failure(`Coppice did not start on ${address}. Try "${typed}" there to see why.`);
  }
  if (/HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/.test(printed)) {
    return failure(
      `${address} has another host key than before, so someone may be posing as it. ` +
        'If its administrator confirms the new key, remove the old one with "ssh-keygen -R".',
    );
  }
  if (/Host key verification failed/.test(printed))
    return failure(`The host key of ${address} is not trusted. Check it with ${byHand}.`);
  if (/Permission denied [(]|Too many authentication failures/.test(printed)) {
    return failure(
      `${address} refused the login. Check the user name and the key with ${byHand} in a terminal.`,
    );
  }
  if (/bad configuration option|Bad owner or permissions|open user config file/i.test(printed))
    return failure('ssh cannot use its config. Mend the file that it names.');
  const remedy = /Could not resolve hostname/.test(printed)
    ? 'Check the name, and your network or VPN.'
    : 'Check that it is up and runs an SSH server, and your network or VPN.';
  return failure(`${address} cannot be reached. ${remedy}`, true);
}

export function incompatibility({ address }: Target, other: Greeting): LinkFailure | undefined {
  const behind = outdated(OWN_RELEASE, other);
  if (!behind) return undefined;
  const restart = 'run "coppice remote stop" there, which ends its agents\' turns.';
  const there =
    other.installed === other.version
      ? `Update it, then ${restart}`
      : `${other.installed} is installed but not yet running: ${restart}`;
  return new LinkFailure(
    `${address} runs Coppice ${other.version}, which does not work with this one, ` +
      `${OWN_RELEASE.version}. ${behind === 'own' ? 'Update Coppice on this machine.' : there}`,
  );
}
