import module from 'node:module';
import { Engine } from '../../engine/engine';
import { commonHost } from '../host';

const START_IS_OVER_MS = 2000;

/**
 * On a large machine V8 lets the heap grow to four times what is in use before it collects. Any change
 * of a flag makes it reject all code that was compiled before, so this waits, and saves that first.
 */
function keepHeapTight(): void {
  // Node 20 does not have it.
  (module as Partial<typeof module>).flushCompileCache?.();
  process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=30');
}

export async function withEngine<T>(
  work: (engine: Engine) => Promise<T>,
  environment = { ...process.env },
): Promise<T> {
  setTimeout(keepHeapTight, START_IS_OVER_MS).unref();
  const engine = await Engine.start({ environment, host: commonHost(environment) });
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
