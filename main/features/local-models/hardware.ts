import type { Machine } from './machine';

export interface Gpu {
  name: string;
  bytes: number;
}

export interface Hardware {
  memoryBytes: number;
  gpus: Gpu[];
  /** The GPU's memory is a part of the computer's, as on Apple silicon. */
  unified: boolean;
  wsl: boolean;
}

const MIB = 2 ** 20;
const GIB = 2 ** 30;
// Graphics built into a processor report a sliver of memory, and are no faster for this.
const SMALLEST_GPU_BYTES = 2.5 * GIB;
const AMD_VENDOR = '0x1002';
const WINDOWS_ADAPTERS =
  'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Class\\{4d36e968-e325-11ce-bfc1-08002be10318}';

/** `logged` are the GPUs that Ollama itself has named, for cards that nothing here can read. */
export async function readHardware(machine: Machine, logged: Gpu[] = []): Promise<Hardware> {
  const { platform, architecture, memoryBytes, kernel } = machine;
  if (platform === 'darwin' && architecture === 'arm64') {
    // macOS lets the GPU have this much.
    const bytes = Math.floor(memoryBytes * (memoryBytes > 36 * GIB ? 3 / 4 : 2 / 3));
    return { memoryBytes, gpus: [{ name: 'Apple silicon', bytes }], unified: true, wsl: false };
  }
  const amd = platform === 'win32' ? amdOnWindows(machine) : amdOnLinux(machine);
  const found = (await Promise.all([nvidia(machine), amd])).flat();
  const usable = (gpus: Gpu[]) => gpus.filter(({ bytes }) => bytes >= SMALLEST_GPU_BYTES);
  return {
    memoryBytes,
    gpus: usable(found).length > 0 ? usable(found) : usable(logged),
    unified: false,
    wsl: platform === 'linux' && /microsoft/i.test(kernel),
  };
}

async function nvidia(machine: Machine): Promise<Gpu[]> {
  const query = ['--query-gpu=name,memory.total', '--format=csv,noheader,nounits'];
  const output = (await machine.run('nvidia-smi', query)) ?? '';
  return [...output.matchAll(/^(.+), *(\d+)\s*$/gm)].map(([, name = '', size]) => ({
    name,
    bytes: Number(size) * MIB,
  }));
}

async function amdOnLinux(machine: Machine): Promise<Gpu[]> {
  const cards = (await machine.list('/sys/class/drm')).filter((name) => /^card\d+$/.test(name));
  const read = async (card: string) => {
    const [vendor, size, name] = await Promise.all(
      ['vendor', 'mem_info_vram_total', 'product_name'].map(async (file) =>
        (await machine.read(`/sys/class/drm/${card}/device/${file}`))?.trim(),
      ),
    );
    return vendor === AMD_VENDOR ? [{ name: name || 'AMD Radeon', bytes: Number(size) || 0 }] : [];
  };
  return (await Promise.all(cards.map(read))).flat();
}

/** From the registry, because WMI stops counting at 4 GB. */
async function amdOnWindows(machine: Machine): Promise<Gpu[]> {
  const valuesOf = async (name: string) => {
    const output = await machine.run('reg', ['query', WINDOWS_ADAPTERS, '/s', '/v', name]);
    const pairs = (output ?? '').matchAll(/\\(\d{4})\s+\S+\s+REG_\w+\s+([^\r\n]+)/g);
    return new Map([...pairs].map(([, adapter, value = '']) => [adapter, value.trim()]));
  };
  const [names, sizes] = await Promise.all([
    valuesOf('DriverDesc'),
    valuesOf('HardwareInformation.qwMemorySize'),
  ]);
  return [...names]
    .filter(([, name]) => /AMD|Radeon/.test(name))
    .map(([adapter, name]) => ({ name, bytes: Number(sizes.get(adapter)) || 0 }));
}
