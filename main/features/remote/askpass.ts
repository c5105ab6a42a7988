// ssh has no terminal to ask on, so it runs a program for each question, which passes it on to here.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { parseObject } from '../../core/json';
import type { Environment } from '../../platform/config/home';
import { writeAtomically } from '../../platform/files/atomic-write';
import { ignoreMissing } from '../../platform/files/entries';
import { packagePath } from '../../platform/package-path';
import { isSecret, newSecret } from '../../platform/secrets/access-tokens';
import { Channel } from './channel';

export interface SshQuestion {
  /** A `notice`, such as to touch a security key, goes away by itself. */
  kind: 'secret' | 'confirm' | 'notice';
  /** In ssh's own words, or the server's. */
  text: string;
}

/** Shows the question, and returns the way to take it down. */
export type Ask = (question: SshQuestion, answer: (text: string) => void) => () => void;

const ENTRY = packagePath('out/main/ssh-askpass.cjs');

/** `SSH_ASKPASS` takes no arguments, so a script stands between. */
const SCRIPT = `#!/bin/sh
ELECTRON_RUN_AS_NODE=1 exec "$COPPICE_ASKPASS_NODE" "$COPPICE_ASKPASS_ENTRY" "$@"
`;

/** The `environment` that it returns is to be added to ssh's own. */
export async function startAskpass(folder: string, ask: Ask) {
  // The script would be a batch file, and cmd.exe would read a server's question as commands.
  if (process.platform === 'win32') return undefined;
  const program = join(folder, 'askpass');
  if ((await readFile(program, 'utf8').catch(ignoreMissing)) !== SCRIPT)
    await writeAtomically(program, SCRIPT, 0o700);

  const secret = newSecret();
  const channels = new Set<Channel>();
  const server = createServer((socket) => {
    const channel = new Channel(socket, socket);
    channels.add(channel);
    void channel.closed.then(() => channels.delete(channel));
    channel.onLine = (line) => {
      const { secret: given, text, hint } = parseObject(line) ?? {};
      if (!isSecret(given, secret) || typeof text !== 'string') return channel.close();
      const question = { kind: kindOf(text, hint), text: text.trim() };
      void channel.closed.then(ask(question, (answer) => channel.send({ answer })));
    };
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const environment: Environment = {
    SSH_ASKPASS: program,
    SSH_ASKPASS_REQUIRE: 'force',
    COPPICE_ASKPASS_NODE: process.execPath,
    COPPICE_ASKPASS_ENTRY: ENTRY,
    COPPICE_ASKPASS_PORT: String((server.address() as AddressInfo).port),
    COPPICE_ASKPASS_SECRET: secret,
  };
  const close = () => {
    server.close();
    for (const channel of channels) channel.close();
  };
  return { environment, close };
}

function kindOf(text: string, hint: unknown): SshQuestion['kind'] {
  if (hint === 'none') return 'notice';
  return hint === 'confirm' || text.includes('(yes/no') ? 'confirm' : 'secret';
}
