import type { EngineMessage, Refusal } from '../backend/contract';
import type { Transport } from '../backend/transports';

const INVITATION_ENDED = 4001;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
const REFUSALS: Refusal[] = ['revoked', 'expired', 'unknown', 'full'];

/** Keeps connecting until the invitation has ended. `onRefusal` hears why it is kept out, if it is. */
export function guestTransport(token: string, onRefusal: (why?: Refusal) => void): Transport {
  return (events) => {
    let socket: WebSocket;
    let failures = 0;
    const connect = () => {
      socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/ws`, `coppice.${token}`);
      socket.onopen = () => {
        failures = 0;
        onRefusal(undefined);
        events.opened();
      };
      socket.onmessage = ({ data }) => events.received(JSON.parse(data as string) as EngineMessage);
      socket.onclose = async ({ code, reason }) => {
        events.closed('lost');
        const said = code === INVITATION_ENDED ? reason : await askWhy(token);
        const refusal = REFUSALS.find((each) => each === said);
        onRefusal(refusal);
        if (refusal && refusal !== 'full') return;
        setTimeout(connect, Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS));
      };
    };
    connect();
    return (message) => socket.send(JSON.stringify(message));
  };
}

/** A browser does not tell why a socket was refused. */
function askWhy(token: string): Promise<string> {
  const headers = { authorization: `Bearer ${token}` };
  return fetch('/ws', { headers, signal: AbortSignal.timeout(LONGEST_RETRY_MS) })
    .then((response) => response.text())
    .catch(() => '');
}
