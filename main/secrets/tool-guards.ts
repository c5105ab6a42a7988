// Keeps keys out of what tools save, and the markers that stand for keys out of what they write.
import type { FileAccess, OutputCollector, ProcessAccess } from '../core/tools';
import { knownKeys } from './known-keys';

const ADVICE =
  'That marker stands for a key that is hidden from you; the real text is different. Leave the ' +
  "key's line as it is and edit around it, or ask the user to put the key in.";

export function maskingCollector(collector: OutputCollector): OutputCollector {
  const mask = knownKeys.stream();
  return {
    write: (text) => collector.write(mask.write(text)),
    get isFull() {
      return collector.isFull;
    },
    skip: (characters) => collector.skip(characters + mask.end().length),
    async finish() {
      await collector.write(mask.end());
      return collector.finish();
    },
  };
}

/** A model that rewrites a file from what it was shown would put the marker in place of the key. */
export function guardedFiles(files: FileAccess): FileAccess {
  return {
    ...files,
    async write(path, content, options) {
      for (const marker of knownKeys.markers.filter((each) => countIn(content, each) > 0)) {
        const before = (await files.stat(path)) ? countIn(await files.read(path), marker) : 0;
        if (countIn(content, marker) <= before) continue;
        throw new Error(`${path} was not written: it would hold "${marker}". ${ADVICE}`);
      }
      return files.write(path, content, options);
    },
  };
}

export function guardedProcesses(processes: ProcessAccess): ProcessAccess {
  return {
    ...processes,
    async shell(command, options) {
      const marker = knownKeys.markers.find((each) => command.includes(each));
      if (marker) throw new Error(`Not run: the command holds "${marker}". ${ADVICE}`);
      return processes.shell(command, options);
    },
  };
}

function countIn(content: Uint8Array, marker: string): number {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  // Without its last zero, UTF-16 is found in either byte order.
  const forms = [Buffer.from(marker), Buffer.from(marker, 'utf16le').subarray(0, -1)];
  let count = 0;
  for (const form of forms) {
    for (let at = bytes.indexOf(form); at >= 0; at = bytes.indexOf(form, at + 1)) count++;
  }
  return count;
}
