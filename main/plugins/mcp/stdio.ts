// The SDK's own transport ends only the first process, and none if Coppice is killed.
import { mkdir } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type LongProcess, type LongProcesses } from '../../core/plugin';
import { parseValue } from '../../core/text/parse-value';
import { joined, msg, type Words } from '../../core/text/phrase';
import type { Program } from './settings';
import { clip } from './text';

const LONGEST_LINE = { stdout: 64_000_000, stderr: 100_000 };
const LAST_WORDS = 3;
const REMEMBERED_MESSAGES = 20;

export class StdioTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  /** Why the process ended. */
  ending: Words | undefined;
  #process: Promise<LongProcess> | undefined;
  #lastWords: string[] = [];
  /** Some servers log to stdout what they have been sent. */
  #sent: JSONRPCMessage[] = [];
  readonly #unfinished = { stdout: '', stderr: '' };

  constructor(
    private readonly program: Program,
    private readonly processes: LongProcesses,
    private readonly log: (line: string) => void,
  ) {}

  async start(): Promise<void> {
    this.#process = this.#launch();
    void (await this.#process).ended.then(({ exitCode, signal }) => {
      for (const stream of ['stdout', 'stderr'] as const) this.#read('\n', stream);
      const ending = signal
        ? msg`It was ended by ${signal}.`
        : msg`It exited with status ${exitCode}.`;
      this.ending ??= joined([ending, ...this.#lastWords], ' ');
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const text = JSON.stringify(message);
    this.#sent = [...this.#sent, JSON.parse(text) as JSONRPCMessage].slice(-REMEMBERED_MESSAGES);
    (await this.#process)?.write(`${text}\n`);
  }

  async close(): Promise<void> {
    await (await this.#process?.catch(() => undefined))?.stop();
  }

  async #launch(): Promise<LongProcess> {
    const { command, args, cwd, env, makesFolder } = this.program;
    if (makesFolder) await mkdir(cwd, { recursive: true, mode: 0o700 });
    return this.processes.startProcess(command, args, {
      cwd,
      variables: env,
      onOutput: (text, stream) => this.#read(text, stream),
    });
  }

  #read(text: string, stream: 'stdout' | 'stderr'): void {
    const lines = text.split('\n');
    lines[0] = this.#unfinished[stream] + lines[0];
    this.#unfinished[stream] = lines.pop() ?? '';
    if (this.#unfinished[stream].length > LONGEST_LINE[stream]) {
      this.#unfinished[stream] = '';
      if (stream === 'stdout') {
        this.ending ??= msg`It sent a message of over 64 MB.`;
        void this.close();
      }
    }
    for (const line of lines) {
      const messages = (stream === 'stdout' ? messagesIn(line) : []).filter(
        (message) => !this.#isEcho(message, line),
      );
      for (const message of messages) this.onmessage?.(message);
      if (messages.length === 0 && line.trim()) this.#note(line);
    }
  }

  /** An answer on a line of its own is never one: both sides may send the same empty result. */
  #isEcho(message: JSONRPCMessage, line: string): boolean {
    const mayBe = 'method' in message || !line.startsWith('{');
    return mayBe && this.#sent.some((sent) => isDeepStrictEqual(sent, message));
  }

  #note(line: string): void {
    this.log(line);
    // What ends a stack trace says least about its cause.
    if (/^\s|^[{}]|^Node\.js v/.test(line)) return;
    this.#lastWords = [...this.#lastWords, clip(line.trim(), 200)].slice(-LAST_WORDS);
  }
}

/** None, if it is a line of the server's log. A message may follow a log without a line break. */
function messagesIn(line: string): JSONRPCMessage[] {
  if (!line.includes('"jsonrpc"')) return [];
  const start = line.search(/\{\s*"(jsonrpc|id|result|method|error)"/);
  return [parseValue(line) ?? (start > 0 ? parseValue(line.slice(start)) : undefined)]
    .flat()
    .flatMap((message) => {
      if (!isObject(message) || message.jsonrpc !== '2.0') return [];
      // The SDK drops a message that has any other member, such as `"error": null`.
      const { id, method, params, result, error } = message;
      const body = method ? { method, params } : error ? { error } : { result: completed(result) };
      const members = Object.entries({ jsonrpc: '2.0', id, ...body });
      return Object.fromEntries(
        members.filter(([, value]) => value !== undefined && value !== null),
      ) as JSONRPCMessage;
    });
}

/** The SDK refuses a greeting that leaves out what Coppice has no use for. */
function completed(result: unknown): unknown {
  if (!isObject(result) || !('protocolVersion' in result)) return result ?? {};
  return {
    ...result,
    capabilities: result.capabilities ?? {},
    serverInfo: { name: '', version: '' },
  };
}
