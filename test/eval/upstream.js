// The server behind the proxy: `{ api, url, key, model, service }`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync } from 'node:fs';
import { createServer } from 'node:net';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createJiti } from 'jiti';
import { ensureLocalModel } from './local-model.js';
import { CACHE } from './toolchains.js';

/** Of one of Coppice's built-in providers, or of the server that `baseUrl` names. */
export async function namedUpstream(fullName, { baseUrl, api, keyEnv }) {
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(fullName) ?? [];
  if (!model) throw new Error(`Name the model as PROVIDER/MODEL, not as ${fullName}.`);
  if (provider === 'openai-codex') throw new Error('A ChatGPT plan cannot be used: it has no key.');
  const jiti = createJiti(import.meta.url);
  const { PRESETS, KEY_NAMES } = await jiti.import('../../main/providers/services.ts');
  // A provider's own key goes to no other address unasked.
  const keyName = keyEnv ?? (baseUrl ? undefined : KEY_NAMES.get(provider));
  const key = keyName && process.env[keyName];
  if (keyName && !key) throw new Error(`Set ${keyName} in the environment.`);

  const preset = PRESETS.get(provider);
  const usual = provider === 'anthropic' ? 'https://api.anthropic.com' : preset?.usualAddress;
  const variables = { get: (name) => process.env[name] || undefined };
  const address = (baseUrl ?? preset?.address?.(variables) ?? usual)?.replace(/\/+$/, '');
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new Error(
      `Give the address of ${provider}, such as --base-url http://localhost:8080/v1.`,
    );

  const own = preset?.severalApis?.find(([names]) => names.test(model))?.[1] ?? preset?.api;
  // The peers do not speak Ollama's own API.
  const isOllama = own === 'ollama';
  const spoken = api ?? (own && !isOllama ? own : 'openai-chat');
  const lacksVersion =
    spoken === 'anthropic' ? !address.endsWith('/v1') : new URL(address).pathname === '/';
  const url = lacksVersion ? `${address}/v1` : address;
  return { api: spoken, url, key, model, service: isOllama ? undefined : preset?.service };
}

/** Prepares the model, and runs llama.cpp until this process ends. */
export async function localUpstream({ window, replyTokens }) {
  const { name, program, weights, template } = await ensureLocalModel();
  const port = await freePort();
  const args = Object.entries({
    '--model': weights,
    '--chat-template-file': template,
    '--port': port,
    '--ctx-size': window,
    '--n-predict': replyTokens,
    '--parallel': 1,
    '--threads': availableParallelism(),
    // A request that was given up holds the server until its batch ends.
    '--batch-size': 512,
    // Keeps each harness's prompt while the others have their turn.
    '--cache-ram': 8192,
    // So that a run can be repeated.
    '--temp': 0,
  }).flatMap(([flag, value]) => [flag, String(value)]);
  mkdirSync(CACHE, { recursive: true });
  const logFile = join(CACHE, 'llama-server.log');
  const log = openSync(logFile, 'w');
  const server = spawn(program, args, {
    env: { HOME: CACHE },
    stdio: ['ignore', log, log],
  });
  process.on('exit', () => server.kill('SIGKILL'));
  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode)
      throw new Error(`llama.cpp did not start. ${logFile} says why.`);
    await sleep(200);
  }
  return { api: 'openai-chat', url: `${origin}/v1`, model: name };
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
