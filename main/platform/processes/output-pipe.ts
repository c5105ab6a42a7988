// What Node gives a child as a pipe is a socket, which Linux cannot open again by name. A script
// with `> /dev/stderr` in it would fail.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { close, constants, open } from 'node:fs';
import { rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface OutputPipe {
  reader: Socket;
  /** For the child. */
  descriptor: number;
  /** Closes our copy of the child's end. */
  release(): void;
}

/** `undefined` where Node's own will do, or none can be made. */
export async function openOutputPipe(): Promise<OutputPipe | undefined> {
  if (process.platform !== 'linux') return undefined;
  const path = join(tmpdir(), `coppice-${randomBytes(8).toString('hex')}.pipe`);
  let reader: Socket | undefined;
  try {
    await promisify(execFile)('mkfifo', ['-m', '600', path], { env: { PATH: '/usr/bin:/bin' } });
    const fd = await promisify(open)(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const descriptor = await promisify(open)(path, constants.O_WRONLY).finally(() => {
      // Not earlier: until there is a writer, a reader finds the pipe at its end.
      reader = new Socket({ fd, readable: true, writable: false });
    });
    return reader && { reader, descriptor, release: () => close(descriptor, () => undefined) };
  } catch {
    reader?.destroy();
    return undefined;
  } finally {
    await rm(path, { force: true }).catch(() => undefined);
  }
}
