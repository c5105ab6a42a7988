import { definedOnly } from '../../core/json';
import type { RunEnd } from '../../core/loop';
import {
  addUsage,
  NO_USAGE,
  type AssistantMessage,
  type Message,
  type Usage,
} from '../../core/messages';
import type { Choices } from '../../core/session-handle';
import type { Restore } from '../checkpoints/records';
import {
  afterClearing,
  afterCompaction,
  type Clearing,
  type Compaction,
} from './compaction-records';
import type { Entry, Epoch, Rewind } from './entries';

export const TOLD_KEY = 'coppice.toldRestores';

/** What a branch of the log amounts to. It is kept up entry by entry. */
export class SessionProjection {
  /** What the model sees. After a compaction, the first stands for all that came before. */
  messages: Message[] = [];
  /** Messages that are no longer seen count too. */
  messageCount = 0;
  /** The user's messages since a turn was last finished. */
  turnMessages = 0;
  compaction: Compaction | undefined;
  /** The prompt was written before the latest compaction. */
  isPromptStale = false;
  /** What the provider counted for that many of the messages. */
  measured: { model: string; tokens: number; messages: number } | undefined;
  readonly state = new Map<string, unknown>();
  title = '';
  task: string | undefined;
  choices: Choices = {};
  epoch: Epoch | undefined;
  messagesBeforeEpoch = 0;
  readonly usageByModel = new Map<string, Usage>();
  contextTokens = 0;
  updatedAt = 0;
  /** When files were last taken back. */
  restoredAt: number | undefined;
  /** `undefined` during a run, and after one that a crash cut short. */
  lastEnd: RunEnd | undefined;

  /** What the user has taken back, and the model has not heard of. */
  untold: (Restore | Rewind)[] = [];

  /** What was spent on branches that have been left was spent all the same, so `all` counts for that. */
  constructor(branch: readonly Entry[] = [], all: Iterable<Entry> = branch) {
    for (const entry of branch) this.add(entry);
    this.usageByModel.clear();
    for (const entry of all) this.#count(entry);
  }

  get usage(): Usage {
    return [...this.usageByModel.values()].reduce(addUsage, NO_USAGE);
  }

  add(entry: Entry): void {
    this.#count(entry);
    if (entry.type === 'message') {
      this.#addMessage(entry.message);
      if (entry.author !== undefined) this.turnMessages++;
      this.updatedAt = entry.at;
    } else if (entry.type === 'epoch') {
      this.epoch = entry;
      this.isPromptStale = false;
      this.messagesBeforeEpoch = this.messages.length;
    } else if (entry.type === 'clearing' || entry.type === 'compaction') this.#shorten(entry);
    else if (entry.type === 'choice') {
      const { model, thinking, mode } = entry;
      this.choices = { ...this.choices, ...definedOnly({ model, thinking, mode }) };
    } else if (entry.type === 'title') [this.title, this.task] = [entry.title, entry.task];
    else if (entry.type === 'state') {
      this.state.set(entry.key, entry.value);
      if (entry.key === TOLD_KEY) this.untold = [];
    } else if (entry.type === 'run_end') {
      this.lastEnd = entry;
      if (entry.cause === 'done' && !entry.cutOff) this.turnMessages = 0;
    } else if (entry.type === 'restore' && entry.changes.length > 0) {
      this.untold.push(entry);
      this.restoredAt = entry.at;
    } else if (entry.type === 'rewind') {
      this.untold.push(entry);
      // The cut may lie in the middle of a turn, which no crash has interrupted.
      this.lastEnd ??= { cause: 'aborted' };
    }
  }

  #count(entry: Entry): void {
    const isReply = entry.type === 'message' && entry.message.role === 'assistant';
    const { model, usage } =
      entry.type === 'usage' ? entry : isReply ? (entry.message as AssistantMessage) : {};
    if (model && usage)
      this.usageByModel.set(model, addUsage(this.usageByModel.get(model) ?? NO_USAGE, usage));
  }

  #addMessage(message: Message): void {
    this.messages.push(message);
    this.messageCount++;
    this.lastEnd = undefined;
    if (message.role !== 'assistant' || !message.usage) return;
    const { input, output, cacheRead, cacheWrite } = message.usage;
    const tokens = (this.contextTokens = input + cacheRead + cacheWrite + output);
    if (tokens > output)
      this.measured = { model: message.model, tokens, messages: this.messages.length };
  }

  #shorten(entry: Clearing | Compaction): void {
    if (entry.type === 'clearing') this.messages = afterClearing(this.messages, entry);
    else {
      this.messages = afterCompaction(this.messages, entry);
      [this.compaction, this.isPromptStale] = [entry, true];
    }
    // Sealed thinking is only valid after the prefix that it was made for.
    this.messagesBeforeEpoch = this.messages.length;
    this.contextTokens = entry.tokensAfter;
    this.measured &&= {
      ...this.measured,
      tokens: entry.tokensAfter,
      messages: this.messages.length,
    };
  }
}
