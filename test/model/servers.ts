// The two servers of the trained model, and a relay that records what Coppice and they say.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { request as forward } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { serveOnLoopback } from '../support/loopback';
import { freeAddress, TRAINED_MODEL } from '../support/ollama';
import { harmlessVariables, REPOSITORY } from '../support/world';

export const WINDOW = 4096;

const TRANSCRIPTS = join(REPOSITORY, '.cache/model/transcripts');

/** With the parameters of the Modelfile. */
export async function startLlamaServer() {
  const url = await freeAddress();
  const args = Object.entries({
    '--model': join(TRAINED_MODEL, 'model.gguf'),
    '--chat-template-file': join(TRAINED_MODEL, 'chat.jinja'),
    '--alias': 'trained',
    '--port': new URL(url).port,
    '--ctx-size': WINDOW,
    '--parallel': 1,
    '--threads': 1,
    '--temp': 0,
    '--n-predict': 300,
  }).flatMap(([name, value]) => [name, String(value)]);
  const server = spawn(process.env.COPPICE_TEST_LLAMA_SERVER, args, {
    env: { ...harmlessVariables(), HOME: process.env.HOME },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`It did not start. ${log}`);
    await sleep(200);
  }
  return { url, close: () => server.kill() && exited };
}

export async function post(url, body) {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** `chats` are the requests for a reply. They also go to a file that is named after the test. */
export async function relayTo(target) {
  const file = join(TRANSCRIPTS, `${expect.getState().currentTestName.replace(/\W+/g, '-')}.jsonl`);
  mkdirSync(TRANSCRIPTS, { recursive: true });
  rmSync(file, { force: true });
  const chats = [];
  const relay = await serveOnLoopback(({ method, url, headers, body }, response) => {
    const onward = forward(target + url, { method, headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      if (!/\/chat(\/completions)?$/.test(url)) return;
      const chunks = [];
      const record = () => {
        const text = Buffer.concat(chunks).toString();
        const chat = { request: JSON.parse(body), status: answer.statusCode, ...replyIn(text) };
        chats.push(chat);
        appendFileSync(file, `${JSON.stringify(chat)}\n`);
      };
      answer.on('data', (chunk) => chunks.push(chunk)).on('close', record);
    });
    response.on('close', () => onward.destroy());
    onward.on('error', () => response.destroy()).end(body);
  });
  return { url: relay.url, chats };
}

/** Reads both forms of stream, with none of Coppice's code. */
function replyIn(stream) {
  const lines = [...stream.matchAll(/^(?:data: )?(\{.*\})$/gm)].map(([, json]) => JSON.parse(json));
  const parts = lines.map((line) => line.message ?? line.choices?.[0]?.delta ?? {});
  const last = lines.at(-1) ?? {};
  return {
    text: parts.map(({ content }) => content ?? '').join(''),
    calls: parts.flatMap(
      (part) => part.tool_calls?.flatMap((call) => call.function.name || []) ?? [],
    ),
    arguments: parts
      .flatMap((part) => part.tool_calls ?? [])
      .map(({ function: { arguments: args = '' } }) =>
        typeof args === 'string' ? args : JSON.stringify(args),
      )
      .join(''),
    isCut: lines.some(
      (line) => (line.done_reason ?? line.choices?.[0]?.finish_reason) === 'length',
    ),
    writtenTokens: last.eval_count ?? last.usage?.completion_tokens,
    promptTokens: last.prompt_eval_count ?? last.usage?.prompt_tokens,
    error: last.error,
  };
}
