// Finds the server, and asks what it holds.
import { parseObject, type JsonObject } from '../../core/json';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import { inBatches } from '../../platform/files/entries';
import { NetworkError } from '../../platform/network/failures';
import { isLoopback } from '../../platform/network/network';
import type { Endpoint } from '../../providers/adapter';
import { HttpError } from '../../providers/failures';
import { presetWindowIn, send } from '../../providers/ollama-api';
import { installCommand, startCommand, type Installation } from './installation';
import { cacheBytesPerToken, type ModelShape } from './memory';

export interface Server {
  address: string;
  /** Whether it is on this computer, so that the hardware, the disk and the log are its own. */
  isLocal: boolean;
  state: 'ready' | 'too_old' | 'not_running' | 'not_installed' | 'unreachable';
  version?: string;
  /** What is wrong, in words. */
  problem?: Words;
  /** The command that installs, updates or starts it. */
  command?: string;
}

export interface LoadedModel {
  name: string;
  bytes: number;
  /** From 0 to 1. */
  gpuShare: number;
  window: number | undefined;
}

export interface InstalledModel extends ModelShape {
  /** `undefined` if the server does not say. */
  tools: boolean | undefined;
}

// The first that takes `truncate: false`. Older ones drop the start of a long conversation.
const OLDEST_VERSION = '0.12.6';
const ANSWER_TIMEOUT_MS = 5000;
const SHOWN_AT_ONCE = 8;

export function isOnThisComputer(address: string): boolean {
  return URL.canParse(address) && isLoopback(new URL(address));
}

export async function findServer(endpoint: Endpoint, installation: Installation): Promise<Server> {
  const address = endpoint.baseUrl ?? '';
  const isLocal = isOnThisComputer(address);
  const common = { address, isLocal };
  const install = isLocal ? installCommand(installation.platform) : undefined;
  try {
    const { version } = await ask<{ version?: unknown }>(endpoint, '/api/version');
    if (typeof version !== 'string') throw new HttpError(404, msg`no version`);
    if (!isTooOld(version)) return { ...common, state: 'ready', version };
    const problem = msg`Ollama ${version} cuts long conversations without saying so. Update it to ${OLDEST_VERSION} or later, and restart it.`;
    return { ...common, state: 'too_old', version, problem, command: install };
  } catch (error) {
    const isDown = isLocal && error instanceof NetworkError && error.kind === 'down';
    if (!isDown) return { ...common, state: 'unreachable', problem: whyNot(error, address) };
    if (!installation.program && installation.manager === 'terminal') {
      const problem = msg`Nothing answers at ${address}, and the program was not found.`;
      return { ...common, state: 'not_installed', problem, command: install };
    }
    const problem = msg`Ollama is installed, but nothing answers at ${address}.`;
    return { ...common, state: 'not_running', problem, command: startCommand(installation) };
  }
}

function isTooOld(version: string): boolean {
  const release = /\d+\.\d+\.\d+/.exec(version)?.[0];
  // A build from source calls itself 0.0.0.
  if (!release || release === '0.0.0') return false;
  return release.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0;
}

function whyNot(error: unknown, address: string): Words {
  if (!URL.canParse(address)) return msg`"${address}" is not an address.`;
  if (error instanceof Error && error.name === 'TimeoutError') {
    return msg`${address} did not answer within ${ANSWER_TIMEOUT_MS / 1000} seconds.`;
  }
  if (!(error instanceof HttpError)) return wordsOf(error);
  return error.status === 401 || error.status === 403
    ? msg`${address} refused the request (${error.status}). It may want a key.`
    : msg`Something answers at ${address}, but it is not Ollama.`;
}

/** Models that the server only passes on to another machine are left out. */
export async function installedModels(endpoint: Endpoint): Promise<InstalledModel[]> {
  type Listed = { name: string; size?: number; remote_host?: string };
  type Shown = { capabilities?: string[]; model_info?: JsonObject; parameters?: string };
  const describe = async ({ name, size = 0 }: Listed): Promise<InstalledModel> => {
    // One damaged model should not hide the others.
    const shown = await ask<Shown>(endpoint, '/api/show', { model: name }).catch((): Shown => ({}));
    const info = shown.model_info ?? {};
    const longest = info[`${String(info['general.architecture'])}.context_length`];
    return {
      name,
      bytes: size,
      tools: shown.capabilities?.includes('tools'),
      longestWindow: typeof longest === 'number' ? longest : undefined,
      presetWindow: presetWindowIn(shown.parameters),
      cacheBytesPerToken: cacheBytesPerToken(info),
    };
  };
  const { models } = await ask<{ models?: Listed[] | null }>(endpoint, '/api/tags');
  const own = (models ?? []).filter((model) => !model.remote_host);
  return inBatches(own, describe, SHOWN_AT_ONCE);
}

export async function loadedModels(endpoint: Endpoint): Promise<LoadedModel[]> {
  type Running = { name: string; size?: number; size_vram?: number; context_length?: number };
  const { models } = await ask<{ models?: Running[] | null }>(endpoint, '/api/ps');
  return (models ?? []).map(({ name, size = 0, size_vram: onGpu = 0, context_length: window }) => ({
    name,
    bytes: size,
    gpuShare: size > 0 ? Math.min(1, onGpu / size) : 0,
    window,
  }));
}

async function ask<Answer>(endpoint: Endpoint, path: string, body?: object): Promise<Answer> {
  const response = await send(endpoint, path, AbortSignal.timeout(ANSWER_TIMEOUT_MS), body);
  return (parseObject(await response.text()) ?? {}) as Answer;
}
