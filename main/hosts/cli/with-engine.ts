import { setFlagsFromString } from 'node:v8';
import { Engine } from '../../engine/engine';
import { commonHost } from '../host';

export async function withEngine<T>(
  work: (engine: Engine) => Promise<T>,
  environment = { ...process.env },
): Promise<T> {
  // On a large machine V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=30');
  const engine = await Engine.start({ environment, host: commonHost(environment) });
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
