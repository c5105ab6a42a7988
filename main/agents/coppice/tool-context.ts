import type { HookContext } from '../../core/hooks';
import { contextBudget, type Model } from '../../core/models';
import type { ToolContext } from '../../core/tools';
import { SavedOutput } from '../../engine/log/saved-output';
import { secretsOf } from '../../engine/permissions/secrets';
import type { ToolHost } from '../../engine/session/tool-host';
import { toolProcesses } from '../../engine/session/tool-processes';
import { readFilter } from '../../engine/session/verdicts';
import { createFileAccess } from '../../platform/files/access';
import { encodingsIn } from '../../platform/files/declared-encodings';
import {
  guardedFiles,
  guardedProcesses,
  maskingCollector,
} from '../../platform/secrets/tool-guards';

const LONGEST_RESULT = 30_000;
const CHARACTERS_PER_TOKEN = 4;

/** In characters. */
export function resultLimitFor(model: Model): number {
  return Math.min(LONGEST_RESULT, Math.floor((contextBudget(model) / 4) * CHARACTERS_PER_TOKEN));
}

/** All that one call may use. */
export function toolContext(
  host: ToolHost,
  model: Model,
  context: HookContext,
  callId: string,
): ToolContext {
  const { workspace, feed, outputFolder } = host;
  const { cwd } = workspace;
  const { session, signal } = context;
  const resultLimit = resultLimitFor(model);
  const encodingsOf = encodingsIn(workspace);
  return {
    cwd,
    callId,
    signal,
    session,
    resultLimit,
    files: guardedFiles(
      createFileAccess({ cwd, signal, mayRead: readFilter(host, context), encodingsOf }),
      () => secretsOf(workspace),
    ),
    processes: guardedProcesses(toolProcesses(host, callId, signal)),
    progress: (text) => feed.addOutput(callId, text),
    collectOutput: () => maskingCollector(new SavedOutput(outputFolder, resultLimit)),
  };
}
