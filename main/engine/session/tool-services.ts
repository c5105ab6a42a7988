// Connects the pipeline to permissions, files, processes and the log.
import type { HookContext } from '../../core/hooks';
import type { Model } from '../../core/models';
import type { PipelineServices } from '../../core/pipeline';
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

    async around({ tool, context: { callId } }, run) {
      const hasEffects = tool.kind !== 'read';
      // After a crash, the log must show every call that may have run.
      if (hasEffects) await journal.log.flush({ durable: true });
      context.signal.throwIfAborted();
      feed.startCall(callId);
      host.publish();
      try {
        return await run();
      } finally {
        if (hasEffects) workspace.changes.poke();
      }
    },

    record: (message) => void journal.append({ type: 'message', message }),
  };
}
