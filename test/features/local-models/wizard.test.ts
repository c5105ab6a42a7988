import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { newPull, PullMeter } from '../../../main/features/local-models/pull';
import { createWorld, startEngine } from '../../support/agent';
import { freeAddress, standIn } from '../../support/ollama';
import { serveOllama } from './support';

const calls = (name, args) => ({
  message: { tool_calls: [{ function: { name, arguments: args } }] },
});
const READ = calls('read', { path: 'limits.js' });
const edit = (from, to) => calls('edit', { path: 'limits.js', old_string: from, new_string: to });

/** Plays one step for each request, at 20 tokens a second, and then says that it is done. */
function playing(steps, routes = {}) {
  const left = [...steps];
  const end = { done: true, eval_count: 10, eval_duration: 5e8 };
  const chat = () => [left.shift() ?? { message: { content: 'Done.' } }, end];
  return serveOllama({ '/api/chat': chat, ...routes });
}

async function wizardOn({ settings, api, contextWindow }, programs = {}) {
  const world = await createWorld({ git: false, settings, api, contextWindow });
  standIn(world, programs);
  const client = (await startEngine(world)).connect();
  const seen = {};
  await client.subscribe('local/activity', {}, (activity) => Object.assign(seen, activity));
  return { world, seen, call: (name, params = {}) => client.call(`local/${name}`, params) };
}

describe('the server', () => {
  test.each([
    ['0.9.6', 'too_old'],
    ['0.12.5', 'too_old'],
    ['0.12.10-rc1', 'ready'],
    ['0.0.0', 'ready'],
    [undefined, 'unreachable'],
  ])('version %s is %s', async (version, state) => {
    const { settings } = await serveOllama({ '/api/version': () => [{ version }] });
    expect((await (await wizardOn({ settings })).call('find')).state).toBe(state);
  });

  test.runIf(process.platform === 'linux')(
    'a service is tuned only when asked, and verified',
    async () => {
      const { settings, url } = await serveOllama();
      const { world, call, seen } = await wizardOn(
        { settings },
        {
          'nvidia-smi': 'echo "RTX 4070, 8188"',
          systemctl: `echo LoadState=loaded; echo Environment=OLLAMA_HOST=${url}`,
          journalctl: `echo 'msg="server config" env="map[OLLAMA_HOST:${url}]"'`,
          sudo: 'echo "$*" >> "$HOME/sudo"; if [ "$1" = tee ]; then cat > "$HOME/drop-in"; fi',
        },
      );
      const { tuning, findings } = await call('survey');
      expect(tuning).toMatchObject({ manager: 'systemd', logSource: 'journalctl -u ollama' });
      expect(findings.at(-1)).toMatchObject({ level: 'warning', steps: tuning.steps });
      expect(world.has('../sudo')).toBe(false);

      await call('run', { action: 'tune' });
      await expect.poll(() => seen.terminal?.isRunning).toBe(false);
      expect(world.read('../sudo')).toMatch(/daemon-reload\nsystemctl restart ollama\n$/);
      expect(world.read('../drop-in')).toMatch(
        /^\[Service\]\nEnvironment="OLLAMA_FLASH_ATTENTION=1"\n/,
      );
    },
  );

  test('a provider that is given only its address is recognised', async () => {
    const { url } = await serveOllama();
    const settings = { model: 'box/coder', providers: { box: { baseUrl: url } } };
    expect(await (await wizardOn({ settings })).call('survey')).toMatchObject({
      provider: 'box',
      server: { address: url, state: 'ready' },
    });
  });

  test("a Modelfile's window is the one that is shown, as it is the one that a run gets", async () => {
    const shown = { capabilities: ['tools'], parameters: 'num_ctx                        24576' };
    const { call } = await wizardOn(await serveOllama({ '/api/show': () => [shown] }));
    const { current, models } = await call('survey');
    expect([current.window, models[0].savedWindow]).toEqual([24_576, 24_576]);
  });

  test('one that was started by hand is not restarted', async () => {
    const { call } = await wizardOn(await serveOllama(), { ollama: 'exit 1' });
    await expect(call('run', { action: 'tune' })).rejects.toThrow('started outside Coppice');
  });

  test("the window that is saved is at most the model's, and other settings stay", async () => {
    const { world, call } = await wizardOn({ api: 'ollama', contextWindow: 20_000 });
    await expect(call('use', { model: 'absent', window: 8192 })).rejects.toThrow('not installed');
    await call('use', { model: 'scripted', window: 32_768 });
    expect(JSON.parse(world.read('../.coppice/config.json'))).toEqual({
      ...world.settings,
      modelOverrides: { 'test/scripted': { contextWindow: 20_000 } },
    });
  });
});

describe('a download', () => {
  test.each([
    [' ollama run qwen3.5:4b ', 'qwen3.5:4b'],
    ['https://ollama.com/library/gemma4:12b', 'gemma4:12b'],
    ['hf.co/someone/Model-GGUF:Q4_K_M', 'hf.co/someone/Model-GGUF:Q4_K_M'],
  ])('of "%s" is of %s', (typed, model) => expect(newPull(typed).model).toBe(model));

  test('that is resumed does not count what was there as speed', () => {
    const meter = new PullMeter();
    meter.add({ digest: 'a', total: 1000, completed: 600 }, 0);
    expect(meter.add({ digest: 'a', total: 1000, completed: 700 }, 1000)).toMatchObject({
      bytesPerSecond: 100,
      secondsLeft: 3,
    });
  });

  test('never shows a negative speed, or more than its whole', () => {
    const line = fc.record({ digest: fc.constantFrom('a', 'b'), completed: fc.nat(100) });
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        const meter = new PullMeter();
        for (const [index, each] of lines.entries()) {
          const shown = meter.add({ ...each, total: 100 }, index * 700);
          expect(shown.bytesPerSecond ?? 0).toBeGreaterThanOrEqual(0);
          expect(shown.completedBytes).toBeLessThanOrEqual(shown.totalBytes);
        }
      }),
    );
  });

  test('stops when the disk is too small, unless the user knows better', async () => {
    const lines = [{ digest: 'a', total: 1e18 }, { status: 'success' }];
    const server = await serveOllama({ '/api/pull': () => lines });
    const { call, seen } = await wizardOn(server);
    await call('pull', { model: 'huge' });
    await expect.poll(() => seen.pull.problem).toContain('The disk is too small');
    await call('pull', { model: 'huge', force: true });
    await expect.poll(() => seen.pull.state).toBe('done');
    expect(server.requests).toContainEqual({
      path: '/api/pull',
      body: { model: 'huge', insecure: false },
    });
  });
});

describe('the proof', () => {
  const CHOICE = { model: 'coder', window: 8192 };

  test.each([
    [[], 'without calling a tool'],
    [Array(3).fill({ message: { content: '' } }), 'a call that Ollama can read'],
    [Array(4).fill({ error: 'error parsing tool call: unexpected EOF' }), 'a call that Ollama'],
    [[calls('read', { old_string: 'MAX_RETRIES' })], "None of the model's calls worked"],
    [[READ], 'never edited'],
    [[READ, edit('= 9;', '= 5;')], 'could not write an edit'],
    [[READ, edit('= 30;', '= 5;')], 'changed the file wrongly'],
    [[calls('write', { path: '../out.txt', content: '' })], 'could not write an edit'],
    [[{ error: 'model requires more system memory' }], 'smaller model or window'],
    [Array(8).fill({ error: 'the input length exceeds the context length' }), 'a larger one'],
  ])('failure %# has its advice', async (steps, advice) => {
    const { state, findings } = await (await wizardOn(await playing(steps))).call('prove', CHOICE);
    expect([state, findings[0].text]).toEqual(['failed', expect.stringContaining(advice)]);
  });

  test('can be stopped while the model is silent', async () => {
    const server = await serveOllama({ '/api/chat': () => new Promise(() => undefined) });
    const { call } = await wizardOn(server);
    const proof = call('prove', CHOICE);
    await expect.poll(() => server.requests.map(({ path }) => path)).toContain('/api/chat');
    await call('stopProof');
    expect((await proof).state).toBe('stopped');
  });
});

describe('coppice ollama doctor', () => {
  test('--prove --json gives the measurements, and leaves no project behind', async () => {
    const models = [{ name: 'coder:latest', size: 100, size_vram: 68, context_length: 16_384 }];
    const server = await playing([READ, edit('= 2;', '= 5;')], { '/api/ps': () => [{ models }] });
    const { world } = await wizardOn(server);
    const { status, stdout } = await world.run(['ollama', 'doctor', '--prove', '--json']);
    const { ok, proof } = JSON.parse(stdout);
    expect([status, ok]).toEqual([0, true]);
    expect(proof).toMatchObject({ state: 'passed', tokensPerSecond: 20, window: 16_384 });
    expect(proof.findings[0].text).toContain('Only 68%');
    expect(readdirSync(join(world.home, 'projects'))).toEqual([]);
  });

  test('names the model that is missing, and how to get it', async () => {
    const { world } = await wizardOn(await serveOllama());
    const { status, stdout } = await world.run(['ollama', 'doctor', '-m', 'someone/other']);
    expect(status).toBe(1);
    expect(stdout).toMatch(/someone\/other is not installed.\n +ollama pull someone\/other/);
  });

  test('gives the command that starts the server, and does not run it', async () => {
    const settings = { providers: { ollama: { baseUrl: await freeAddress() } } };
    const { world } = await wizardOn({ settings }, { ollama: ': > "$HOME/ran"' });
    const { status, stdout } = await world.run(['ollama', 'doctor']);
    expect([status, world.has('../ran')]).toEqual([1, false]);
    expect(stdout).toMatch(/not running[^]*bin\/ollama serve/);
  });
});
