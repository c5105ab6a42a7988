import type { Backend } from '../backend/backend.svelte';
import type { MemoryListing, Note } from '../backend/contract';
import { messageOf } from '../ui/format';

/** The notes as they were last read, and what can be done to them. */
export class Notes {
  listing = $state.raw<MemoryListing>();
  problem = $state('');
  /** The last that was deleted, which can be brought back. */
  deleted = $state.raw<Note>();

  constructor(
    private readonly backend: Backend,
    private readonly sessionId: string | undefined,
  ) {}

  async load(): Promise<void> {
    try {
      this.listing = await this.backend.call('memory/list', { sessionId: this.sessionId });
      this.problem = '';
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  save(scope: Note['scope'], text: string, note?: Note): Promise<void> {
    const replacing = note && { name: note.name, version: note.version };
    const params = { sessionId: this.sessionId, scope, text, replacing };
    return this.#reloadAfter(this.backend.call('memory/save', params));
  }

  async delete(note: Note): Promise<void> {
    const { scope, name, version } = note;
    const params = { sessionId: this.sessionId, scope, note: { name, version } };
    await this.#reloadAfter(this.backend.call('memory/delete', params));
    this.deleted = note;
  }

  async undelete(): Promise<void> {
    if (!this.deleted) return;
    const { scope, title, text } = this.deleted;
    await this.save(scope, title ? `${title}\n\n${text}` : text);
    this.deleted = undefined;
  }

  configure(setting: keyof MemoryListing['settings'], value: boolean): Promise<void> {
    const params = { sessionId: this.sessionId, setting, value };
    return this.#reloadAfter(this.backend.call('memory/configure', params));
  }

  /** Reads the notes again even after a refusal, which mostly means that the files have changed. */
  async #reloadAfter(change: Promise<unknown>): Promise<void> {
    await change.finally(() => this.load());
  }
}
