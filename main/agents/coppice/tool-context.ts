import type { Model } from '../../core/models';
import type { ToolContext } from '../../core/tools';
import { SavedOutput } from '../../engine/log/saved-output';
import { readFilter } from '../../engine/permissions/reading';
import { secretsOf } from '../../engine/permissions/secrets';
import { resultLimitFor } from '../../engine/session/real-window';
import type { Run } from '../../engine/session/run';
import { createFileAccess } from '../../platform/files/access';
import { encodingsIn } from '../../platform/files/declared-encodings';
import {
  guardedFiles,
  guardedProcesses,
  maskingCollector,
} from '../../platform/secrets/tool-guards';

/** All that one call may use. */
export function toolContext(run: Run, model: Model, callId: string): ToolContext {
  const { signal } = run;
  const { workspace, outputFolder, handle: session } = run.session;
  const { cwd } = workspace;
  const resultLimit = resultLimitFor(model);
  const encodingsOf = encodingsIn(workspace);
  return {
    cwd,
    callId,
    signal,
    session,
    resultLimit,
    files: guardedFiles(
      createFileAccess({ cwd, signal, mayRead: readFilter(workspace, session), encodingsOf }),
      () => secretsOf(workspace),
    ),
    processes: guardedProcesses(run.session.processesFor(callId, signal)),
    progress: (text) => run.live.addOutput(callId, text),
    collectOutput: () => maskingCollector(new SavedOutput(outputFolder, resultLimit)),
  };
}
