import { CoppiceError } from '../../core/errors';
import { msg, sentences } from '../../core/text/phrase';

// No part starts with a dash or holds what a shell reads, since ssh puts both into `ProxyCommand`.
const ADDRESS =
  /^(?:(?<user>\w[\w.+@-]*)@)?(?:(?<name>\w[\w.+-]*)|\[(?<numeric>[\da-f]*:[\da-f:.]+)\])(?::(?<port>\d{1,5}))?$/i;

export interface Address {
  /** As ssh takes it: `host` or `user@host`. */
  destination: string;
  port?: number;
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
