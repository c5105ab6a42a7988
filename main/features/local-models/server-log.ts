// No route of the API tells how the server is configured. Its log does.
import { posix, win32 } from 'node:path';
import type { Words } from '../../core/text/phrase';
import { readEdge } from '../../engine/log/log';
import type { Gpu } from './hardware';
import { localData, portOf, type Installation } from './installation';
import type { Machine } from './machine';

/** What the log says since the server last started. */
export interface ServerLog {
  source: Words;
  /** The values that it started with. */
  variables: Record<string, string | undefined>;
  /** What the latest model was really loaded with. A model may not support what was asked. */
  lastLoad: { flashAttention: boolean; cacheType: string } | undefined;
  gpus: Gpu[];
  /** The latest errors. */
  errors: string[];
}

const READ_BYTES = 4_000_000;
const JOURNAL_LINES = '20000';
const MOST_ERRORS = 3;
const UNITS = { MiB: 2 ** 20, GiB: 2 ** 30 };

export async function readServerLog(
  machine: Machine,
  { manager }: Installation,
  address: string,
): Promise<ServerLog | undefined> {
  if (manager === 'systemd') {
    const args = ['-u', 'ollama', '--no-pager', '-o', 'cat', '-n', JOURNAL_LINES];
    const text = await machine.run('journalctl', args);
    return parseServerLog(text ?? '', 'journalctl -u ollama', address);
  }
  const file =
    machine.platform === 'win32'
      ? win32.join(localData(machine), 'Ollama', 'server.log')
      : posix.join(machine.userFolder, '.ollama/logs/server.log');
  const lines = await readEdge(file, 'end', READ_BYTES).catch(() => []);
  return parseServerLog(lines.join('\n'), file, address);
}

/** `undefined` unless it holds the start of a server at that address. */
export function parseServerLog(
  text: string,
  source: Words,
  address: string,
): ServerLog | undefined {
  const start = text.lastIndexOf('msg="server config"');
  if (start < 0) return undefined;
  const [configuration = '', ...lines] = text.slice(start).split(/\r?\n/);
  const pairs = configuration.matchAll(/\b(OLLAMA_\w+):(.*?)(?= [A-Za-z_]{2,}:|\]"$)/g);
  const variables = Object.fromEntries(
    [...pairs].map(([, name = '', value = '']) => [name, value.replaceAll('\\\\', '\\')]),
  );
  if (portOf(variables.OLLAMA_HOST ?? '') !== portOf(address)) return undefined;
  const errors = lines.filter((line) => /level=ERROR|CUDA error|out of memory/.test(line));
  return {
    source,
    variables,
    lastLoad: loadIn(lines.findLast((line) => /FlashAttention:|starting llama-server/.test(line))),
    gpus: lines.flatMap(gpuIn),
    errors: errors.slice(-MOST_ERRORS).map((line) => line.replace(/^.*? msg=/, '').slice(0, 300)),
  };
}

/** From 0.30 the runner is llama-server, whose command line is logged. */
function loadIn(line: string | undefined): ServerLog['lastLoad'] {
  if (!line) return undefined;
  return {
    flashAttention: /FlashAttention:(Enabled|true)|--flash-attn on/.test(line),
    cacheType: /(?:KvCacheType:|--cache-type-k )(\w+)/.exec(line)?.[1] ?? 'f16',
  };
}

function gpuIn(line: string): Gpu[] {
  if (!line.includes('msg="inference compute"') || /library=cpu|type=iGPU/.test(line)) return [];
  const [, size, unit] = / total="([\d.]+) (MiB|GiB)"/.exec(line) ?? [];
  const name = / description="([^"]+)"/.exec(line)?.[1] ?? 'GPU';
  return unit ? [{ name, bytes: Number(size) * UNITS[unit as keyof typeof UNITS] }] : [];
}
