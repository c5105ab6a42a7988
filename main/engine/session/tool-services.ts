// Connects the pipeline to permissions, files, processes and the log.
import type { HookContext } from '../../core/hooks';
import { contextBudget, type Model } from '../../core/models';
import type { PipelineServices } from '../../core/pipeline';
import { createFileAccess } from '../../files/access';
import { decide } from '../../permissions/decide';
import { placeOf } from '../../permissions/places';
import { createProcessAccess } from '../../processes/access';
import { SavedOutput } from '../../sessions/saved-output';
import type { Workspace } from '../workspace';
import type { Approvals } from './approvals';
import type { Feed } from './feed';
import type { Journal } from './journal';

const LONGEST_RESULT = 30_000;
const CHARACTERS_PER_TOKEN = 4;

export interface ToolHost {
  workspace: Workspace;
  journal: Journal;
  feed: Feed;
  approvals: Approvals;
  /** Where results that are too long for the model are saved whole. */
  outputFolder: string;
  /** Tells watchers what has changed in the session's state. */
  publish(): void;
}

export function toolServices(host: ToolHost, model: Model, context: HookContext): PipelineServices {
  const { workspace, journal, feed, approvals, outputFolder } = host;
  const { cwd, sandbox } = workspace;
  const { session, signal } = context;
  const { environment } = workspace.surroundings;
  const quarterOfBudget = Math.floor((contextBudget(model) / 4) * CHARACTERS_PER_TOKEN);
  const resultLimit = Math.min(LONGEST_RESULT, quarterOfBudget);

  return {
    hooks: workspace.registry.hooks,
    context,
    tools: workspace.tools,

    toolContext: (callId) => ({
      cwd,
      callId,
      signal,
      session,
      resultLimit,
      files: createFileAccess(cwd, signal),
      processes: createProcessAccess({ cwd, environment, sandbox, signal }),
      progress: (text) => feed.addOutput(callId, text),
      collectOutput: () => new SavedOutput(outputFolder, resultLimit),
    }),

    async decide(call) {
      const { tool, args } = call;
      const boundary = { workspace: cwd, readable: [outputFolder] };
      const paths = tool.paths?.(args) ?? [];
      const kind = tool.kind ?? 'other';
      return decide({
        mode: session.info().mode,
        kind,
        places: await Promise.all(paths.map((path) => placeOf(path, boundary))),
        sandboxed: kind === 'exec' && sandbox.active && args.unsandboxed !== true,
        granted: approvals.isGranted(call),
      });
    },

    ask: (call, verdict) => approvals.ask(call, verdict),

    async around({ tool, context: { callId } }, run) {
      const hasEffects = tool.kind !== 'read';
      // After a crash, the log must show every call that may have run.
      if (hasEffects) await journal.log.flush({ durable: true });
      signal.throwIfAborted();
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
