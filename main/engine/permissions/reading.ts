import type { SessionHandle } from '../../core/session-handle';
import { isInside, resolvePath } from '../../platform/files/real-path';
import { isOpenedByRule, READING, restrictionsOn } from '../../platform/permissions/file-findings';
import { locate, withCredential, type Target } from '../../platform/permissions/places';
import type { Policy } from '../../platform/permissions/policy';
import type { Workspace } from '../workspace/workspace';
import { policyFor } from './policy';
import { secretsOf } from './secrets';

/** Whether a file that a search or a mention came upon may be shown to the model. */
export function readFilter(workspace: Workspace, session: SessionHandle) {
  let policy: Promise<Policy> | undefined;
  return async (path: string) =>
    mayRead(path, workspace, await (policy ??= policyFor(workspace, session)));
}

export async function mayRead(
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
