import { statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Installation } from './installation';
import type { Machine } from './machine';
import type { ServerLog } from './server-log';

export interface Disk {
  /** Where the server keeps its models. */
  folder: string;
  freeBytes: number;
}

const SERVICE_HOME = '/usr/share/ollama';

export async function modelsDisk(
  { environment, userFolder }: Machine,
  { manager }: Installation,
  log: ServerLog | undefined,
): Promise<Disk | undefined> {
  const folder =
    log?.variables.OLLAMA_MODELS ||
    environment.OLLAMA_MODELS ||
    join(manager === 'systemd' ? SERVICE_HOME : userFolder, '.ollama', 'models');
  // The folder may not exist yet, or belong to the service's own user.
  for (let place = folder; ; place = dirname(place)) {
    const found = await statfs(place).catch(() => undefined);
    if (found) return { folder, freeBytes: found.bavail * found.bsize };
    if (place === dirname(place)) return undefined;
  }
}

export function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}
