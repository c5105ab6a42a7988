import { Engine } from '../../compose';
import { setV8Flags } from '../../platform/processes/v8-flags';
import { commonHost } from '../host';

const START_IS_OVER_MS = 2000;

export async function withEngine<T>(
  work: (engine: Engine) => Promise<T>,
  environment = { ...process.env },
): Promise<T> {
  // On a large machine V8 lets the heap grow to four times what is in use before it collects.
  setTimeout(() => setV8Flags('--heap-growing-percent=30'), START_IS_OVER_MS).unref();
  const engine = await Engine.start({ environment, host: commonHost(environment) });
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
