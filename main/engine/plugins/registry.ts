import type { Command } from '../../core/commands';
import { Emitter, type Dispose } from '../../core/emitter';
import { HookRunner } from '../../core/hook-runner';
import { areAlike } from '../../core/json';
import type { Listings } from '../../core/listings';
import type { PluginProvider, RuleLists } from '../../core/plugin';
import type { Words } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { Tool } from '../../core/tools';

/** Things by name. A later one hides an earlier one of the same name until it is removed. */
class Shelf<Item extends { name: string }> {
  readonly #items = new Set<{ item: Item }>();
  #byName: Map<string, Item> | undefined;

  get byName(): ReadonlyMap<string, Item> {
    return (this.#byName ??= new Map([...this.#items].map(({ item }) => [item.name, item])));
  }

  add(item: Item): Dispose {
    const placed = { item };
    this.#items.add(placed);
    this.#byName = undefined;
    return () => {
      this.#items.delete(placed);
      this.#byName = undefined;
    };
  }
}

/** Texts by key, which the workspace's sessions show. */
class Board {
  readonly #texts = new Map<string, Words>();

  constructor(private readonly changed: Emitter) {}

  get texts(): Words[] {
    return [...this.#texts.values()];
  }

  set(key: string, text: Words | null): void {
    if (areAlike(this.#texts.get(key) ?? null, text)) return;
    if (text === null) this.#texts.delete(key);
    else this.#texts.set(key, text);
    this.changed.emit();
  }
}

/** What the plugins of one workspace have registered. */
export class Registry {
  /** A warning or a status has changed. */
  readonly changed = new Emitter();
  readonly tools = new Shelf<Tool>();
  readonly commands = new Shelf<Command>();
  readonly providers = new Shelf<PluginProvider>();
  readonly hooks = new HookRunner();
  readonly rules = new Set<{ plugin: string; lists: RuleLists }>();
  readonly readable = new Set<{ folder: string }>();
  readonly warnings = new Board(this.changed);
  readonly statuses = new Board(this.changed);
  /** A listing has changed. */
  readonly relisted = new Emitter();
  readonly #listings = new Map<string, Partial<Listings>>();
  readonly #starting = new Set<Promise<unknown>>();
  readonly #occupancyChanged = new Emitter<boolean>();
  #isOccupied = false;

  /** From a workspace's first session until its folder is about to be deleted. */
  setOccupied(isOccupied: boolean): void {
    if (isOccupied !== this.#isOccupied)
      this.#occupancyChanged.emit((this.#isOccupied = isOccupied));
  }

  onOccupancy(listener: (isOccupied: boolean) => void): Dispose {
    listener(this.#isOccupied);
    return this.#occupancyChanged.on(listener);
  }

  /** A kind is missing while no plugin lists it. */
  get listings(): Partial<Listings> {
    return [...this.#listings.values()].reduce((all, more) => ({ ...all, ...more }), {});
  }

  setListing<Kind extends keyof Listings>(
    kind: Kind,
    listing: Listings[Kind],
    plugin: string,
  ): void {
    this.#listings.set(plugin, { ...this.#listings.get(plugin), [kind]: listing });
    this.relisted.emit();
  }

  dropListings(plugin: string): void {
    if (this.#listings.delete(plugin)) this.relisted.emit();
  }

  waitFor(work: Promise<unknown>): void {
    const settled = Promise.resolve(work)
      .catch(() => undefined)
      .finally(() => this.#starting.delete(settled));
    this.#starting.add(settled);
  }

  /** Resolves when the plugins have started what they asked to be waited for, or time is up. */
  async ready(limitMs: number, signal?: AbortSignal): Promise<void> {
    if (this.#starting.size === 0) return;
    const limit = AbortSignal.any([AbortSignal.timeout(limitMs), ...(signal ? [signal] : [])]);
    while (this.#starting.size > 0 && !limit.aborted)
      await untilAborted(Promise.all(this.#starting), limit).catch(() => undefined);
  }
}
