// Puts a downloaded skill in place, as a whole or not at all.
import { lstat, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { PluginHost } from '../../../core/plugin';
import { decodeSkill, parseSkill } from '../skill';
import type { Download } from './download';

/** No search for skills looks into a folder that starts with a dot. */
export function keptFolder(skillsFolder: string, name: string): string {
  return join(skillsFolder, '.replaced', name);
}

export async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => undefined)) !== undefined;
}

export async function place(
  { name, files }: Download,
  skillsFolder: string,
  host: PluginHost,
): Promise<void> {
  await mkdir(skillsFolder, { recursive: true });
  // Beside its place, since a rename cannot cross file systems.
  const temporary = await mkdtemp(join(skillsFolder, '.installing-'));
  try {
    const staged = join(temporary, name);
    for (const { path, bytes, isProgram } of files) {
      await mkdir(dirname(join(staged, path)), { recursive: true });
      await writeFile(join(staged, path), bytes, { flag: 'wx', mode: isProgram ? 0o755 : 0o644 });
    }
    await parseSkill(await decodeSkill(await readFile(join(staged, 'SKILL.md'))), name);
    await swap(staged, join(skillsFolder, name), keptFolder(skillsFolder, name), host);
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
}

async function swap(staged: string, target: string, kept: string, host: PluginHost): Promise<void> {
  if (!(await exists(target))) return host.rename(staged, target);
  await mkdir(dirname(kept), { recursive: true });
  await rm(kept, { recursive: true, force: true });
  await host.rename(target, kept);
  await host.rename(staged, target).catch(async (error: unknown) => {
    await host.rename(kept, target);
    throw error;
  });
}
