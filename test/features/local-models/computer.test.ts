import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readHardware } from '../../../main/features/local-models/hardware';
import {
  findInstallation,
  oneLine,
  restartSteps,
  startCommand,
} from '../../../main/features/local-models/installation';
import { parseServerLog } from '../../../main/features/local-models/server-log';
import { tuningFor } from '../../../main/features/local-models/tuning';
import { ollamaAddress } from '../../../main/providers/ollama-address';
import { createWorld } from '../../support/agent';
import { standIn } from '../../support/ollama';
import { GIB, machineWith } from './support';

const USUAL = 'http://127.0.0.1:11434';

test.each([
  ['', USUAL],
  ['0.0.0.0', USUAL],
  [':8080', 'http://127.0.0.1:8080'],
  [' " box " ', 'http://box:11434'],
  ['box:99999', 'http://box:11434'],
  ['http://box', 'http://box'],
  ['HTTPS://box:8443/ollama/', 'https://box:8443/ollama'],
  ['::', 'http://[::1]:11434'],
  ['[::]:8080', 'http://[::1]:8080'],
])('OLLAMA_HOST=%s is %s', (setting, address) => expect(ollamaAddress(setting)).toBe(address));

describe('hardware', () => {
  test('NVIDIA cards on WSL2', async () => {
    const programs = {
      'nvidia-smi': 'RTX 4070 Laptop GPU, 8188\r\nRTX 3060, 12288\r\nGB10, [N/A]\n',
    };
    const kernel = '5.15.167.4-microsoft-standard-WSL2';
    expect(await readHardware(machineWith({ programs, kernel }))).toMatchObject({
      wsl: true,
      gpus: [{ name: 'RTX 4070 Laptop GPU' }, { name: 'RTX 3060', bytes: 12 * GIB }],
    });
  });

  test('an AMD card on Linux counts, and the graphics in the processor do not', async () => {
    const card = (name, bytes) => ({
      [`/sys/class/drm/${name}/device/vendor`]: '0x1002\n',
      [`/sys/class/drm/${name}/device/mem_info_vram_total`]: `${bytes}\n`,
    });
    const files = { ...card('card0', GIB / 2), ...card('card1', 16 * GIB) };
    const { gpus } = await readHardware(machineWith({ files }));
    expect(gpus).toEqual([{ name: 'AMD Radeon', bytes: 16 * GIB }]);
  });

  test('an AMD card on Windows', async () => {
    const reg = (args) =>
      `\r\n${args[1]}\\0001\r\n    ${args[4]}    ` +
      (args[4] === 'DriverDesc' ? 'REG_SZ    AMD Radeon RX 7800 XT' : 'REG_QWORD    0x400000000') +
      '\r\n\r\nEnd of search: 1 match(es) found.\r\n';
    const { gpus } = await readHardware(machineWith({ platform: 'win32', programs: { reg } }));
    expect(gpus).toEqual([{ name: 'AMD Radeon RX 7800 XT', bytes: 16 * GIB }]);
  });

  test('Apple silicon shares its memory', async () => {
    const mac = machineWith({ platform: 'darwin', architecture: 'arm64', memoryBytes: 24 * GIB });
    expect(await readHardware(mac)).toMatchObject({ unified: true, gpus: [{ bytes: 16 * GIB }] });
  });
});

describe('starting and tuning the server', () => {
  const unit = (more = '') => ({
    systemctl: `Environment=${more}\nLoadState=loaded\n`,
    ollama: '',
  });
  const mac = { '/Applications/Ollama.app/Contents/Resources/ollama': '' };
  const windows = {
    platform: 'win32',
    environment: { LOCALAPPDATA: 'C:\\L' },
    files: { 'C:\\L\\Programs\\Ollama\\ollama.exe': '' },
  };

  test.each([
    [{ programs: unit() }, 'sudo systemctl start', `'Environment="OLLAMA_KV_CACHE_TYPE=q8_0"'`],
    [{ programs: unit('OLLAMA_HOST=0.0.0.0:9') }, '/usr/bin/ollama serve', 'env OLLAMA_FLASH'],
    [{ platform: 'darwin', files: mac }, 'open -a Ollama', 'launchctl setenv OLLAMA_FLASH'],
    [windows, 'ollama app.exe', 'setx OLLAMA_KV_CACHE_TYPE q8_0'],
  ])('case %#', async (facts, start, step) => {
    const installation = await findInstallation(machineWith(facts), USUAL);
    expect(startCommand(installation)).toContain(start);
    expect(tuningFor(installation, false, undefined).steps.join('\n')).toContain(step);
  });

  test('the Mac app, which refuses to quit, is ended with its server and opened again', async () => {
    const world = await createWorld({ git: false });
    const noting = (name, status) => `echo "${name} $*"; exit ${status}`;
    // `pkill` fails when it finds nothing to end.
    standIn(world, { pkill: noting('pkill', 1), open: noting('open', 0), sleep: '' });
    const line = oneLine(restartSteps({ platform: 'darwin', manager: 'macos' }), 'darwin');
    const printed = execFileSync('sh', ['-c', line], { env: world.environment, encoding: 'utf8' });
    const [, pattern] = /^pkill -x Ollama\npkill -f (.*)\nopen -a Ollama\n$/.exec(printed);
    expect('/Applications/Ollama.app/Contents/Resources/ollama serve').toMatch(RegExp(pattern));
    expect(line).not.toMatch(RegExp(pattern));
  });

  test("a program's path stays one word", () => {
    const start = (platform, program) => startCommand({ platform, program, manager: 'terminal' });
    expect(start('linux', "/a b/it's/ollama")).toBe(`'/a b/it'\\''s/ollama' serve`);
    expect(start('win32', "C:\\it's\\ollama.exe")).toBe(`& 'C:\\it''s\\ollama.exe' serve`);
  });
});

describe("the server's log", () => {
  const started = (flash, cache) =>
    `level=INFO msg="server config" env="map[HTTP_PROXY: OLLAMA_FLASH_ATTENTION:${flash} ` +
    `OLLAMA_HOST:http://0.0.0.0:11434 OLLAMA_KV_CACHE_TYPE:${cache} ` +
    'OLLAMA_MODELS:D:\\\\My models OLLAMA_VULKAN:true http_proxy:]"\r\n';
  const states = (text) =>
    tuningFor({ platform: 'linux', manager: 'systemd' }, true, parseServerLog(text, '', USUAL))
      .settings.map(({ state }) => state)
      .join(' ');
  const tuned = started(true, 'q8_0');

  test.each([
    ['', 'unknown unknown unknown'],
    [tuned.replace('11434', '9'), 'unknown unknown unknown'],
    [tuned, 'set set unset'],
    [`${tuned}FlashAttention:Enabled KvCacheType:q8_0\n${started(false, '')}`, 'unset unset unset'],
    [
      `${tuned}FlashAttention:Disabled KvSize:8192 KvCacheType: NumThreads:2`,
      'ignored ignored unset',
    ],
    [`${tuned}msg="starting llama-server" --cache-type-k q8_0 --flash-attn on`, 'set set unset'],
  ])('case %#', (text, expected) => expect(states(text)).toBe(expected));

  test('names the folder of the models, the GPUs and the errors', () => {
    const text =
      `${tuned}msg="inference compute" library=ROCm description="Radeon 9070" total="16.0 GiB"\n` +
      'level=ERROR source=sched.go msg="error loading llama server"\n';
    expect(parseServerLog(text, '', USUAL)).toMatchObject({
      variables: { OLLAMA_MODELS: 'D:\\My models' },
      gpus: [{ name: 'Radeon 9070', bytes: 16 * GIB }],
      errors: ['"error loading llama server"'],
    });
  });

  test('whatever else is logged leaves the variables as they are', () => {
    fc.assert(
      fc.property(fc.string(), fc.string(), (before, after) => {
        const { variables } = parseServerLog(`${before}\n${tuned}${after}`, '', USUAL);
        expect(variables.OLLAMA_KV_CACHE_TYPE).toBe('q8_0');
      }),
    );
  });
});
