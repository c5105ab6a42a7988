import type { HookContext } from '../../core/hooks';
import type { Model } from '../../core/models';
import type { Verdict } from '../../core/permissions';
import type { CheckedCall, PipelineServices } from '../../core/pipeline';
import { decide } from '../../permissions/decide';
import { placeOf } from '../../permissions/places';
import type { ToolHost } from './tool-host';

/** The pipeline's permission step. */
export function permissionServices(
  host: ToolHost,
  _model: Model,
  context: HookContext,
): Pick<PipelineServices, 'decide' | 'ask'> {
  return {
    decide: (call) => verdictFor(call, host, context),
    ask: (call, verdict) => host.approvals.ask(call, verdict),
  };
}

/** Whether a file that a search or a mention came upon may be shown to the model. */
export function readFilter({ workspace, outputFolder }: ToolHost, _context: HookContext) {
  const boundary = { workspace: workspace.cwd, readable: [outputFolder] };
  return async (path: string) => (await placeOf(path, boundary)) !== undefined;
}

async function verdictFor(
  call: CheckedCall,
  host: ToolHost,
  { session }: HookContext,
): Promise<Verdict> {
  const { workspace, approvals, outputFolder } = host;
  const { tool, args } = call;
  const boundary = { workspace: workspace.cwd, readable: [outputFolder] };
  const paths = tool.paths?.(args) ?? [];
  const kind = tool.kind ?? 'other';
  return decide({
    mode: session.info().mode,
    kind,
    places: await Promise.all(paths.map((path) => placeOf(path, boundary))),
    sandboxed: kind === 'exec' && workspace.sandbox.active && args.unsandboxed !== true,
    granted: approvals.isGranted(call),
  });
}
