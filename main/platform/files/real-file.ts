import { constants } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { decodePath, onDisk } from '../git/paths';

/** `undefined` for what is no file, is over the limit, or is no longer at this path, which has no link. */
export async function readRealFile(real: string, limit: number): Promise<Buffer | undefined> {
  const path = onDisk(real);
  // A pipe would hold the opening up.
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const opened = await file.stat();
    if (!opened.isFile() || opened.size > limit) return undefined;
    // A running command may have put a link in the place of a folder since the path was judged.
    const [leadsTo, named] = await Promise.all([realpath(path, 'buffer'), stat(path)]);
    if (decodePath(leadsTo) !== real || named.ino !== opened.ino || named.dev !== opened.dev)
      return undefined;
    const { buffer, bytesRead } = await file.read(Buffer.alloc(opened.size), 0, opened.size, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
