// `import.json`: what the user need not be asked, or told, again.
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import type { SessionHandle } from '../../core/session-handle';
import { msg } from '../../core/text/phrase';
import { commandFolders } from '../../engine/workspace/command-folders';
import { Workspace } from '../../engine/workspace/workspace';
import { namesInBrief } from '../../platform/config/claude-code/settings';
import type { Home } from '../../platform/config/home';
import { changeJson, readJson } from '../../platform/files/json-file';
import { digestOf } from '../../platform/trust/record';

const MOST_REMEMBERED = 2000;

const schema = z.looseObject({
  version: z.literal(1),
  wasOffered: z.boolean(),
  /** Digests of the settings of Claude Code's that have been named as unused. */
  named: z.array(z.string()),
});

export const recordFile = (home: Home) => join(home.root, 'import.json');

export async function readImportRecord(file: string): Promise<z.infer<typeof schema>> {
  return (await readJson(file, schema)) ?? { version: 1, wasOffered: false, named: [] };
}

export function endOffer(home: Home): Promise<void> {
  return changeJson(
    recordFile(home),
    readImportRecord,
    (record) => void (record.wasOffered = true),
  );
}

/** Each setting is named once for a project, whichever worktree has it, and once for the user's own file. */
export async function nameUnusedSettings(
  workspace: Workspace,
  session: SessionHandle,
): Promise<void> {
  const { configuration, projectId, engine } = workspace;
  const { home } = engine;
  for (const { file, unused } of [...configuration.claudeFiles, ...commandFolders(workspace)]) {
    const place = dirname(file) === home.claudeFolder ? '' : projectId;
    const keyOf = (name: string) =>
      digestOf([place, basename(file) === 'commands', name]).slice(0, 16);
    const freshIn = ({ named }: { named: string[] }) =>
      unused.slice(0, 100).filter((name) => !named.includes(keyOf(name)));
    if (unused.length === 0 || freshIn(await readImportRecord(recordFile(home))).length === 0)
      continue;
    await changeJson(recordFile(home), readImportRecord, (record) => {
      const fresh = freshIn(record);
      record.named = [...record.named, ...fresh.map(keyOf)].slice(-MOST_REMEMBERED);
      if (fresh.length > 0)
        session.notify(
          msg`${file}: these settings have no effect in Coppice: ${namesInBrief(fresh)}. /context lists them again.`,
          'warning',
        );
    });
  }
}
