import { join, parse } from 'node:path';
import pLimit from 'p-limit';
import type { Plugin, SettingSpec } from '../../core/plugin';
import { joined, msg, wordsOf, type Words } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import { nearNames } from '../../providers/names';
import type { Workspace } from '../workspace/workspace';
import type { SessionApi } from './experimental';
import { findPlugins } from './install/discovery';
import { loadPlugin } from './install/loading';
import { watchForStrays } from './install/strays';
import { PluginInstance } from './instance';

interface Candidate {
  origin: 'bundled' | 'user' | 'project';
  /** Its file or folder. */
  path?: string;
  version: string;
  load(): Plugin | Promise<Plugin>;
}

export interface PluginStatus extends Pick<Candidate, 'origin' | 'path'> {
  name: string;
  state: 'running' | 'disabled' | 'failed';
  problem?: Words;
  settings?: Record<string, SettingSpec>;
}

export interface PluginWiring {
  /** The features' plugins, which cannot be replaced or turned off. */
  features(workspace: Workspace): [name: string, Plugin][];
  sessionApi(workspace: Workspace): SessionApi;
}

const START_SECONDS = 20;
/** No file can be named so. */
const OF_FEATURE = 'coppice/';
const turnOff = (setting: string) => msg`To turn that off, set "${setting}" to false.`;
/** What people take for plugins, and has a setting of its own. */
const SWITCHES = new Map([
  ['instructions', turnOff('instructionFiles')],
  ['agents-md', turnOff('instructionFiles')],
  ['memory', turnOff('memory.enabled')],
]);

/** The plugins of a workspace. It follows the settings, the folders and the project's trust. */
export class PluginSet {
  readonly #started = new Map<
    string,
    { version: string; instance: PluginInstance; problem?: Words }
  >();
  #candidates = new Map<string, Candidate>();
  readonly #inTurn = pLimit(1);
  #isClosed = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly wiring: PluginWiring,
  ) {}

  get statuses(): PluginStatus[] {
    return [...this.#candidates]
      .filter(([name]) => !name.startsWith(OF_FEATURE))
      .map(([name, { origin, path }]) => {
        const { instance, problem } = this.#started.get(name) ?? {};
        const state = !instance ? 'disabled' : problem ? 'failed' : 'running';
        return { name, origin, path, state, problem, settings: instance?.settingSpecs };
      });
  }

  get folders(): string[] {
    return this.statuses.flatMap(({ path, state }) => (state === 'running' && path) || []);
  }

  /** Starts what is new or has changed, and takes down what is gone. `afresh` restarts all files. */
  update({ afresh = false } = {}): Promise<void> {
    return this.#inTurn(() => this.#update(afresh));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#inTurn(() => {});
    await Promise.all([...this.#started.keys()].map((name) => this.#stop(name)));
  }

  async #update(afresh: boolean): Promise<void> {
    if (this.#isClosed) return;
    const candidates = (this.#candidates = await this.#find());
    const { disabled: named = [] } = this.workspace.configuration.settings.plugins ?? {};
    const disabled = named.filter((name) => !name.startsWith(OF_FEATURE));
    this.#warnOfUnknown(named);
    for (const [name, { version }] of this.#started) {
      const wanted = disabled.includes(name) ? undefined : candidates.get(name);
      if (wanted?.version !== version || (afresh && wanted.path)) await this.#stop(name);
    }
    for (const [name, candidate] of candidates) {
      if (!disabled.includes(name) && !this.#started.has(name)) await this.#start(name, candidate);
    }
  }

  /** Otherwise a slip would leave running what the user believes to be off. */
  #warnOfUnknown(disabled: string[]): void {
    const { configuration, registry } = this.workspace;
    const ofProject = configuration.trust.items.filter(({ value }) => value === undefined);
    const known = [
      ...this.statuses.map(({ name }) => name),
      // Those that wait for trust are no candidates.
      ...ofProject.flatMap(({ name }) => [name, parse(name).name]),
    ];
    const problems = [...new Set(disabled)]
      .filter((name) => !known.includes(name))
      .map((name) => {
        const [near] = nearNames(name, known);
        const remedy =
          SWITCHES.get(name) ??
          (this.#candidates.has(OF_FEATURE + name)
            ? msg`It is a part of the engine, and cannot be turned off.`
            : near
              ? msg`Did you mean ${near}?`
              : msg`"coppice plugin list" shows the names.`);
        return msg`"plugins.disabled" names "${name}", which is no plugin. ${remedy}`;
      });
    registry.warnings.set('coppice.disabled', joined(problems, ' ') || null);
  }

  /** A later one takes the place of an earlier one of its name. */
  async #find(): Promise<Map<string, Candidate>> {
    const { engine, configuration } = this.workspace;
    const { state, folders, fingerprint } = configuration.trust;
    const candidates = new Map<string, Candidate>();
    const features = this.wiring
      .features(this.workspace)
      .map(([name, plugin]) => [OF_FEATURE + name, plugin] as const);
    for (const [name, plugin] of [...Object.entries(engine.plugins), ...features])
      candidates.set(name, { origin: 'bundled', version: '', load: () => plugin });
    const trusted = state === 'trusted' || state === 'vouched' ? folders : [];
    const cache = join(engine.home.root, 'cache', 'plugins');
    for (const folder of [engine.home.root, ...trusted]) {
      const origin = trusted.includes(folder) ? 'project' : 'user';
      for (const file of await findPlugins(join(folder, 'plugins'))) {
        const version = origin === 'project' ? file.version + fingerprint : file.version;
        const load = () => loadPlugin(file, cache);
        candidates.set(file.name, { origin, path: file.path, version, load });
      }
    }
    return candidates;
  }

  /** A plugin that fails is reported, and leaves nothing behind. */
  async #start(name: string, candidate: Candidate): Promise<void> {
    const { version, path } = candidate;
    const instance = new PluginInstance(
      name,
      this.workspace,
      this.wiring.sessionApi(this.workspace),
    );
    this.#started.set(name, { version, instance });
    if (path) instance.api.onClose(await watchForStrays(path, (error) => instance.report(error)));
    const limit = AbortSignal.timeout(START_SECONDS * 1000);
    try {
      const starting = (async () => (await candidate.load())(instance.api))();
      await untilAborted(starting, limit);
    } catch (error) {
      await instance.close();
      const problem = limit.aborted ? msg`It took over ${START_SECONDS} s.` : wordsOf(error);
      this.#started.set(name, { version, instance, problem });
      const text = path
        ? msg`The plugin "${name}" (${path}) failed to start: ${problem}`
        : msg`The plugin "${name}" failed to start: ${problem}`;
      this.workspace.registry.warnings.set(name, text);
    }
  }

  async #stop(name: string): Promise<void> {
    const started = this.#started.get(name);
    this.#started.delete(name);
    this.workspace.registry.warnings.set(name, null);
    await started?.instance.close();
  }
}
