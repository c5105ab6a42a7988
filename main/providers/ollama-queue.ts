// Ollama holds a second request for a model back in silence. Held back here, it can be shown.
import type { StreamEvent } from '../core/models';

interface Place {
  /** Called whenever someone leaves the line. */
  wake(): void;
}

const lines = new Map<string, Place[]>();

/** Runs `work` once it is among the first `width` in its line, and tells its place meanwhile. */
export async function* queued(
  key: string,
  width: number,
  signal: AbortSignal,
  work: () => AsyncIterable<StreamEvent>,
): AsyncGenerator<StreamEvent> {
  const line = lines.get(key) ?? [];
  const place: Place = { wake: () => undefined };
  lines.set(key, line);
  line.push(place);
  const leave = () => {
    if (!line.includes(place)) return;
    for (const each of line) each.wake();
    line.splice(line.indexOf(place), 1);
    if (line.length === 0) lines.delete(key);
  };
  signal.addEventListener('abort', leave);
  try {
    for (;;) {
      signal.throwIfAborted();
      const ahead = line.indexOf(place);
      if (ahead < width) break;
      const moved = new Promise<void>((resolve) => (place.wake = resolve));
      yield { type: 'waiting', phase: 'queued', ahead };
      await moved;
    }
    yield* work();
  } finally {
    signal.removeEventListener('abort', leave);
    leave();
  }
}
