import { CoppiceError, msg, sentences } from '../../core/text/phrase';

// No part starts with a dash or holds what a shell reads, since ssh puts both into `ProxyCommand`.
const ADDRESS =
  /^(?:(?<user>\w[\w.+@-]*)@)?(?:(?<name>\w[\w.+-]*)|\[(?<numeric>[\da-f]*:[\da-f:.]+)\])(?::(?<port>\d{1,5}))?$/i;

interface Address {
  /** As ssh takes it: `host` or `user@host`. */
  destination: string;
  port?: number;
}

export interface Target {
  /** `[user@]host[:port]`. */
  address: string;
  /** How Coppice is started there, as the user would type it. Empty for `coppice`. */
  command: string;
}

const CONNECT_TIMEOUT_SECONDS = 20;

/**
 * Runs its arguments. A shell that sshd starts skips the files in which nvm and its kin set PATH,
 * so an interactive one is asked for it. One line without a single quote, a backslash or a `!`
 * reads the same in every login shell, fish and csh included.
 */
const LAUNCHER = [
  'for flags in -lic -ic',
  'do if command -v "$1" >/dev/null && command -v node >/dev/null',
  'then break',
  'fi',
  'found=$("${SHELL:-sh}" $flags "echo; env" </dev/null 2>/dev/null | sed -n "s/^PATH=//p" | tail -n 1)',
  'PATH="${found:+$found:}$PATH"',
  'done',
  'exec "$@"',
].join('; ');

/** Host keys, identities and jump hosts are left entirely to the user's config. */
export function sshArguments({ address, command }: Target, configFile?: string): string[] {
  const { destination, port } = requireAddress(address);
  const options = [
    `ConnectTimeout=${CONNECT_TIMEOUT_SECONDS}`,
    'RemoteCommand=none',
    // ssh may use the user's shared connection. Were it that connection, its end would cut theirs.
    'ControlMaster=no',
  ];
  return [
    ...(configFile ? ['-F', configFile] : []),
    ...options.flatMap((option) => ['-o', option]),
    ...(port ? ['-p', String(port)] : []),
    '-T',
    '--',
    destination,
    `sh -c '${LAUNCHER}' sh ${command || 'coppice'} remote attach`,
  ];
}

export function readAddress(text: string): Address | undefined {
  const { user, name, numeric, port } = ADDRESS.exec(text)?.groups ?? {};
  const host = name ?? numeric;
  if (!host || (port && (Number(port) < 1 || Number(port) > 65_535))) return undefined;
  return { destination: user ? `${user}@${host}` : host, ...(port && { port: Number(port) }) };
}

export function requireAddress(text: string): Address {
  const address = readAddress(text);
  if (address) return address;
  throw new CoppiceError(
    'usage',
    sentences(
      msg`"${text}" is not a host. Give a name from your SSH config, or user@host:port.`,
      msg`Options such as a key or a jump host belong in that config.`,
    ),
  );
}
