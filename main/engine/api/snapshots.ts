import { isDeepStrictEqual } from 'node:util';
import type { Dispose } from '../../core/emitter';
import { Coalescer } from '../../core/timing';

interface Source<Value> {
  settleMs?: number;
  /** What cannot be read now is read with the next change. */
  read(): Value | Promise<Value>;
  /** Has `refresh` called for the first reading, and after each change. Returns the ways to stop. */
  watch(refresh: () => void): Dispose[];
}

/** For a topic whose every event is the whole: emits it once for a burst of changes, if it differs. */
export function followSnapshots<Value>(
  source: Source<Value>,
  emit: (value: Value) => void,
): Dispose {
  let told: Value | undefined;
  let isOpen = true;
  const show = async () => {
    const value = await source.read();
    if (isOpen && !isDeepStrictEqual(value, told)) emit((told = value));
  };
  const refresher = new Coalescer(source.settleMs ?? 0, () => show().catch(() => undefined));
  const stops = source.watch(() => refresher.request());
  return () => {
    isOpen = false;
    refresher.cancel();
    for (const stop of stops) stop();
  };
}
