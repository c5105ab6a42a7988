import { Emitter } from '../../core/emitter';
import { Coalescer } from '../../core/timing';
import type { Tool } from '../../core/tools';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { StreamMask } from '../../platform/secrets/masking';
import type { Entry } from '../log/entries';
import type { SessionEvent } from './contract';
import { RowMaker } from './rows';
import type { LiveBlock, ToolRow } from './transcript';

/** A frame of a fast screen. The window waits for a frame of its own on top of this. */
const FRAME_MS = 8;
const LIVE_OUTPUT_CHARACTERS = 16_000;

/** What a session's watchers are told, and the passing state that a late one must be given. */
export class Feed {
  readonly events = new Emitter<SessionEvent>();
  readonly #rows = new RowMaker();
  readonly #flusher = new Coalescer(FRAME_MS, () => this.#flush());
  readonly #outputs = new Map<string, string>();
  readonly #unsentOutputs = new Map<string, string>();
  /** A key may come in several pieces, none of which would be known for one. */
  readonly #outputMasks = new Map<string, StreamMask>();
  readonly #replyMask = knownKeys.stream();
  #maskedKind: LiveBlock['kind'] = 'text';
  #reply: LiveBlock[] = [];
  #unsentReply: LiveBlock[] = [];

  get openCalls(): ToolRow[] {
    return [...this.#rows.openCalls.values()];
  }

  /** The first call that is running. */
  get runningCall(): ToolRow | undefined {
    return this.openCalls.find((row) => this.#outputs.has(row.id));
  }

  /** The row of a call that has no result yet. */
  rowIdOf(callId: string): string | undefined {
    return this.#rows.openCalls.get(callId)?.id;
  }

  /** For a snapshot. No later event repeats any of it. */
  live(): { reply: LiveBlock[]; outputs: Record<string, string> } {
    this.#flush();
    return { reply: structuredClone(this.#reply), outputs: Object.fromEntries(this.#outputs) };
  }

  emit(event: SessionEvent): void {
    this.#flush();
    this.events.emit(event);
  }

  addEntry(entry: Entry, tools: ReadonlyMap<string, Tool>): void {
    const rows = this.#rows.rowsFor(entry, tools);
    if (entry.type === 'message' && entry.message.role === 'assistant') {
      this.#addMasked(this.#maskedKind, this.#replyMask.end());
      this.#reply = [];
      this.emit({ type: 'reply_end', rows, usage: entry.message.usage });
    } else if (entry.type === 'unconfined') {
      // Watchers take a row without a result for a new call, and one with it for the end of its output.
      for (const { id } of rows)
        this.emit({ type: 'unconfined', rowId: id, sandbox: entry.sandbox });
    } else if (rows.length > 0) {
      for (const { id } of rows) {
        this.#addMaskedOutput(id, this.#outputMasks.get(id)?.end() ?? '');
        this.#outputMasks.delete(id);
        this.#outputs.delete(id);
      }
      this.emit({ type: 'rows', rows });
    }
  }

  addDelta(kind: LiveBlock['kind'], text: string): void {
    if (kind !== this.#maskedKind) this.#addMasked(this.#maskedKind, this.#replyMask.end());
    this.#maskedKind = kind;
    this.#addMasked(kind, kind === 'call' ? text : this.#replyMask.write(text));
  }

  discardReply(): void {
    this.#replyMask.end();
    if (this.#reply.length === 0) return;
    this.#reply = [];
    this.emit({ type: 'reply_end', rows: [] });
  }

  startCall(callId: string): void {
    const rowId = this.rowIdOf(callId);
    if (!rowId) return;
    this.#outputs.set(rowId, '');
    this.emit({ type: 'output', rowId, text: '' });
  }

  addOutput(callId: string, text: string): void {
    const rowId = this.rowIdOf(callId);
    if (!rowId) return;
    const mask = this.#outputMasks.get(rowId) ?? knownKeys.stream();
    this.#outputMasks.set(rowId, mask);
    this.#addMaskedOutput(rowId, mask.write(text));
  }

  #addMasked(kind: LiveBlock['kind'], text: string): void {
    if (text === '') return;
    for (const blocks of [this.#reply, this.#unsentReply]) {
      const last = blocks.at(-1);
      if (last?.kind === kind && kind !== 'call') last.text += text;
      else blocks.push({ kind, text });
    }
    this.#flusher.request();
  }

  /** Of a flood of output, watchers get only the end of each frame's share. */
  #addMaskedOutput(rowId: string, text: string): void {
    if (text === '') return;
    for (const outputs of [this.#outputs, this.#unsentOutputs]) {
      outputs.set(rowId, ((outputs.get(rowId) ?? '') + text).slice(-LIVE_OUTPUT_CHARACTERS));
    }
    this.#flusher.request();
  }

  #flush(): void {
    this.#flusher.cancel();
    const outputs = [...this.#unsentOutputs];
    this.#unsentOutputs.clear();
    for (const block of this.#unsentReply.splice(0))
      this.events.emit({ type: 'reply_delta', block });
    for (const [rowId, text] of outputs) this.events.emit({ type: 'output', rowId, text });
  }
}
