// A real Ollama server of the test's own, with tiny models that it really runs.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { harmlessVariables, REPOSITORY } from './world';

export const OLLAMA = process.env.COPPICE_TEST_OLLAMA;

/** The models are `tiny`, which calls tools, `tiny-think` and `tiny-plain`. */
export async function startOllama() {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-ollama-'));
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = { ...harmlessVariables(), HOME: folder, OLLAMA_NO_CLOUD: '1', OLLAMA_HOST: url };
  const run = (program, ...args) => promisify(execFile)(program, args, { env, cwd: folder });
  const server = spawn(OLLAMA, ['serve'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  const close = async () => {
    server.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    await run(process.execPath, join(REPOSITORY, 'test/support/make-tiny-gguf.mjs'), folder);
    await vi.waitFor(() => run(OLLAMA, 'list'), { timeout: 90_000, interval: 200 });
    for (const variant of ['', '.think', '.plain']) {
      await run(OLLAMA, 'create', `tiny${variant.replace('.', '-')}`, '-f', `Modelfile${variant}`);
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { url, close };
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
