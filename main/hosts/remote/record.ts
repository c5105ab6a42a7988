// How other processes of this user find the Coppice that takes connections from other machines.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { parseObject } from '../../core/json';
import { release, type Wish } from '../../features/remote/protocol';
import type { Home } from '../../platform/config/home';
import { readJson } from '../../platform/files/json-file';
import { isSecret } from '../../platform/secrets/access-tokens';

/** Every release must be able to stop every other, so a later `version` keeps these fields. */
const record = z.object({
  version: z.int(),
  pid: z.int(),
  /** On loopback. */
  port: z.int().min(1).max(65_535),
  /** Shows that a caller could read this file. */
  token: z.string(),
  /** Shows that whoever answers wrote it, and has not just come by the port of one that died. */
  proof: z.string(),
});
export type ResidentRecord = z.infer<typeof record>;

const ANSWER_PATIENCE_MS = 5000;

/** Whoever holds the lock of this name is the resident. A record without one is stale. */
export function recordFile(home: Home): string {
  // The machines of a cluster share a home. A Mac's name changes with its network.
  const machine = process.platform === 'linux' ? `-${hostname().replace(/[^\w.-]/g, '_')}` : '';
  return join(home.remoteFolder, `resident${machine}.json`);
}

export function readRecord(home: Home): Promise<ResidentRecord | undefined> {
  return readJson(recordFile(home), record);
}

/** `undefined` if there is no resident, or it does not answer. */
export async function callOn(home: Home, wish: Wish) {
  const found = await readRecord(home);
  if (!found) return undefined;
  const socket = connect({ port: found.port, host: '127.0.0.1', noDelay: true });
  socket.write(`${JSON.stringify({ token: found.token, wish })}\n`);
  const answer = parseObject(await firstLine(socket).catch(() => ''));
  const { data } = release.safeParse(answer);
  if (data && isSecret(answer?.proof, found.proof))
    return { socket, release: data, pid: found.pid };
  socket.destroy();
  return undefined;
}

async function firstLine(socket: Socket): Promise<string> {
  const lines = createInterface({ input: socket });
  const timer = setTimeout(() => socket.destroy(), ANSWER_PATIENCE_MS);
  const gone = new AbortController();
  socket.on('error', () => gone.abort()).on('close', () => gone.abort());
  try {
    return String((await once(lines, 'line', { signal: gone.signal }))[0]);
  } finally {
    clearTimeout(timer);
    lines.close();
  }
}
