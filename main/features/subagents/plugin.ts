import type { JsonObject } from '../../core/json';
import type { ProposedVerdict, Verdict } from '../../core/permissions';
import type { PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import { allowsCall, namesTool } from '../../core/text/tool-list';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { byMode } from '../../platform/permissions/policy';
import { taskCommand } from './command';
import type { Role } from './role-file';
import { BUILT_IN_ROLES, findRole, findRoles } from './roles';
import type { SubagentsOf } from './subagents';
import { controlTool, taskTool, type Delegation } from './tools';

export function subagentsPlugin(api: PluginApi, workspace: Workspace, subagentsOf: SubagentsOf) {
  offerRoles(api, workspace, subagentsOf);
  api.registerTool(controlTool(subagentsOf));
  api.registerCommand(taskCommand(subagentsOf));
  api.on('turn_end', (_event, { session }) => subagentsOf(session).news.confirm());

  api.on('tool_call', ({ name, args }, { session }) => {
    const { kind, tools, name: role } = subagentsOf(session).parent.origin?.profile ?? {};
    if (!tools || kind === 'plugin' || allowsCall(tools, name, args)) return undefined;
    return { deny: msg`The role ${role} may use only: ${tools.join(', ')}.` };
  });

  api.on('permission', async ({ name, args, verdict }, { session }) => {
    const own = subagentsOf(session).parent;
    const revised =
      name === 'task' ? await aboutDelegation(args, verdict, own) : aboutReadOnlyRole(name, own);
    return revised && { verdict: revised };
  });
}

/** The tool's description names the roles, so it is registered again when they change. */
function offerRoles(api: PluginApi, workspace: Workspace, subagentsOf: SubagentsOf): void {
  let tool = taskTool(BUILT_IN_ROLES, subagentsOf);
  let withdraw = api.registerTool(tool);
  let latest = 0;
  let warned = 0;
  async function refresh() {
    const search = ++latest;
    const { roles, problems } = await findRoles(workspace);
    if (search !== latest) return;
    for (let index = 0; index < Math.max(warned, problems.length); index++)
      api.warn(`role ${index}`, problems[index] ?? null);
    warned = problems.length;
    const next = taskTool(roles, subagentsOf);
    if (next.description === tool.description) return;
    withdraw();
    withdraw = api.registerTool((tool = next));
  }
  api.host.onSettingsRead(() => api.waitFor(refresh()));
  api.waitFor(refresh());
}

/** Starting a subagent is a read, since its own calls are judged. Making a worktree is an edit. */
async function aboutDelegation(given: JsonObject, verdict: Verdict, parent: Session) {
  const args = given as unknown as Delegation;
  const role = await findRole(parent.workspace, args.agent).catch(() => undefined);
  if (args.isolation ?? role?.isolation) {
    const asEdit = byMode(parent.handle.info().mode, 'edit', msg`a worktree for the task`);
    return verdict.source === 'mode' || asEdit.decision === 'deny' ? asEdit : undefined;
  }
  if (!role || !onlyReads(role, parent.workspace) || verdict.decision !== 'ask') return undefined;
  return { decision: 'allow', reason: msg`${role.name} only reads.` } satisfies ProposedVerdict;
}

function onlyReads({ permissionMode, tools }: Role, workspace: Workspace): boolean {
  const others = [...workspace.tools.values()].filter(({ kind }) => kind !== 'read');
  if (permissionMode === 'plan') return true;
  return tools !== undefined && !others.some(({ name }) => namesTool(tools, name));
}

/** Under a parent that asks about every read, the child does too, and still changes nothing. */
function aboutReadOnlyRole(name: string, child: Session): ProposedVerdict | undefined {
  const isLoosened = child.origin?.profile.mode === 'plan' && child.handle.info().mode !== 'plan';
  if (!isLoosened || child.workspace.tools.get(name)?.kind === 'read') return undefined;
  return { decision: 'deny', reason: msg`This role only reads and searches.` };
}
