import type { Restore } from '../checkpoints/records';
import { definedOnly } from '../core/json';
import type { RunEnd } from '../core/loop';
import { addUsage, NO_USAGE, type Message } from '../core/messages';
import type { Choices } from '../core/session-handle';
import type { Entry, Epoch, Rewind } from './entries';

export const TOLD_KEY = 'coppice.toldRestores';

/** What a branch of the log amounts to. It is kept up entry by entry. */
export class Reading {
  readonly messages: Message[] = [];
  readonly state = new Map<string, unknown>();
  title = '';
  choices: Choices = {};
  epoch: Epoch | undefined;
  messagesBeforeEpoch = 0;
  usage = NO_USAGE;
  contextTokens = 0;
  updatedAt = 0;
  /** `undefined` during a run, and after one that a crash cut short. */
  lastEnd: RunEnd | undefined;

  /** What the user has taken back, and the model has not heard of. */
  untold: (Restore | Rewind)[] = [];

  constructor(branch: readonly Entry[] = []) {
    for (const entry of branch) this.add(entry);
  }

  add(entry: Entry): void {
    if (entry.type === 'message') {
      this.#addMessage(entry.message);
      this.updatedAt = entry.at;
    } else if (entry.type === 'epoch') {
      this.epoch = entry;
      this.messagesBeforeEpoch = this.messages.length;
    } else if (entry.type === 'choice') {
      const { model, thinking, mode } = entry;
      this.choices = { ...this.choices, ...definedOnly({ model, thinking, mode }) };
    } else if (entry.type === 'title') this.title = entry.title;
    else if (entry.type === 'state') {
      this.state.set(entry.key, entry.value);
      if (entry.key === TOLD_KEY) this.untold = [];
    } else if (entry.type === 'run_end') this.lastEnd = entry;
    else if (entry.type === 'restore' && entry.changes.length > 0) this.untold.push(entry);
    else if (entry.type === 'rewind') {
      this.untold.push(entry);
      // The cut may lie in the middle of a turn, which no crash has interrupted.
      this.lastEnd ??= { cause: 'aborted' };
    }
  }

  #addMessage(message: Message): void {
    this.messages.push(message);
    this.lastEnd = undefined;
    if (message.role !== 'assistant' || !message.usage) return;
    const { input, output, cacheRead, cacheWrite } = message.usage;
    this.usage = addUsage(this.usage, message.usage);
    this.contextTokens = input + cacheRead + cacheWrite + output;
  }
}
