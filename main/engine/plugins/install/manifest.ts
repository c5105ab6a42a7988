import { join } from 'node:path';
import * as z from 'zod';
import { parseObject } from '../../../core/json';
import { PLUGIN_API_VERSION } from '../../../core/plugin';
import { CoppiceError } from '../../../core/text/phrase';
import { ignoreMissing } from '../../../platform/files/entries';
import { readTextFile } from '../../../platform/files/text-file';

const text = z.string().catch('');
const table = z.record(z.string(), z.string()).catch({});
const manifest = z.object({
  name: text,
  version: text,
  description: text,
  main: text,
  exports: z.optional(z.unknown()),
  keywords: z.array(z.string()).catch([]),
  dependencies: table,
  scripts: table,
  coppice: z.object({ plugin: text, api: text }).catch({ plugin: '', api: '' }),
});

export type Manifest = z.infer<typeof manifest>;

/** A folder with no package.json has an empty one. */
export async function manifestOf(folder: string): Promise<Manifest> {
  const given = parseObject(
    (await readTextFile(join(folder, 'package.json')).catch(ignoreMissing)) ?? '{}',
  );
  if (!given) throw CoppiceError.failed`Its package.json is not valid JSON.`;
  return manifest.parse(given);
}

/** `coppice.api` is the oldest version of the API that the plugin works with. */
export function checkApiVersion({ coppice: { api } }: Manifest): void {
  if (!api) return;
  const [major, minor = 0] = api.split('.').map(Number);
  const [ownMajor, ownMinor = 0] = PLUGIN_API_VERSION.split('.').map(Number);
  if (major === ownMajor && minor <= ownMinor) return;
  throw CoppiceError.failed`It needs the plugin API ${api}, and this Coppice has ${PLUGIN_API_VERSION}.`;
}
