import { CoppiceError, messageOf, msg, type Words } from '../../core/text/phrase';
import type { Endpoint } from '../../providers/adapter';
import { HttpError } from '../../providers/failures';
import { linesOf, send } from '../../providers/ollama-api';
import { gigabytes, type Disk } from './disk';

export interface Pull {
  /** As it was asked for, and so as it is resumed. */
  source: string;
  /** As the server will list it. */
  model: string;
  state: 'starting' | 'downloading' | 'verifying' | 'done' | 'cancelled' | 'failed' | 'no_room';
  completedBytes: number;
  totalBytes: number;
  bytesPerSecond?: number;
  secondsLeft?: number;
  problem?: Words;
}

interface PullLine {
  status?: string;
  digest?: string;
  total?: number;
  completed?: number;
}

const SPEED_OVER_MS = 5000;
const SHORTEST_MEASURE_MS = 500;

/** Takes a name, or the command or the address that a model's page shows. */
export function newPull(typed: string): Pull {
  const source = typed
    .trim()
    .replace(/^ollama\s+(pull|run)\s+/, '')
    .replace(/^(https:\/\/)?ollama\.com\/(library\/)?/, '')
    .replace(/^https:\/\//, '');
  const model = source.replace(/^http:\/\//, '');
  if (!/^\w[\w.:/-]*$/.test(model))
    throw CoppiceError.usage`"${typed}" is no model's name. Write one like qwen3.5:4b.`;
  return { source, model, state: 'starting', completedBytes: 0, totalBytes: 0 };
}

/** The server counts layer by layer. This adds them up, and measures the recent speed. */
export class PullMeter {
  readonly #layers = new Map<string, { total: number; completed: number }>();
  readonly #samples: { at: number; bytes: number }[] = [];
  /** What an earlier attempt left on the disk is no part of this. */
  #fetchedBytes = 0;

  add({ digest = '', total = 0, completed = 0 }: PullLine, at: number) {
    const before = this.#layers.get(digest)?.completed;
    if (before !== undefined) this.#fetchedBytes += Math.max(0, completed - before);
    this.#layers.set(digest, { total, completed });
    this.#samples.push({ at, bytes: this.#fetchedBytes });
    while ((this.#samples[1]?.at ?? at) < at - SPEED_OVER_MS) this.#samples.shift();

    const layers = [...this.#layers.values()];
    const totalBytes = layers.reduce((sum, layer) => sum + layer.total, 0);
    const completedBytes = layers.reduce((sum, layer) => sum + layer.completed, 0);
    const [first = { at, bytes: 0 }] = this.#samples;
    const bytesPerSecond =
      at - first.at < SHORTEST_MEASURE_MS
        ? undefined
        : ((this.#fetchedBytes - first.bytes) * 1000) / (at - first.at);
    const secondsLeft = bytesPerSecond ? (totalBytes - completedBytes) / bytesPerSecond : undefined;
    return { totalBytes, completedBytes, bytesPerSecond, secondsLeft };
  }
}

/** Yields each new state, and last how it ended. The server keeps what it has got so far. */
export async function* pullModel(
  endpoint: Endpoint,
  pull: Pull,
  disk: Disk | undefined,
  signal: AbortSignal,
): AsyncGenerator<Pull, void, void> {
  const meter = new PullMeter();
  const end = (state: Pull['state'], problem?: Words): Pull => {
    return { ...pull, state, problem, bytesPerSecond: undefined, secondsLeft: undefined };
  };
  try {
    // Only a registry that the user named with http:// is spoken to without TLS.
    const body = { model: pull.model, insecure: pull.source.startsWith('http://') };
    for await (const line of linesOf<PullLine>(await send(endpoint, '/api/pull', signal, body))) {
      if (line.status === 'success') return yield end('done');
      if (line.digest) pull = { ...pull, state: 'downloading', ...meter.add(line, Date.now()) };
      else if (pull.totalBytes > 0) pull = end('verifying');
      const missing = pull.totalBytes - pull.completedBytes;
      if (disk && missing > disk.freeBytes) {
        const problem = msg`The disk is too small: ${pull.model} needs ${gigabytes(missing)} more, and ${disk.folder} has ${gigabytes(disk.freeBytes)} free. Make room, or take a smaller model.`;
        return yield end('no_room', problem);
      }
      yield pull;
    }
    yield end('failed', msg`Ollama stopped before the download was complete.`);
  } catch (error) {
    yield signal.aborted ? end('cancelled') : end('failed', explainPull(error, pull.model));
  }
}

function explainPull(error: unknown, model: string): Words {
  const said = messageOf(error).trim().slice(0, 400);
  if (!(error instanceof HttpError)) return msg`The connection to Ollama broke. ${said}`;
  const remedies: [RegExp, Words][] = [
    [
      /file does not exist|not found/i,
      msg`The registry has no model "${model}". Check its name and tag.`,
    ],
    [/invalid model name/i, msg`"${model}" is no model's name.`],
    [/no space left|not enough space/i, msg`The disk is full. Make room, or take a smaller model.`],
    [/newer version/i, msg`This model needs a newer Ollama. Update it, or take another model.`],
    [/digest mismatch/i, msg`The download was damaged on its way. Try again.`],
    [
      /dial tcp|no such host|timeout|max retries|connection re|EOF|tls:|x509/i,
      msg`Ollama cannot reach the registry. Check the connection. Behind a proxy, the server itself needs HTTPS_PROXY.`,
    ],
  ];
  const remedy = remedies.find(([pattern]) => pattern.test(said))?.[1] ?? msg`The download failed.`;
  return msg`${remedy} Ollama said: ${said}`;
}
