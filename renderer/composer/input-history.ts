import { Stored } from '../ui/stored.svelte';

const MOST_KEPT = 100;
const LONGEST_KEPT = 10_000;

const sent = new Stored<string[]>('history', []);

/** Walks through earlier input, as a shell does. */
export class InputHistory {
  /** How far back from the newest; -1 is the text that was being typed. */
  #depth = -1;
  #typed = '';

  add(text: string): void {
    this.#depth = -1;
    if (!text.trim() || text.length > LONGEST_KEPT) return;
    sent.value = [text, ...sent.value.filter((each) => each !== text)].slice(0, MOST_KEPT);
  }

  /** Whether the text is one that was recalled, and has not been changed since. */
  isRecalled(text: string): boolean {
    return sent.value[this.#depth] === text;
  }

  /** The text to show after a step back or forward, or `undefined` if there is none. */
  step(direction: 'back' | 'forward', shown: string): string | undefined {
    if (!this.isRecalled(shown)) [this.#depth, this.#typed] = [-1, shown];
    const depth = this.#depth + (direction === 'back' ? 1 : -1);
    if (depth < -1 || depth >= sent.value.length) return undefined;
    this.#depth = depth;
    return sent.value[depth] ?? this.#typed;
  }
}
