// Joins the pieces of streamed calls. Servers leave out or repeat indexes, ids and names.
import { parseObject, type JsonObject } from '../core/json';
import type { ToolCallBlock } from '../core/messages';

interface Piece {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  /** Holds Gemini's signature. */
  extra_content?: JsonObject | null;
}

export class CallCollector {
  readonly #calls: ToolCallBlock[] = [];
  readonly #byIndex = new Map<number, ToolCallBlock>();
  /** Begun by the name of the finished call before. Without arguments, that was only an echo. */
  readonly #doubtful = new Set<ToolCallBlock>();
  #latest: ToolCallBlock | undefined;

  get all(): ToolCallBlock[] {
    return this.#calls.filter((call) => call.arguments || (call.name && !this.#doubtful.has(call)));
  }

  get areWhole(): boolean {
    return this.all.length > 0 && this.all.every(isWhole);
  }

  /** Returns the name of the tool when it first becomes known. */
  add(piece: Piece): string | undefined {
    const [id, name] = [piece.id ?? '', piece.function?.name ?? ''];
    const given = piece.function?.arguments ?? '';
    let call = this.#continuedBy(piece);
    if (!call || (name && call.name && beginsAnother(call, id, name))) {
      const echoes = call?.name === name && (!id || id === call.id);
      call = { type: 'tool_call', id, name: '', arguments: '' };
      this.#calls.push(call);
      if (echoes) this.#doubtful.add(call);
    }
    this.#latest = call;
    if (typeof piece.index === 'number') this.#byIndex.set(piece.index, call);
    call.id ||= id;
    if (piece.extra_content) call.native = { extraContent: piece.extra_content };
    call.arguments += typeof given === 'string' ? given : JSON.stringify(given);
    return call.name ? undefined : (call.name = name);
  }

  #continuedBy({ index, id, function: called }: Piece): ToolCallBlock | undefined {
    const named = id ? this.#calls.findLast((call) => call.id === id) : undefined;
    if (typeof index !== 'number') return named ?? this.#latest;
    const indexed = this.#byIndex.get(index);
    if (indexed) return indexed.id === id ? indexed : (named ?? indexed);
    // Some servers count the pieces, not the calls.
    const isNew = called?.name || (id && !named) || (this.#latest && isWhole(this.#latest));
    return isNew ? undefined : (named ?? this.#latest);
  }
}

function beginsAnother(call: ToolCallBlock, id: string, name: string): boolean {
  return name !== call.name || (id !== '' && call.id !== '' && id !== call.id) || isWhole(call);
}

function isWhole({ arguments: text }: ToolCallBlock): boolean {
  return text.trimEnd().endsWith('}') && parseObject(text) !== undefined;
}
