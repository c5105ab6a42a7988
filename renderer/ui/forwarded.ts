import type { OtherMachine, Services } from './services';

export const LOOPBACK = /^(localhost|.+\.localhost|127\.0\.0\.1|\[::1\])$/;

/** The address on this computer that leads to one on a machine's loopback. */
export async function forwarded(
  address: string,
  machine: OtherMachine | undefined,
): Promise<string> {
  const url = new URL(address);
  if (!machine || !LOOPBACK.test(url.hostname)) return address;

  const port = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  url.port = String(await machine.local.call('remote/forward', { hostId: machine.id, port }));
  return url.href;
}

/** The attributes of a link. A forwarded port is open to all of this computer, so it waits for a click. */
export function linkTo(href: string, { machine, toasts }: Pick<Services, 'machine' | 'toasts'>) {
  const follow = (event: MouseEvent) => {
    if (!machine || event.button > 1) return;
    event.preventDefault();
    forwarded(href, machine).then((here) => open(here, '_blank', 'noreferrer'), toasts.report);
  };
  return { href, target: '_blank', rel: 'noreferrer', onclick: follow, onauxclick: follow };
}
