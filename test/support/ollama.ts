// A real Ollama server of the test's own, with tiny models that it really runs.
import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { harmlessVariables, REPOSITORY } from './world';

export const OLLAMA = process.env.COPPICE_TEST_OLLAMA;
/** The folder that `npm run test:model -- --prepare` prints. */
export const TRAINED_MODEL = process.env.COPPICE_TEST_MODEL;

const MAKER = join(REPOSITORY, 'test/support/make-tiny-gguf.mjs');
const READ = ['--args', JSON.stringify({ path: 'limits.js' })];
const EDIT = { path: 'limits.js', old_string: 'RETRIES = 2', new_string: 'RETRIES = 5' };
const START_ATTEMPTS = 450;

/**
 * The models are `tiny`, which calls tools, `tiny-think` and `tiny-plain`. The one with trained
 * weights is `trained`.
 */
export async function startOllama({ withModels = true, withTrained = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-ollama-'));
  const url = await freeAddress();
  const env = { ...harmlessVariables(), HOME: folder, OLLAMA_NO_CLOUD: '1', OLLAMA_HOST: url };
  const run = (program, ...args) => promisify(execFile)(program, args, { env, cwd: folder });
  const server = spawn(OLLAMA, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  const close = async () => {
    server.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  try {
    if (withModels) await run(process.execPath, MAKER, folder);
    for (let attempt = 1; !(await fetch(url).catch(() => undefined)); attempt++) {
      if (attempt === START_ATTEMPTS) throw new Error(`Ollama did not start. ${log}`);
      await sleep(200);
    }
    for (const variant of withModels ? ['', '.think', '.plain'] : []) {
      await run(OLLAMA, 'create', `tiny${variant.replace('.', '-')}`, '-f', `Modelfile${variant}`);
    }
    if (withTrained) await run(OLLAMA, 'create', 'trained', '-f', join(TRAINED_MODEL, 'Modelfile'));
  } catch (error) {
    await close();
    throw error;
  }
  return { url, folder, close, log: () => log };
}

/** A loopback address at which nothing listens. */
export async function freeAddress() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return `http://127.0.0.1:${port}`;
}

/**
 * A registry with three models: `editor` passes the wizard's proof, `reader` reads and never
 * edits, and `plain` has no tools. Between `hold()` and `release()` it sends half of the weights.
 */
export async function startRegistry() {
  const blobs = new Map();
  const layer = (mediaType, content) => {
    const digest = `sha256:${createHash('sha256').update(content).digest('hex')}`;
    blobs.set(digest, Buffer.from(content));
    return { mediaType, digest, size: Buffer.byteLength(content) };
  };
  const manifestOf = ({ weights, template }) => ({
    schemaVersion: 2,
    config: layer('application/vnd.docker.container.image.v1+json', '{"model_format":"gguf"}'),
    layers: [
      layer('application/vnd.ollama.image.model', weights),
      layer('application/vnd.ollama.image.template', template),
      layer('application/vnd.ollama.image.params', '{"num_thread":1}'),
    ],
  });
  const editing = [...READ, '--then-tool', 'edit', '--then-args', JSON.stringify(EDIT)];
  const [editor, reader, plain] = await Promise.all([
    makeModel(editing, 'Modelfile').then(manifestOf),
    makeModel(READ, 'Modelfile').then(manifestOf),
    makeModel([], 'Modelfile.plain').then(manifestOf),
  ]);
  const manifests = { editor, reader, plain };

  const offsets = [];
  let isHeld = false;
  const server = createServer((request, response) => {
    const [, name, kind, key] = /^\/v2\/library\/(\w+)\/(\w+)\/(.+)$/.exec(request.url) ?? [];
    const found = kind === 'manifests' ? manifests[name] : blobs.get(key);
    if (!found) return void response.writeHead(404).end();
    if (kind === 'manifests') return void response.end(JSON.stringify(found));
    const range = /bytes=(\d+)-(\d+)/.exec(request.headers.range ?? '');
    const part = range ? found.subarray(Number(range[1]), Number(range[2]) + 1) : found;
    // Ollama first asks where a blob is, and then fetches it from there in ranges.
    const headers = { location: `${url}${request.url}`, 'content-length': part.length };
    response.writeHead(range ? 206 : 200, headers);
    if (range && key === manifests[name].layers[0].digest) offsets.push(Number(range[1]));
    if (range && isHeld) response.write(part.subarray(0, part.length / 2));
    else response.end(part);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    /** Where each download of weights began. */
    offsets,
    /** What to ask for, and how Ollama then lists it. */
    source: (name) => `${url}/library/${name}`,
    listed: (name) => `${new URL(url).host}/library/${name}:latest`,
    /** Ollama takes a second for each blob, so it is given all but the weights of `editor`. */
    stock(userFolder) {
      const folder = join(userFolder, '.ollama/models/blobs');
      mkdirSync(folder, { recursive: true });
      for (const [digest, content] of blobs) {
        if (digest === editor.layers[0].digest) continue;
        writeFileSync(join(folder, digest.replace(':', '-')), content);
      }
    },
    hold: () => (isHeld = true),
    release: () => (isHeld = false),
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

async function makeModel(args, modelfile) {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-gguf-'));
  try {
    await promisify(execFile)(process.execPath, [MAKER, folder, ...args]);
    const [, template] = readFileSync(join(folder, modelfile), 'utf8').split('"""');
    return { weights: readFileSync(join(folder, 'tiny.gguf')), template };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Gives a world a PATH with these shell scripts, and no real installer, service or GPU tool. */
export function standIn(world, scripts = {}) {
  const folder = join(world.root, 'bin');
  if (!existsSync(folder)) {
    mkdirSync(folder);
    for (const name of ['git', 'sh', 'bash', 'env', 'ln', 'cat']) {
      const places = process.env.PATH.split(delimiter).map((place) => join(place, name));
      symlinkSync(places.find(existsSync), join(folder, name));
    }
  }
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  world.environment.PATH = folder;
  return folder;
}
