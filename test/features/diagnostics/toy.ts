import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';

const TOY = fileURLToPath(new URL('toy-server.mjs', import.meta.url));

/** The settings of a toy server whose processes can be told from all others. */
export function toyServer(args = [], more = {}) {
  const mark = randomUUID();
  const entry = { command: process.execPath, args: [TOY, mark, ...args], extensions: ['.toy'] };
  return {
    // No test here depends on how fast the machine is.
    languageServers: { toy: { ...entry, waitSeconds: 30, ...more } },
    commandLine: `toy-server.mjs ${mark}`,
  };
}
