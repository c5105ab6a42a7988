// Fetches a model with trained weights, and makes of it what Ollama and llama.cpp load.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { JINJA_TEMPLATE, OLLAMA_TEMPLATE } from './model-templates.js';
import { fail, root, run, say } from './setup.js';

/** The most capable first, each with llama.cpp's name for the way that it splits text. */
const MODELS = {
  'Qwen/Qwen3-1.7B': 'qwen2',
  'Qwen/Qwen3-0.6B': 'qwen2',
  'Qwen/Qwen2.5-0.5B-Instruct': 'qwen2',
  'HuggingFaceTB/SmolLM2-135M-Instruct': 'smollm',
};
// Apart, since Ollama would load llama.cpp's libggml, and crash.
const ENVIRONMENTS = {
  ollama: ['ollama=*=cpu*'],
  'llama.cpp': ['llama.cpp=*=cpu*', 'gguf', 'huggingface_hub'],
};
const CACHE = join(root, '.cache', 'model');

export const program = (name) => join(CACHE, name === 'ollama' ? name : 'llama.cpp', 'bin', name);

export function ensurePrograms() {
  if (['ollama', 'llama-server', 'gguf-new-metadata', 'hf'].map(program).every(existsSync)) return;
  say('Installing Ollama and llama.cpp from conda-forge…');
  for (const [name, packages] of Object.entries(ENVIRONMENTS)) {
    const place = ['-p', join(CACHE, name), '-c', 'conda-forge'];
    if (!run('micromamba', ['create', '-y', '-q', ...place, ...packages])) {
      fail('They could not be installed. That takes micromamba: https://mamba.readthedocs.io');
    }
  }
}

/** Returns the model's name, and a folder with `model.gguf`, `Modelfile` and `chat.jinja`. */
export async function ensureModel() {
  const { name, folder } = await firstServed();
  writeFileSync(join(folder, 'Modelfile'), MODELFILE);
  writeFileSync(join(folder, 'chat.jinja'), JINJA_TEMPLATE);
  return { name, folder };
}

async function firstServed() {
  for (const [name, splitting] of Object.entries(MODELS)) {
    const folder = join(CACHE, name);
    const weights = join(folder, 'model.gguf');
    if (existsSync(weights)) return { name, folder };
    const source = download(name);
    if (!source) continue;
    await convert(source, splitting, weights);
    return { name, folder };
  }
  fail('The model hub served none of the models.');
}

// A test must go the same way each time, and a small model that rambles must not fill its window.
// Threads spin while they wait for each other, which on a busy machine takes many seconds.
const MODELFILE = `FROM ./model.gguf
PARAMETER temperature 0
PARAMETER repeat_penalty 1
PARAMETER num_predict 300
PARAMETER num_thread 1
PARAMETER stop <|im_start|>
PARAMETER stop <|im_end|>
TEMPLATE """${OLLAMA_TEMPLATE}"""
`;

/** The folder that holds the model's files, if the hub serves them. */
function download(name) {
  const folder = join(CACHE, name, 'source');
  const files = ['*.json', '*.safetensors'].flatMap((pattern) => ['--include', pattern]);
  try {
    execFileSync(program('hf'), ['download', name, ...files, '--local-dir', folder], {
      stdio: 'pipe',
    });
    if (existsSync(join(folder, 'config.json'))) return folder;
    say(`${name} is not served.`);
  } catch (error) {
    const lines = stripVTControlCharacters(String(error.stderr)).trim().split('\n');
    say(`${name} is not served: ${lines.find((line) => /\b40\d\b/.test(line)) ?? lines.at(-1)}`);
  }
}

async function convert(source, splitting, weights) {
  say('Converting the model…');
  const home = mkdtempSync(join(CACHE, 'converting-'));
  const env = { HOME: home, OLLAMA_NO_CLOUD: '1', OLLAMA_HOST: '127.0.0.1:0' };
  const server = spawn(program('ollama'), ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  try {
    env.OLLAMA_HOST = await addressOf(server, exited);
    const options = { env, cwd: home, encoding: 'utf8', stdio: 'pipe' };
    const ollama = (...args) => execFileSync(program('ollama'), args, options);
    // Ollama takes no folder that is named through a link.
    writeFileSync(join(home, 'Modelfile'), `FROM "${realpathSync(source)}"`);
    ollama('create', 'converted');
    const [, blob] = /^FROM (.+)$/m.exec(ollama('show', 'converted', '--modelfile'));
    // Ollama does not know SmolLM2's way, and with its default the model cannot even write JSON.
    const mended = join(home, 'model.gguf');
    const args = ['--force', '--pre-tokenizer', splitting, blob, mended];
    execFileSync(program('gguf-new-metadata'), args, options);
    renameSync(mended, weights);
  } finally {
    server.kill();
    await exited;
    rmSync(home, { recursive: true, force: true });
  }
}

function addressOf(server, exited) {
  let log = '';
  return new Promise((resolve, reject) => {
    server.stderr.on('data', (text) => {
      const address = /Listening on (\S+) /.exec((log += text))?.[1];
      if (address) resolve(address);
    });
    exited.then(() => reject(new Error(`Ollama did not start. ${log}`)), reject);
  });
}
