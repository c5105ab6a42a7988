import type { Backend } from '../backend/backend.svelte';
import type { ClientMessage, RelayedEvent } from '../backend/contract';
import type { Transport } from '../backend/transports';
import { t } from '../locale';
import { messageOf } from '../ui/format';

/** These commands would open an editor on the other machine's screen. */
export const ONLY_HERE: readonly string[] = ['editor/open', 'settings/edit'];

/**
 * Leads through this machine's engine to another's. That engine sees to a dropped link, and keeps
 * the commands that wait, so this counts as open until `signal` ends it.
 */
export function relayTransport(local: Backend, hostId: string, signal: AbortSignal): Transport {
  return (events) => {
    const subscriptions = new Map<number, () => void>();
    signal.addEventListener('abort', () => {
      for (const stop of subscriptions.values()) stop();
      events.closed('lost');
    });
    queueMicrotask(() => events.opened());

    return (message: ClientMessage) => {
      const { id } = message;
      const fail = (error: unknown) =>
        events.received({ type: 'error', id, code: 'failed', message: messageOf(error) });
      if (message.type === 'unsubscribe') {
        subscriptions.get(id)?.();
        return void subscriptions.delete(id);
      }
      const relayed = { hostId, name: message.name, params: message.params };
      if (message.type === 'subscribe') {
        let sequence = 0;
        const pass = (said: RelayedEvent) =>
          'problem' in said
            ? fail(said.problem)
            : events.received({ type: 'event', id, sequence: sequence++, event: said.event });
        return void subscriptions.set(id, local.subscribe('remote/topic', relayed, pass, fail));
      }
      if (ONLY_HERE.includes(message.name)) return fail(t.machines.noEditor);
      const answer = (value: unknown) => events.received({ type: 'result', id, value });
      local.call('remote/call', relayed).then(answer, fail);
    };
  };
}
