// Connects the pipeline to permissions, files, processes and the log.
import type { HookContext } from '../../core/hooks';
import type { Model } from '../../core/models';
import type { PipelineServices } from '../../core/pipeline';
import { withCheckpoint } from '../../engine/session/checkpointing/recording';
import { usableTools } from '../../engine/session/offered-tools';
import { undoerFor } from '../../engine/session/profile';
import type { ToolHost } from '../../engine/session/tool-host';
import { permissionServices } from '../../engine/session/verdicts';
import { toolContext } from './tool-context';

export function toolServices(host: ToolHost, model: Model, context: HookContext): PipelineServices {
  const { workspace, journal, feed } = host;
  return {
    hooks: workspace.registry.hooks,
    context,
    tools: usableTools(workspace, context.session),
    toolContext: (callId) => toolContext(host, model, context, callId),
    ...permissionServices(host, model, context),

    around(call, run, confirm) {
      const start = () => {
        feed.startCall(call.context.callId);
        host.publish();
        return run();
      };
      // A subagent's changes are undone with its parent's turn.
      return call.tool.kind === 'read'
        ? start()
        : withCheckpoint(undoerFor(host), call, start, confirm);
    },

    record: (message) => void journal.append({ type: 'message', message }),
  };
}
