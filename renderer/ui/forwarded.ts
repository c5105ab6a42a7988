import type { OtherMachine } from './services';

/** The address on this computer that leads to one on a machine's loopback. */
export async function forwarded(
  address: string,
  machine: OtherMachine | undefined,
): Promise<string> {
  if (!machine) return address;
  const url = new URL(address);
  const port = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  url.port = String(await machine.local.call('remote/forward', { hostId: machine.id, port }));
  return url.href;
}
