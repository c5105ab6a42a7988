// The server's settings that save memory, and whether its log shows them.
import type { Words } from '../../core/text/phrase';
import { configureSteps, type Installation } from './installation';
import type { ServerLog } from './server-log';

export interface TuningSetting {
  name: 'OLLAMA_FLASH_ATTENTION' | 'OLLAMA_KV_CACHE_TYPE' | 'OLLAMA_VULKAN';
  value: string;
  /** `ignored`: the server has it, but loaded the latest model without it. */
  state: 'set' | 'unset' | 'ignored' | 'unknown';
}

export interface Tuning {
  settings: TuningSetting[];
  manager: Installation['manager'];
  /** Commands for this computer, in order. */
  steps: string[];
  /** Where the states were read, if they could be. */
  logSource: Words | undefined;
}

export function tuningFor(
  installation: Installation,
  wsl: boolean,
  log: ServerLog | undefined,
): Tuning {
  const { variables = {}, lastLoad } = log ?? {};
  const stateOf = (asked: boolean, used: boolean | undefined): TuningSetting['state'] => {
    if (!log) return 'unknown';
    if (used ?? asked) return 'set';
    return asked ? 'ignored' : 'unset';
  };
  const isQuantised = (type: string | undefined) => /^q[48]_0$/.test(type ?? '');
  const flash = stateOf(variables.OLLAMA_FLASH_ATTENTION === 'true', lastLoad?.flashAttention);
  const usesQuantised = lastLoad && isQuantised(lastLoad.cacheType);
  const cache = stateOf(isQuantised(variables.OLLAMA_KV_CACHE_TYPE), usesQuantised);
  const settings: TuningSetting[] = [
    { name: 'OLLAMA_FLASH_ATTENTION', value: '1', state: flash },
    { name: 'OLLAMA_KV_CACHE_TYPE', value: 'q8_0', state: cache },
  ];
  if (wsl) {
    const state = stateOf(variables.OLLAMA_VULKAN !== 'true', undefined);
    settings.push({ name: 'OLLAMA_VULKAN', value: '0', state });
  }
  const wanted = Object.fromEntries(settings.map((each) => [each.name, each.value]));
  return {
    settings,
    manager: installation.manager,
    steps: configureSteps(installation, wanted),
    logSource: log?.source,
  };
}

/** The type of cache that the next model will get, as far as the log tells. */
export function cacheTypeIn(log: ServerLog | undefined): string | undefined {
  if (log?.lastLoad) return log.lastLoad.cacheType;
  const { OLLAMA_FLASH_ATTENTION: flash, OLLAMA_KV_CACHE_TYPE: type } = log?.variables ?? {};
  return flash === 'true' ? type : undefined;
}
