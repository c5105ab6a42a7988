// Keeps keys out of what tools save, and the markers that stand for keys out of what they write.
import type { FileAccess, OutputCollector, ProcessAccess } from '../../core/tools';
import { secretsIn } from './formats';
import { knownKeys } from './known-keys';
import { SECRET_MARKER, withSecretsMasked } from './masked-text';
import type { Secrets } from './survey';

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

export function guardedFiles(
  files: Omit<FileAccess, 'mayHideSecrets'>,
  survey: () => Promise<Secrets>,
): FileAccess {
  const formatOf = async (path: string) =>
    (await survey()).formatOf(files.resolve(path), await files.realPath(path));
  return {
    ...files,
    mayHideSecrets: async (path) => (await survey()).mayBeMixed(files.resolve(path)),

    async decode(bytes, source) {
      const decoded = await files.decode(bytes, source);
      if (!decoded || source?.path === undefined) return decoded;
      const format = await formatOf(source.path);
      if (!format) return decoded;
      // Read in a wrong encoding, a secret would not be found, and could still be worked out.
      const count = (text: string) => secretsIn(format, text).length;
      if (count(decoded.text) < count(Buffer.from(bytes).toString('latin1'))) {
        throw new Error(`${source.path} holds secrets, and is not in ${decoded.encoding}.`);
      }
      const file = { path: await files.realPath(source.path), format };
      return withSecretsMasked(await (await survey()).finderFor(file, decoded.text), decoded);
    },

    // A model that rewrites a file from what it was shown would put the marker in place of the key.
    async write(path, content, options) {
      const copied = (await formatOf(path)) && SECRET_MARKER.exec(Buffer.from(content).toString());
      const markers = [...knownKeys.markers, ...(copied || [])];
      for (const marker of markers.filter((each) => countIn(content, each) > 0)) {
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
      const marker =
        knownKeys.markers.find((each) => command.includes(each)) ??
        SECRET_MARKER.exec(command)?.[0];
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
