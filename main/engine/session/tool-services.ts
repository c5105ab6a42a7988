// Connects the pipeline to permissions, files, processes and the log.
import type { HookContext } from '../../core/hooks';
import type { Model } from '../../core/models';
import type { PipelineServices } from '../../core/pipeline';
import { withCheckpoint } from '../restore/recording';
import { toolContext } from './tool-context';
import type { ToolHost } from './tool-host';
import { permissionServices } from './verdicts';

export function toolServices(host: ToolHost, model: Model, context: HookContext): PipelineServices {
  const { workspace, journal, feed } = host;
  return {
    hooks: workspace.registry.hooks,
    context,
    tools: workspace.tools,
    toolContext: (callId) => toolContext(host, model, context, callId),
    ...permissionServices(host, model, context),

    around(call, run) {
      const start = () => {
        feed.startCall(call.context.callId);
        host.publish();
        return run();
      };
      return call.tool.kind === 'read' ? start() : withCheckpoint(host, call, start);
    },

    record: (message) => void journal.append({ type: 'message', message }),
  };
}
