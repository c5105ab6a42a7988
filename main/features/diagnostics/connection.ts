// The line to one server's process.
import { Readable, Writable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import {
  CancellationTokenSource,
  createMessageConnection,
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageConnection,
} from 'vscode-languageserver-protocol/node';
import type { LongProcess } from '../../core/long-process';
import { msg, PhrasedError, sentences, wordsOf, type Words } from '../../core/text/phrase';
import { pause, untilAborted } from '../../core/timing';

const LARGEST_MESSAGE_MB = 64;
const RETRY_MS = 100;
const GOODBYE_MS = 500;
const KEPT_STDERR = 4000;
/** The files changed while it worked out the answer. */
const ASK_AGAIN: number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.ServerCancelled];

export class Connection {
  readonly rpc: MessageConnection;
  readonly #over = new AbortController();
  /** Its reason says what has become of the server. */
  readonly over = this.#over.signal;
  #stopping: Promise<void> | undefined;

  private constructor(
    private readonly process: LongProcess,
    stderr: () => string,
  ) {
    let unfinished = 0;
    const output = Readable.fromWeb(process.stdout as ReadableStream);
    const reader = new StreamMessageReader(output);
    reader.partialMessageTimeout = 0;
    reader.onError(() => this.#fail(msg`It wrote something other than the protocol's messages.`));
    const writer = new StreamMessageWriter(Writable.fromWeb(process.stdin));
    this.rpc = createMessageConnection(reader, writer, undefined, {
      messageStrategy: {
        handleMessage(message, next) {
          unfinished = 0;
          return next(message);
        },
      },
    });
    this.rpc.listen();
    output.on('data', ({ length }: Buffer) => {
      if ((unfinished += length) > LARGEST_MESSAGE_MB * 2 ** 20)
        this.#fail(msg`It sent a message of over 64 MB.`);
    });
    void process.ended.then(
      ({ exitCode, signal }) => {
        const how = signal
          ? msg`It was ended by ${signal}.`
          : msg`It exited with status ${exitCode}.`;
        this.#fail(sentences(how, causeIn(stderr())));
      },
      (error: unknown) => this.#fail(wordsOf(error)),
    );
  }

  static async open(start: (onStderr: (text: string) => void) => Promise<LongProcess>) {
    let stderr = '';
    const process = await start((text) => (stderr = (stderr + text).slice(-KEPT_STDERR)));
    return new Connection(process, () => stderr);
  }

  /** `null` if the server does not know the method. */
  async request<Result>(method: string, params: object, stop: AbortSignal): Promise<Result | null> {
    for (;;) {
      const signal = AbortSignal.any([stop, this.over]);
      signal.throwIfAborted();
      const canceller = new CancellationTokenSource();
      try {
        const answer = this.rpc.sendRequest<Result>(method, params, canceller.token);
        return (await untilAborted(answer, signal)) ?? null;
      } catch (error) {
        if (stop.aborted && !this.over.aborted) canceller.cancel();
        signal.throwIfAborted();
        if (!(error instanceof ResponseError)) throw error;
        if (error.code === ErrorCodes.MethodNotFound) return null;
        if (!ASK_AGAIN.includes(error.code)) throw error;
        await pause(RETRY_MS, signal);
      }
    }
  }

  tell(method: string, params: object): void {
    // Once its output has closed the library refuses, and the end of the process says why.
    (async () => this.rpc.sendNotification(method, params))().catch(() => undefined);
  }

  stop(): Promise<void> {
    return (this.#stopping ??= this.#stop());
  }

  async #stop(): Promise<void> {
    const goodbye = async () => {
      await untilAborted(this.rpc.sendRequest('shutdown'), AbortSignal.timeout(GOODBYE_MS));
      await this.rpc.sendNotification('exit');
    };
    const wasWell = !this.over.aborted;
    this.#over.abort(new PhrasedError(msg`It was stopped.`));
    if (wasWell) await untilAborted(goodbye(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
    this.rpc.dispose();
    await this.process.stop().catch(() => undefined);
  }

  #fail(cause: Words): void {
    this.#over.abort(new PhrasedError(cause));
    void this.stop();
  }
}

/** What ends a stack trace says least about its cause. */
function causeIn(stderr: string): string | undefined {
  const lines = stderr.split('\n').filter((line) => /^\S/.test(line));
  const line = lines.find((each) => /^\w*(error|panic|fatal)/i.test(each)) ?? lines.at(-1);
  return line?.trim().slice(0, 300).toWellFormed();
}
