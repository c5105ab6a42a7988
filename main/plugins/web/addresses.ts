import { lookup } from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { PRIVATE_NAME, PRIVATE_RANGES } from '../../core/text/private-addresses';

const LONGEST_ADDRESS = 4000;
let privateAddresses: BlockList | undefined;

export function addressOf(text: string): URL {
  const spelled = text.trim().replace(/^(?![a-z][\w+.-]*:(?!\d))/i, 'https://');
  const url =
    text.length <= LONGEST_ADDRESS && URL.canParse(spelled) ? new URL(spelled) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(
      `That is no http:// or https:// address of up to ${LONGEST_ADDRESS} characters.`,
    );
  if (url.username || url.password) throw new Error('An address may not hold a name or password.');
  // With its final dot, a name would pass a rule that refuses it.
  url.hostname = url.hostname.replace(/\.$/, '');
  url.hash = '';
  return url;
}

/** Whether the address itself says that it is this machine, or the network around it. */
export function looksPrivate({ hostname }: URL): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  return isIP(host) ? isPrivate(host) : PRIVATE_NAME.test(host);
}

/** The only check that is left where a proxy makes the connection. The name may not resolve here. */
export async function resolvesToPrivate({ hostname }: URL): Promise<boolean> {
  const found = await lookup(hostname, { all: true }).catch(() => []);
  return found.some(({ address }) => isPrivate(address));
}

export function isPrivate(address: string): boolean {
  if (!privateAddresses) {
    privateAddresses = new BlockList();
    for (const [first = '', bits] of PRIVATE_RANGES.map((range) => range.split('/')))
      privateAddresses.addSubnet(first, Number(bits), familyOf(first));
  }
  return privateAddresses.check(address, familyOf(address));
}

function familyOf(address: string) {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4';
}
