// Puts what another agent has logged into the order that a model takes: each reply, then one result for each of its calls.
import { isNestedTooDeep, parseObject, type JsonObject } from '../../../core/json';
import {
  callsOf,
  IMAGE_TYPES,
  textBlock,
  type AssistantMessage,
  type Content,
  type Message,
  type ReplyBlock,
  type ToolCallBlock,
  type ToolResultMessage,
} from '../../../core/messages';
import { linesFrom, linesIn } from '../../../platform/files/lines';
import { knownKeys } from '../../../platform/secrets/known-keys';
import { textIn } from '../candidate';
import { COMPRESSED, decompressed } from './compressed';

export type Step = { at: number } & ({ message: Message } | { summary: string; kept: number });

/** A session's file, and what its first lines say. */
export interface Original {
  from: 'Claude Code' | 'Codex';
  /** The other agent's own. */
  id: string;
  path: string;
  cwd: string;
  /** Gives the title, if the session has one of its own. */
  read(into: Conversation, signal: AbortSignal): Promise<string | undefined>;
}

const LONGEST_LINE = 64 * 2 ** 20;
const LONGEST_RESULT = 50_000;
const LONGEST_IMAGE = 5_000_000;
const LONGEST_SUMMARY = 500;
const NO_RESULT = 'No result of this call was recorded.';

export class Conversation {
  /** The lines that could not be read. */
  damaged = 0;
  #at = 0;
  /** How many messages there are so far. Each call counts for its result. */
  count = 0;
  #reply:
    | { id: string; at: number; message: AssistantMessage; results: Map<string, ToolResultMessage> }
    | undefined;
  /** What was said while calls were still running. */
  #later: Step[] = [];

  constructor(private readonly emit: (step: Step) => Promise<void>) {}

  /** What follows happened then. A time that cannot be read changes nothing. */
  at(time: unknown): void {
    this.#at = Date.parse(textIn(time)) || this.#at;
  }

  async user(content: Content[]): Promise<void> {
    if (content.length === 0) return;
    this.count++;
    this.#later.push({ at: this.#at, message: { role: 'user', content } });
    if (!this.#awaitsResult) await this.flush();
  }

  /** One reply may come in many pieces. Without an `id`, it lasts until its calls have their results. */
  async reply(content: ReplyBlock[], model: string, id = ''): Promise<void> {
    if (content.length === 0) return;
    const open = this.#reply;
    const goesOn = id
      ? open?.id === id
      : this.#later.length === 0 && (open?.results.size === 0 || this.#awaitsResult);
    this.count +=
      content.filter(({ type }) => type === 'tool_call').length + (open && goesOn ? 0 : 1);
    if (open && goesOn) return void open.message.content.push(...content);
    await this.flush();
    const message: AssistantMessage = {
      role: 'assistant',
      content,
      model,
      api: 'imported',
      stop: 'end',
    };
    this.#reply = { id, at: this.#at, message, results: new Map() };
  }

  result(callId: string, given: Content[], isError: boolean): void {
    const call = this.#calls.find(({ id }) => id === callId);
    if (!call) return;
    const content = given.map((block) =>
      block.type === 'text' && block.text.length > LONGEST_RESULT
        ? textBlock(
            `${knownKeys.mask(block.text).slice(0, LONGEST_RESULT).toWellFormed()}\n[Cut here on import.]`,
          )
        : block,
    );
    this.#reply?.results.set(callId, { role: 'tool', callId, name: call.name, content, isError });
  }

  /** From here on, the model had this in place of the messages before `keptFrom`, which is a `count`. */
  async summary(summary: string, keptFrom = this.count): Promise<void> {
    await this.flush();
    await this.emit({ at: this.#at, summary, kept: this.count - keptFrom });
  }

  async flush(): Promise<void> {
    const [reply, calls] = [this.#reply, this.#calls];
    this.#reply = undefined;
    if (reply) await this.emit({ at: reply.at, message: reply.message });
    for (const { id: callId, name } of calls) {
      const missing: Message = {
        role: 'tool',
        callId,
        name,
        content: [textBlock(NO_RESULT)],
        isError: true,
      };
      await this.emit({
        at: reply?.at ?? this.#at,
        message: reply?.results.get(callId) ?? missing,
      });
    }
    for (const step of this.#later.splice(0)) await this.emit(step);
  }

  get #calls(): ToolCallBlock[] {
    return this.#reply ? callsOf(this.#reply.message) : [];
  }

  get #awaitsResult(): boolean {
    return this.#calls.some(({ id }) => !this.#reply?.results.has(id));
  }
}

/** Each line that is an object, with its place in the file. `onDamage` hears of the others. */
export async function* objectsIn(path: string, signal: AbortSignal, onDamage?: () => void) {
  for await (const lines of COMPRESSED.test(path)
    ? linesIn(decompressed(path))
    : linesFrom(path, 0)) {
    signal.throwIfAborted();
    for (const { text, start } of lines) {
      const line =
        text.length > LONGEST_LINE ? undefined : parseObject(text.replace(/^[\ufeff\0]+/, ''));
      if (line) yield { line, start };
      else if (text.trim()) onDamage?.();
    }
  }
}

export function callOf(id: unknown, name: unknown, input: JsonObject): ToolCallBlock {
  const { command, cmd, file_path, path, pattern, url, query, description, input: raw } = input;
  const line = [command ?? cmd].flat().map(textIn).join(' ');
  const subject =
    [line, pattern, file_path, path, url, query, description, raw].map(textIn).find(Boolean) ?? '';
  const tool = textIn(name) || 'unknown';
  const edits = /^(?:(?:Multi|Notebook)?Edit|Write|apply_patch)$/.test(tool);
  const kind = edits
    ? 'edit'
    : line
      ? 'exec'
      : /^(?:Read|Grep|Glob|LS)$/.test(tool)
        ? 'read'
        : 'other';
  const patched = [...subject.matchAll(/^\*\*\* \w+ File: (.+)/gm)]
    .map(([, file]) => file)
    .join(', ');
  const summary = knownKeys
    .mask((edits && patched) || subject)
    .slice(0, LONGEST_SUMMARY)
    .toWellFormed();
  const args = isNestedTooDeep(input) ? '{}' : JSON.stringify(input);
  return {
    type: 'tool_call',
    id: textIn(id),
    name: tool,
    arguments: args,
    shown: { kind, summary },
  };
}

export function imageOf(type: unknown, data: unknown): Content {
  const mediaType = IMAGE_TYPES.find((each) => each === type);
  const fits = typeof data === 'string' && data !== '' && data.length <= LONGEST_IMAGE;
  return mediaType && fits
    ? { type: 'image', mediaType, data }
    : textBlock('[An image, which was not imported.]');
}
