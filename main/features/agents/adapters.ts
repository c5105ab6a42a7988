// Fetches the adapter that makes an agent speak the protocol.
import { mkdir, mkdtemp, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { adapterFolder, agentNamed } from '../../agents/catalogue';
import { KNOWN_AGENTS, type KnownAgent } from '../../agents/known';
import { CoppiceError } from '../../core/text/phrase';
import { runNpm } from '../../engine/plugins/install/npm-program';
import type { EngineContext } from '../../engine/workspace/context';
import { loadConfiguration } from '../../platform/config/configuration';
import { ignoreMissing } from '../../platform/files/entries';

const DOWNLOADED = /^npm http (?:fetch GET 200|cache) \S+\.tgz/gm;

/** Without its optional packages, which are a copy of the agent itself: the user's own is run. */
export async function fetchAdapter(
  name: string,
  { home, environment }: EngineContext,
  { onProgress, signal }: { onProgress: (packages: number) => void; signal: AbortSignal },
): Promise<void> {
  const { title, family } = agentNamed(name, await loadConfiguration(home, environment));
  const known: KnownAgent | undefined = family && KNOWN_AGENTS[family];
  if (!known?.adapter) throw CoppiceError.usage`${title} needs no adapter.`;
  const folder = adapterFolder(home, known.adapter);
  if (await stat(join(folder, 'node_modules', '.bin', known.adapter.program)).catch(ignoreMissing))
    return;
  await mkdir(dirname(folder), { recursive: true });
  const partial = await mkdtemp(join(dirname(folder), '.partial-'));
  const wanted = `${known.adapter.package}@${known.adapter.version}`;
  const flags = [
    '--omit=optional',
    '--no-audit',
    '--no-fund',
    '--loglevel=http',
    `--prefix=${partial}`,
  ];
  let packages = 0;
  const onLog = (text: string) => onProgress((packages += text.match(DOWNLOADED)?.length ?? 0));
  try {
    await runNpm(['install', ...flags, wanted], partial, environment, { onLog, signal });
    await rm(folder, { recursive: true, force: true });
    await rename(partial, folder);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
