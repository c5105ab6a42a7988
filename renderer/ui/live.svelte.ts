import { createSubscriber } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { TopicEvent, TopicName, TopicParams } from '../backend/contract';

const readers = new WeakMap<Backend, Map<string, () => unknown>>();

/**
 * The latest event of a topic whose every event is a snapshot, as a reactive value. All readers
 * share one subscription, which lasts as long as something on screen reads it.
 */
export function live<Name extends TopicName>(
  backend: Backend,
  name: Name,
  params: TopicParams<Name>,
): TopicEvent<Name> | undefined {
  if (!backend.may(name)) return undefined;
  const known = readers.get(backend) ?? new Map<string, () => unknown>();
  readers.set(backend, known);
  const key = JSON.stringify([name, params]);
  let read = known.get(key);
  if (!read) {
    let latest: TopicEvent<Name> | undefined;
    const track = createSubscriber((update) => {
      const show = (event?: TopicEvent<Name>) => {
        latest = event;
        update();
      };
      return backend.subscribe(name, params, show, () => show());
    });
    read = () => {
      track();
      return latest;
    };
    known.set(key, read);
  }
  return read() as TopicEvent<Name> | undefined;
}
