import { tmpdir } from 'node:os';
import type { JsonObject } from '../../core/json';
import type { Workspace } from '../workspace/workspace';

const FILE_TOOL = /^(?:read|write|edit|grep|glob)$/;
const VARIABLE = /^\$(?:TMPDIR|\{TMPDIR\})(?=$|[\\/])/;

/** To a file tool, `$TMPDIR/name` is the file that it is to a command. */
export async function withTemporaryFolder(tool: string, args: JsonObject, workspace: Workspace) {
  const { path } = args;
  if (!FILE_TOOL.test(tool) || typeof path !== 'string' || !VARIABLE.test(path)) return {};
  const folder =
    (await workspace.sandbox.temporaryFolder()) ?? (workspace.environment.TMPDIR || tmpdir());
  return { args: { ...args, path: path.replace(VARIABLE, () => folder) } };
}
