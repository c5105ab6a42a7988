import type { HookContext } from '../../core/hooks';
import type { Model } from '../../core/models';
import type { Verdict } from '../../core/permissions';
import type { CheckedCall, PipelineServices } from '../../core/pipeline';
import type { ToolContext } from '../../core/tools';
import { isInside, resolvePath } from '../../platform/files/real-path';
import { decide } from '../../platform/permissions/decide';
import { isOpenedByRule, READING, restrictionsOn } from '../../platform/permissions/file-findings';
import { locate, withCredential, type Target } from '../../platform/permissions/places';
import type { Policy } from '../../platform/permissions/policy';
import { judged } from '../permissions/judging';
import { inquire, policyFor, type Inquiry } from '../permissions/policy';
import { secretsOf } from '../permissions/secrets';
import type { Workspace } from '../workspace/workspace';
import { foretellRisk } from './checkpointing/recording';
import type { ToolHost } from './tool-host';

/** The pipeline's permission step. */
export function permissionServices(
  host: ToolHost,
  model: Model,
  { session }: HookContext,
): Pick<PipelineServices, 'decide' | 'ask'> {
  const { workspace, approvals, outputFolder } = host;
  const inquiryInto = ({ tool, args }: CheckedCall) =>
    inquire(tool, args, { workspace, session, readable: [outputFolder, ...workspace.readable] });
  return {
    async decide(call) {
      const inquiry = await inquiryInto(call);
      const verdict = decide(inquiry.question, inquiry.policy);
      const isSettled = !verdict.soft && approvals.isGranted(call, inquiry);
      return isSettled ? verdict : judged(verdict, call, host, model);
    },
    async ask(call, verdict) {
      const inquiry = await inquiryInto(call);
      const answer = await approvals.ask(call, await withRisk(verdict, call, host), inquiry);
      return answer.allowed
        ? { ...answer, context: withApproval(call.context, workspace, inquiry) }
        : answer;
    },
  };
}

async function withRisk(verdict: Verdict, call: CheckedCall, host: ToolHost): Promise<Verdict> {
  const risk = verdict.source === 'checkpoint' ? undefined : await foretellRisk(host, call);
  if (risk === undefined) return verdict;
  const source = verdict.source === 'sandbox' ? 'sandbox' : 'checkpoint';
  return { ...verdict, source, reason: `${verdict.reason} ${risk}` };
}

/** Whether a file that a search or a mention came upon may be shown to the model. */
export function readFilter({ workspace }: ToolHost, { session }: HookContext) {
  let policy: Promise<Policy> | undefined;
  return async (path: string) =>
    mayRead(path, workspace, await (policy ??= policyFor(workspace, session)));
}

/** Lets a call see what the user has just approved, which the same rules would otherwise hide. */
function withApproval(
  context: ToolContext,
  workspace: Workspace,
  { question, policy }: Inquiry,
): ToolContext {
  const approved = question.targets;
  const files = {
    ...context.files,
    mayRead: (path: string) => mayRead(path, workspace, policy, approved),
  };
  return { ...context, files };
}

async function mayRead(
  path: string,
  workspace: Workspace,
  policy: Policy,
  approved: Target[] = [],
) {
  const { cwd } = workspace;
  const located = await locate(resolvePath(cwd, path), { workspace: cwd, readable: [] });
  const target = await withCredential(located, await secretsOf(workspace));
  const { real } = target;
  if (real === undefined) return false;
  const around = approved.filter((named) => named.real !== undefined && isInside(named.real, real));
  const isOpen = () => around.some((named) => named.credential) || isOpenedByRule(target, policy);
  if (target.credential && !isOpen()) return false;
  const answered = around.flatMap((named) => restrictionsOn(READING, named, policy));
  return restrictionsOn(READING, target, policy).every(
    (rule) => rule.list !== 'deny' && answered.includes(rule),
  );
}
