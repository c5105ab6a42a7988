import { Engine } from '../../engine/engine';

export async function withEngine<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await Engine.start({ environment: { ...process.env } });
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}
