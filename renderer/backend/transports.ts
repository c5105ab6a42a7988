import type { ClientMessage, DesktopBridge, EngineMessage } from './contract';

export interface TransportEvents {
  opened(): void;
  received(message: EngineMessage): void;
  /** `refused`: the server is there, but does not take our token. */
  closed(why: 'lost' | 'refused'): void;
}

/** Connects, keeps connecting, and returns the way to send. */
export type Transport = (events: TransportEvents) => (message: ClientMessage) => void;

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
// One failure may be a server that came up between the socket's attempt and the page's.
const FAILURES_BEFORE_REFUSED = 2;

export function ipcTransport(bridge: DesktopBridge<File>): Transport {
  return (events) => {
    bridge.onMessage((message) => events.received(message));
    queueMicrotask(() => events.opened());
    return (message) => bridge.send(message);
  };
}

export function socketTransport(token: string): Transport {
  return (events) => {
    const protocol = `coppice.${token}`;
    let socket: WebSocket;
    let failures = 0;
    let refusals = 0;
    const connect = () => {
      socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/ws`, protocol);
      socket.onopen = () => {
        failures = refusals = 0;
        events.opened();
      };
      socket.onmessage = ({ data }) => events.received(JSON.parse(data as string) as EngineMessage);
      socket.onclose = async () => {
        if (refusals === 0) events.closed('lost');
        // A browser does not tell why a socket failed, but it does tell whether the page is served.
        refusals = (await isServed()) ? refusals + 1 : 0;
        if (refusals >= FAILURES_BEFORE_REFUSED) events.closed('refused');
        setTimeout(connect, Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS));
      };
    };
    connect();
    return (message) => socket.send(JSON.stringify(message));
  };
}

function isServed(): Promise<boolean> {
  return fetch('/', { method: 'HEAD', cache: 'no-store' }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** Moves the token out of the address bar, where a shared screen would show it. */
export function takeToken(): string {
  const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (given) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  // A new link to the same port differs only in its fragment, which loads nothing by itself.
  addEventListener('hashchange', () => location.reload());
  return sessionStorage.getItem('token') ?? '';
}
