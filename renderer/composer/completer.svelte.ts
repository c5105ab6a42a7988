import type { Backend } from '../backend/backend.svelte';
import type { Completions } from '../backend/contract';

const LONGEST_COMMAND = 2000;
const MENTION_AT_END = /(?:^|\s)@[^\s@]{0,200}$/;

/** The suggestions for what stands before the cursor. */
export class Completer {
  offer = $state.raw<Completions | null>(null);
  index = $state(0);
  /** The text that the offer was made for. */
  #offeredFor = '';
  #latest = 0;

  constructor(
    private readonly backend: Backend,
    private readonly sessionId: string,
  ) {}

  async update(before: string): Promise<void> {
    const isCommand = before.startsWith('/') && before.length < LONGEST_COMMAND;
    if (!isCommand && !MENTION_AT_END.test(before.slice(-300))) return this.close();
    const request = ++this.#latest;
    const params = { sessionId: this.sessionId, text: before };
    // Without suggestions one can still type, so a failure here needs no message.
    const offer = await this.backend.call('session/complete', params).catch(() => null);
    if (request !== this.#latest) return;
    this.offer = offer && offer.items.length > 0 ? offer : null;
    [this.index, this.#offeredFor] = [0, before];
  }

  /** False while the answer for the latest keystroke is on its way. */
  isFor(before: string): boolean {
    return this.offer !== null && this.#offeredFor === before;
  }

  close(): void {
    this.#latest++;
    this.offer = null;
  }
}
