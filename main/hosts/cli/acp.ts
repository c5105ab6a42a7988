import { Console } from 'node:console';
import { Readable, Writable } from 'node:stream';
import { MessageTooLargeError, ndJsonStream } from '@agentclientprotocol/sdk';
import { CoppiceError, msg } from '../../core/text/phrase';
import { serveEditor } from '../acp/server';
import type { RunFlags } from './flags';
import { withEngine } from './subcommands';
import { onInterrupt, printProgress } from './terminal-output';

const LARGEST_MESSAGE_MB = 64;

/** `coppice acp`. It ends with its input. */
export function acp({
  model,
  thinking,
  permission,
  maxTurns,
  trustProject,
}: RunFlags & { model?: string }): Promise<void> {
  // What a plugin prints must not get among the messages.
  globalThis.console = new Console(process.stderr);
  if (process.stdin.isTTY)
    printProgress(msg`This command is for an editor to start. It waits for messages on stdin.`);
  return withEngine(async (engine) => {
    const stream = ndJsonStream(
      Writable.toWeb(process.stdout) as WritableStream<Uint8Array>,
      Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>,
      { maxMessageBytes: LARGEST_MESSAGE_MB * 2 ** 20 },
    );
    const choices = { model, thinking, mode: permission };
    const server = serveEditor(engine, stream, { choices, maxRequests: maxTurns, trustProject });
    onInterrupt(server.close);
    if ((await server.ended) instanceof MessageTooLargeError)
      throw CoppiceError.usage`The editor sent a message of over ${LARGEST_MESSAGE_MB} MB.`;
  });
}
