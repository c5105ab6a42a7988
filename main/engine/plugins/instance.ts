import { Validator } from '@cfworker/json-schema';
import type { Dispose } from '../../core/emitter';
import { HOOK_NAMES } from '../../core/hooks';
import type { JsonObject } from '../../core/json';
import { PLUGIN_API_VERSION, type PluginApi, type SettingSpec } from '../../core/plugin';
import { expectedOneOf, expectedType } from '../../core/text/issues';
import { asWords, joined, msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { Tool } from '../../core/tools';
import type { Workspace } from '../workspace/workspace';
import { checkedCommand, checkedProvider, checkedRules, checkedTool } from './checks';
import { experimentalApi, type SessionApi } from './experimental';
import { hostFor } from './host';

const CLOSING_MS = 5000;

/** One plugin in one workspace: its API, and the way to take back all that it has registered. */
export class PluginInstance {
  readonly api: PluginApi;
  settingSpecs: Record<string, SettingSpec> | undefined;
  readonly #lifetime = new AbortController();
  readonly #registered = new Set<Dispose>();
  readonly #closers: (() => unknown)[] = [];

  constructor(
    readonly name: string,
    private readonly workspace: Workspace,
    sessionApi: SessionApi,
  ) {
    const { registry } = workspace;
    const own = (dispose: Dispose) => this.#own(dispose);
    const keep = <Item>(set: Set<Item>, item: Item) => {
      set.add(item);
      return own(() => void set.delete(item));
    };
    const posting = (board: typeof registry.warnings) => {
      const keys = new Set<string>();
      own(() => keys.forEach((key) => board.set(key, null)));
      return (key: string, text: Words | null) => {
        if (this.#lifetime.signal.aborted) return;
        keys.add(`${name} ${key}`);
        board.set(`${name} ${key}`, text === null ? null : asWords(text));
      };
    };
    const { signal } = this.#lifetime;
    own(() => registry.dropListings(name));
    this.api = {
      version: PLUGIN_API_VERSION,
      name,
      cwd: workspace.cwd,
      host: hostFor(workspace, { name, signal, own, report: (error) => this.report(error) }),
      experimental: {
        ...experimentalApi(workspace, sessionApi),
        setListing: (kind, listing) =>
          void (signal.aborted || registry.setListing(kind, listing, name)),
      },
      settings: () => this.#settings(),
      registerSettings: (specs) => {
        this.settingSpecs = structuredClone(specs);
        this.#settings();
        own(workspace.reloaded.on(() => void this.#settings()));
      },
      registerTool: (tool) => own(registry.tools.add(checkedTool(tool as unknown as Tool))),
      registerCommand: (command) => own(registry.commands.add(checkedCommand(command))),
      registerProvider: (provider) => own(registry.providers.add(checkedProvider(provider))),
      registerRules: (lists) => keep(registry.rules, { plugin: name, lists: checkedRules(lists) }),
      allowReading: (folder) => keep(registry.readable, { folder }),
      on(hook, handler) {
        // A guard under a mistyped name would never run, and nobody would know.
        if (!HOOK_NAMES.includes(hook)) throw new PhrasedError(msg`There is no hook "${hook}".`);
        return own(registry.hooks.add(name, hook, handler));
      },
      waitFor: (work) => registry.waitFor(work),
      warn: posting(registry.warnings),
      setStatus: posting(registry.statuses),
      onClose: (closer) => {
        if (signal.aborted)
          void Promise.resolve()
            .then(closer)
            .catch(() => undefined);
        else this.#closers.push(closer);
      },
    };
  }

  /** Of something that went wrong outside a hook or a call. */
  report(error: unknown): void {
    this.api.warn('failure', msg`The plugin "${this.name}" failed: ${wordsOf(error)}`);
  }

  async close(): Promise<void> {
    this.#lifetime.abort();
    for (const dispose of this.#registered) dispose();
    const closing = this.#closers.splice(0).map((closer) => Promise.resolve().then(closer));
    const limit = AbortSignal.timeout(CLOSING_MS);
    await untilAborted(Promise.allSettled(closing), limit).catch(() => undefined);
  }

  #own(dispose: Dispose): Dispose {
    const disown = () => {
      this.#registered.delete(disown);
      dispose();
    };
    this.#registered.add(disown);
    // A plugin that was too slow to start, or has been taken down, may still be running.
    if (this.#lifetime.signal.aborted) disown();
    return disown;
  }

  #settings() {
    const given = this.workspace.configuration.settings.plugins?.settings?.[this.name] ?? {};
    if (!this.settingSpecs) return given;
    const { values, problems } = ownSettings(this.name, given, this.settingSpecs);
    this.api.warn('settings', joined(problems, ' ') || null);
    return values;
  }
}

/** A plugin's settings with their defaults. A value that is unknown or wrong is left out, and told of. */
function ownSettings(plugin: string, given: JsonObject, specs: Record<string, SettingSpec>) {
  const values = new Map(Object.entries(specs).map(([key, spec]) => [key, spec.default]));
  const problems: Words[] = [];
  for (const [key, value] of Object.entries(given)) {
    const spec = Object.hasOwn(specs, key) ? specs[key] : undefined;
    const problem = spec ? problemWith(value, spec) : msg`unknown setting`;
    if (problem) problems.push(msg`"plugins.settings.${plugin}.${key}" is ignored: ${problem}.`);
    else values.set(key, value);
  }
  return { values: Object.fromEntries(values), problems };
}

function problemWith(value: unknown, spec: SettingSpec): Words | undefined {
  const { keyword } = new Validator(structuredClone(spec)).validate(value).errors[0] ?? {};
  if (!keyword) return undefined;
  if (keyword === 'type' && typeof spec.type === 'string') return expectedType(spec.type);
  if (keyword === 'enum' && Array.isArray(spec.enum)) return expectedOneOf(spec.enum);
  if (keyword === 'minimum') return msg`expected at least ${Number(spec.minimum)}`;
  if (keyword === 'maximum') return msg`expected at most ${Number(spec.maximum)}`;
  return msg`expected a value that fits ${JSON.stringify({ [keyword]: spec[keyword] })}`;
}
