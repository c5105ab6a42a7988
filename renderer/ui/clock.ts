import { createSubscriber } from 'svelte/reactivity';

/** The time, as a reactive value. It ticks only while something on screen reads it. */
export function clock(everyMs: number): () => number {
  const subscribe = createSubscriber((update) => {
    const timer = setInterval(update, everyMs);
    return () => clearInterval(timer);
  });
  return () => {
    subscribe();
    return Date.now();
  };
}
