import type { Backend } from '../backend/backend.svelte';
import type { CommandParams, SettingsView } from '../backend/contract';
import { messageOf } from '../ui/format';

export type Value = CommandParams<'settings/save'>['value'];

/** One file of settings: the user's own, or with a folder, theirs for its project. */
export class Layer {
  view = $state.raw<SettingsView>();
  problem = $state('');
  #reading: Promise<void> | undefined;

  constructor(
    private readonly backend: Backend,
    readonly folder: string | undefined,
  ) {}

  /** The pages that a search shows all ask at once. */
  read(): Promise<void> {
    return (this.#reading ??= this.#read().finally(() => (this.#reading = undefined)));
  }

  async #read(): Promise<void> {
    try {
      this.view = await this.backend.call('settings/read', { folder: this.folder });
      this.problem = '';
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  own(key: string): unknown {
    return valueAt(this.view?.own, key);
  }

  inherited(key: string): unknown {
    return valueAt(this.view?.inherited, key);
  }

  async save(key: string[], value: Value): Promise<void> {
    this.view = await this.backend.call('settings/save', { folder: this.folder, key, value });
  }

  edit(): Promise<void> {
    return this.backend.call('settings/edit', { folder: this.folder });
  }
}

function valueAt(settings: unknown, key: string): unknown {
  const step = (held: unknown, name: string) => (held as Record<string, unknown> | null)?.[name];
  return key.split('.').reduce(step, settings);
}
