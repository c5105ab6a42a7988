import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { CoppiceError } from '../../core/text/phrase';
import type { Workspace } from '../../engine/workspace/workspace';
import { ignoreMissing } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import { editorFor, startEditor } from '../../platform/processes/editor';
import { withoutKeys } from '../../platform/secrets/known-keys';
import { recordFileOf } from './baselines';
import { changeRecord } from './record';

export async function openInEditor(workspace: Workspace, given = '.', line = 1): Promise<void> {
  const path = resolve(workspace.cwd, given);
  if (!isInside(workspace.cwd, path))
    throw CoppiceError.usage`${given} is outside the agent's folder.`;
  const found = await stat(path).catch(ignoreMissing);
  if (!found) throw CoppiceError.notFound`${path} does not exist.`;
  const configuration = await workspace.reloadConfiguration();
  const environment = withoutKeys(workspace.engine.environment, configuration);
  const target = { path, line: found.isDirectory() ? undefined : line };
  const editor = await editorFor(target, configuration.settings.editor?.command, environment);
  // An editor does not tell when it is closed, so this holds for as long as the worktree does.
  if (workspace.worktreeName !== undefined) {
    await changeRecord(await recordFileOf(workspace), (record) => {
      record.opened = [...new Set([...(record.opened ?? []), path])];
    });
  }
  await startEditor(editor, environment);
}
