import type { Model } from '../../core/models';
import type { ToolContext } from '../../core/tools';
import { SavedOutput } from '../../engine/log/saved-output';
import { documentPagesFor, resultLimitFor } from '../../engine/session/real-window';
import type { Run } from '../../engine/session/run';
import { guardedProcesses, maskingCollector } from '../../platform/secrets/tool-guards';

/** All that one call may use. */
export function toolContext(run: Run, model: Model, callId: string): ToolContext {
  const { signal } = run;
  const { workspace, outputFolder, handle: session } = run.session;
  const resultLimit = resultLimitFor(model);
  return {
    cwd: workspace.cwd,
    callId,
    signal,
    session,
    resultLimit,
    documentPages: documentPagesFor(model),
    files: run.files(),
    processes: guardedProcesses(run.session.processesFor(callId, signal)),
    progress: (text) => run.live.addOutput(callId, text),
    collectOutput: () => maskingCollector(new SavedOutput(outputFolder, resultLimit)),
  };
}
