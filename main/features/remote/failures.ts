// Why a link could not be made, and what to do about it.
import { msg, PhrasedError, sentences, type Words } from '../../core/text/phrase';
import { requireAddress, type Target } from './invocation';
import { outdated, OWN_RELEASE, type Greeting } from './protocol';

export class LinkFailure extends PhrasedError {
  constructor(
    words: Words,
    /** `passes`: trying again may help, and cannot lock an account. `detail`: what ssh printed. */
    readonly facts: { passes?: boolean; detail?: string } = {},
  ) {
    super(words);
  }
}

const SSH_ITSELF = 255;
const NOT_RUNNABLE = [126, 127];
const WRONG_USAGE = 2;

/** For an ssh that ended before Coppice had greeted. `status` is `null` after a signal. */
export function failureOf(target: Target, status: number | null, printed: string): LinkFailure {
  const detail = printed.trim();
  const isFromSsh = status === null || status === SSH_ITSELF;
  const lasting = isFromSsh ? whyNoLogin(target, printed) : whyNoStart(target, status, printed);
  if (lasting) return new LinkFailure(lasting, { passes: false, detail });
  const remedy = /Could not resolve hostname/.test(printed)
    ? msg`Check the name, and your network or VPN.`
    : msg`Check that it is up and runs an SSH server, and your network or VPN.`;
  const problem = msg`${target.address} cannot be reached. ${remedy}`;
  return new LinkFailure(problem, { passes: true, detail });
}

function whyNoStart({ address, command }: Target, status: number, printed: string): Words {
  if (NOT_RUNNABLE.includes(status)) {
    return command
      ? msg`"${command}" could not be run on ${address}. Install Coppice and Node there, or give its full path as the command.`
      : msg`Coppice was not found on ${address}. Install Coppice and Node there, or give its full path as the command.`;
  }
  if (status === WRONG_USAGE && /coppice --help/.test(printed))
    return msg`The Coppice on ${address} is too old to be connected to. Update it there.`;
  return msg`Coppice did not start on ${address}. Try "${command || 'coppice'} remote run" there to see why.`;
}

function whyNoLogin({ address }: Target, printed: string): Words | undefined {
  const { destination, port } = requireAddress(address);
  const portFlag = port ? `-p ${port} ` : '';
  if (/HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/.test(printed)) {
    return sentences(
      msg`${address} has another host key than before, so someone may be posing as it.`,
      msg`If its administrator confirms the new key, remove the old one with "ssh-keygen -R".`,
    );
  }
  if (/Host key verification failed/.test(printed))
    return msg`The host key of ${address} is not trusted. Check it with "ssh ${portFlag}${destination}".`;
  if (/Permission denied [(]|Too many authentication failures/.test(printed))
    return msg`${address} refused the login. Check the user name and the key with "ssh ${portFlag}${destination}" in a terminal.`;
  if (/bad configuration option|Bad owner or permissions|open user config file/i.test(printed))
    return msg`ssh cannot use its config. Mend the file that it names.`;
  return undefined;
}

export function incompatibility({ address }: Target, other: Greeting): LinkFailure | undefined {
  const behind = outdated(OWN_RELEASE, other);
  if (!behind) return undefined;
  const there =
    other.installed === other.version
      ? msg`Update it, then run "coppice remote stop" there, which ends its agents' turns.`
      : msg`${other.installed} is installed but not yet running: run "coppice remote stop" there, which ends its agents' turns.`;
  return new LinkFailure(
    msg`${address} runs Coppice ${other.version}, which does not work with this one, ${OWN_RELEASE.version}. ${behind === 'own' ? msg`Update Coppice on this machine.` : there}`,
  );
}
