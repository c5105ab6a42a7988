// A home, a project and a scripted model of a test's own. Only the model is not real.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { startScriptedModel } from './scripted-model/server.mjs';

export const APIS = ['anthropic', 'openai-chat', 'openai-responses', 'ollama'];
export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const TINY_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export const FAILING_PROJECT = {
  'sum.js': '// Adds two amounts.\nexports.sum = function sum(a, b) {\n  return a - b;\n};\n',
  'check.js':
    "const { sum } = require('./sum');\nrequire('node:assert').equal(sum(2, 3), 5);\nconsole.log('1 passed');\n",
};

export const call = (name, args = {}) => ({ name, args });
export const calls = (name, args = {}) => ({ toolCalls: [call(name, args)] });
export const says = (text) => ({ text });

export const FIX = [
  {
    text: 'Let me look.',
    thinking: 'The test is in check.js.',
    ...calls('read', { path: 'sum.js' }),
  },
  calls('edit', { path: 'sum.js', old_string: 'a - b', new_string: 'a + b' }),
  calls('bash', { command: 'node check.js' }),
  says('Fixed: `sum` subtracted.'),
];

/** What programs need to start. No key and no provider's address is among them. */
export function harmlessVariables() {
  const needed = /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|PROGRAMFILES|TMPDIR|TEMP|TMP)$/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => needed.test(name)));
}

export class World {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-')));
  home = join(this.root, '.coppice');
  project = join(this.root, 'shop');
  environment;
  model;
  settings;
  /** How `coppice` is started. */
  command = [process.execPath, join(REPOSITORY, 'bin', 'coppice.js')];
  #children = [];

  /** With `api: null`, no provider is set up. */
  static async create({
    files = {},
    api = 'openai-chat',
    settings = {},
    git = true,
    ...model
  } = {}) {
    const world = new World();
    world.model = await startScriptedModel(model);
    const nowhere = `${world.model.url}/nowhere`;
    world.environment = {
      ...harmlessVariables(),
      HOME: world.root,
      USERPROFILE: world.root,
      COPPICE_HOME: world.home,
      SHELL: '/bin/bash',
      GIT_CONFIG_NOSYSTEM: '1',
      TEST_KEY: 'dummy-key',
      COPPICE_KEYCHAIN: 'off',
      COPPICE_FIND_LANGUAGE_SERVERS: 'off',
      // Even the built-in providers lead only to this test's own server.
      ...Object.fromEntries(
        ['OLLAMA_HOST', 'OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL', 'ELECTRON_MIRROR'].map((name) => [
          name,
          nowhere,
        ]),
      ),
    };
    const provider = api && { model: 'test/scripted', providers: { test: world.provider(api) } };
    // Whether a sandbox works depends on the machine, so only its own tests turn it on.
    // Tidying would take a reply out of every script of five turns.
    world.configure({
      ...provider,
      sandbox: { enabled: false },
      memory: { tidy: false },
      ...settings,
    });
    world.write('../.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
    world.write('../.bashrc', "PS1='\\W $ '\n");
    mkdirSync(world.project);
    for (const [path, content] of Object.entries(files)) world.write(path, content);
    if (git) {
      world.git('init', '-q', '-b', 'main');
      world.commit();
    }
    return world;
  }

  provider(api) {
    const baseUrl = this.model.url + (api.startsWith('openai') ? '/v1' : '');
    return { api, baseUrl, ...(api !== 'ollama' && { apiKeyEnv: 'TEST_KEY' }) };
  }

  configure(settings) {
    this.settings = { ...this.settings, ...settings };
    this.write('../.coppice/config.json', JSON.stringify(this.settings, null, 2));
  }

  path(path) {
    return join(this.project, path);
  }

  write(path, content) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content);
  }

  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }

  has(path) {
    return existsSync(this.path(path));
  }

  git(...args) {
    return execFileSync('git', args, {
      cwd: this.project,
      env: this.environment,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  commit() {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', 'Save');
  }

  /** The texts of the tool results in the latest request. */
  get results() {
    return this.model.requests.at(-1).toolResults.map(({ text }) => text);
  }

  /** Starts the built command line. */
  start(args, { environment = {}, cwd = this.project, shellSetup } = {}) {
    const shell = shellSetup ? ['bash', '-c', `${shellSetup}; exec "$@"`, 'bash'] : [];
    const [program, ...rest] = [...shell, ...this.command];
    const child = spawn(program, [...rest, ...args], {
      cwd,
      env: { ...this.environment, ...environment },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    }
    child.stdin.on('error', () => undefined);
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const started = {
      child,
      output,
      ended: once(child, 'close').then(([status]) => ({ status, ...output })),
      tell: (line) => child.stdin.write(`${JSON.stringify(line)}\n`),
      async nextLine() {
        const { value, done } = await lines.next();
        if (done) throw new Error(`The output ended. ${output.stderr}`);
        return value;
      },
      async next(type) {
        const event = JSON.parse(await started.nextLine());
        return event.type === type ? event : started.next(type);
      },
      stop(signal = 'SIGTERM') {
        child.kill(signal);
        return started.ended;
      },
    };
    this.#children.push(started);
    return started;
  }

  run(args, { stdin = '', ...options } = {}) {
    const { child, ended } = this.start(args, options);
    child.stdin.end(stdin);
    return ended;
  }

  async serve(args = ['--port', '0']) {
    const server = this.start(['serve', ...args]);
    return { ...server, link: await server.nextLine() };
  }

  async close() {
    await Promise.all(this.#children.map((started) => started.stop()));
    await this.model.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function jsonLines(text) {
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
