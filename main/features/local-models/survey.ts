// Gathers all that the wizard, the doctor and a diagnosis go by.
import { msg } from '../../core/text/phrase';
import type { Settings } from '../../platform/config/schema';
import type { Endpoint } from '../../providers/adapter';
import { explainFailure } from '../../providers/failures';
import { askedWindow } from '../../providers/limits';
import { overrideOf } from '../../providers/names';
import { canonicalName } from '../../providers/ollama-api';
import { modelsDisk, type Disk } from './disk';
import { readHardware, type Hardware } from './hardware';
import type { Installation } from './installation';
import type { Machine } from './machine';
import { roomOn, USUAL_WINDOW, type ModelShape } from './memory';
import { recommend, type LocalModel } from './recommendations';
import { findServer, installedModels, loadedModels, type LoadedModel, type Server } from './server';
import type { ServerLog } from './server-log';
import { cacheTypeIn, tuningFor, type Tuning } from './tuning';

/** An Ollama server, and the computer from which it is seen. */
export interface Site {
  endpoint: Endpoint;
  settings: Settings;
  /** The model on this server that the session or the settings name. */
  model: string | undefined;
  machine: Machine;
  installation: Installation;
  readLog(): Promise<ServerLog | undefined>;
}

/** The hardware, the disk and the tuning are left out for a server on another computer. */
export interface Survey {
  provider: string;
  server: Server;
  hardware?: Hardware;
  /** What a model can have of the GPU's memory, or without one of the computer's. */
  fastBytes?: number;
  disk?: Disk;
  tuning?: Tuning;
  logErrors: string[];
  models: LocalModel[];
  loaded: LoadedModel[];
  /** The model that is named, else the best that is installed, with the window it would get. */
  current?: { name: string; window: number };
}

export async function survey(site: Site): Promise<Survey> {
  const { endpoint, machine, installation } = site;
  let server = await findServer(endpoint, installation);
  const log = server.isLocal ? await site.readLog() : undefined;
  const holdings = async () => {
    try {
      if (server.version === undefined) return undefined;
      return await Promise.all([installedModels(endpoint), loadedModels(endpoint)]);
    } catch (error) {
      const problem = msg`Ollama cannot list its models. ${explainFailure(error, endpoint).message}`;
      server = { address: server.address, isLocal: server.isLocal, state: 'unreachable', problem };
      return undefined;
    }
  };
  const [hardware, disk, [installed = [], loaded = []] = []] = await Promise.all([
    server.isLocal ? readHardware(machine, log?.gpus) : undefined,
    server.isLocal ? modelsDisk(machine, installation, log) : undefined,
    holdings(),
  ]);
  const room = hardware && roomOn(hardware);
  const models = recommend(installed, {
    room,
    cacheType: cacheTypeIn(log),
    savedWindowOf: (model) => savedWindow(site, model),
  });
  return {
    provider: endpoint.name,
    server,
    hardware,
    fastBytes: room?.fastBytes,
    disk,
    tuning: hardware && tuningFor(installation, hardware.wsl, log),
    logErrors: log?.errors ?? [],
    models,
    loaded,
    current: currentModel(site, models),
  };
}

function currentModel(site: Site, models: LocalModel[]): Survey['current'] {
  const name = site.model ?? models.find((model) => model.installed && model.tools !== false)?.name;
  if (name === undefined) return undefined;
  const known = models.find((model) => canonicalName(model.name) === canonicalName(name));
  const window = Math.min(
    known?.savedWindow ?? savedWindow(site, { name }) ?? USUAL_WINDOW,
    known?.longestWindow ?? Infinity,
  );
  return { name, window };
}

function savedWindow(
  { endpoint, settings, model }: Site,
  { name, presetWindow }: Pick<ModelShape, 'name' | 'presetWindow'>,
): number | undefined {
  // The settings go by the name as the user spells it, which may lack the tag.
  const spelling = model && canonicalName(model) === canonicalName(name) ? model : name;
  const override = overrideOf(settings, `${endpoint.name}/${spelling}`)?.contextWindow;
  return override ?? askedWindow({ presetWindow }, endpoint.variables);
}
