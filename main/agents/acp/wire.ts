// An agent's output, as messages. The SDK's own reader passes over what it cannot parse, and reads
// ahead without a bound.
import type { AnyMessage } from '@agentclientprotocol/sdk';
import { isNestedTooDeep, isObject, parseObject, type JsonObject } from '../../core/json';
import { msg, PhrasedError } from '../../core/text/phrase';

const MEGABYTE = 2 ** 20;
const LONGEST_LINE_MEGABYTES = 32;
/** What may come between two signs of progress. */
const MOST = { lines: 200_000, megabytes: 256 };
/** Launchers such as npx print a few lines before the agent has started. */
const MOST_GREETING_LINES = 100;
const NEWLINE = 10;

/** The updates that Coppice has a use for. Any other may be of a later version of the protocol. */
const UPDATES = new Set<unknown>([
  'agent_message_chunk',
  'agent_thought_chunk',
  'tool_call',
  'tool_call_update',
  'plan',
  'available_commands_update',
  'current_mode_update',
  'config_option_update',
  'usage_update',
  'notice',
]);

/** The agent has broken the protocol, or a limit. */
export class WireFault extends PhrasedError {}

export class Wire {
  #lines = 0;
  #bytes = 0;
  #isAccepted = false;

  constructor(private readonly title: string) {}

  /** A request has begun or a call has ended, so what has come so far was no flood. */
  noteProgress(): void {
    this.#lines = this.#bytes = 0;
  }

  /** The SDK has found the latest update well-formed. It drops any other without a word. */
  accept(): void {
    this.#isAccepted = true;
  }

  /** The SDK asks for the next message once it has handed on the last. */
  async *read(output: AsyncIterable<Uint8Array>): AsyncGenerator<AnyMessage> {
    let hasSpoken = false;
    for await (const line of this.#linesOf(output)) {
      if (!line.trim()) continue;
      const message = parseObject(line.trim());
      if (message?.jsonrpc !== '2.0' || isNestedTooDeep(message)) {
        if (!hasSpoken && this.#lines <= MOST_GREETING_LINES) continue;
        throw this.#malformed(line);
      }
      hasSpoken = true;
      const kind = updateKindOf(message);
      if (typeof kind === 'string' && !UPDATES.has(kind)) continue;
      this.#isAccepted = message.method !== 'session/update';
      yield message as AnyMessage;
      if (!this.#isAccepted) throw this.#malformed(line);
    }
  }

  async *#linesOf(output: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
    let pieces: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of output) {
      for (let from = 0; from < chunk.length;) {
        const end = chunk.indexOf(NEWLINE, from);
        const piece = chunk.subarray(from, end < 0 ? undefined : end);
        from += piece.length + 1;
        pieces.push(piece);
        if ((length += piece.length) > LONGEST_LINE_MEGABYTES * MEGABYTE)
          throw new WireFault(
            msg`${this.title} sent a message of over ${LONGEST_LINE_MEGABYTES} MB, and was ended.`,
          );
        if (end < 0) break;
        if (++this.#lines > MOST.lines || (this.#bytes += length) > MOST.megabytes * MEGABYTE)
          throw flood(this.title);
        yield Buffer.concat(pieces).toString();
        [pieces, length] = [[], 0];
      }
    }
  }

  #malformed(line: string): WireFault {
    const start = line
      .slice(0, 200)
      .replace(/\p{Cc}/gu, ' ')
      .toWellFormed();
    return new WireFault(msg`${this.title} sent a malformed message, and was ended: ${start}`);
  }
}

export function flood(title: string): WireFault {
  return new WireFault(msg`${title} sent a flood of output, and was ended.`);
}

function updateKindOf({ method, params }: JsonObject): unknown {
  const update = method === 'session/update' && isObject(params) ? params.update : undefined;
  return isObject(update) ? update.sessionUpdate : undefined;
}
