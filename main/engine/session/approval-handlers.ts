import { CoppiceError } from '../../core/errors';
import type { CommandHandlers } from '../api/feature';
import { acceptPlan, waitingPlan } from '../permissions/plan';
import type { approvalCommands } from './approval-contract';

export const approvalHandlers: CommandHandlers<typeof approvalCommands> = {
  async 'approval/answer'({ sessionId, ...reply }, { sessions, sharing, caller }) {
    const { approvals, workspace } = await sessions.get(sessionId);
    const isWitnessed = [caller, ...sharing.presence.callers].some(
      ({ invitation }) => invitation?.scope.projectId === workspace.projectId,
    );
    await approvals.answer(reply, caller.name, isWitnessed);
  },

  async 'plan/get'({ sessionId }, { sessions }) {
    const { workspace, handle } = await sessions.get(sessionId);
    return waitingPlan(workspace, handle) ?? null;
  },

  async 'plan/accept'({ sessionId, text, remark }, { sessions, caller }) {
    const session = await sessions.get(sessionId);
    if (session.isRunning) throw new CoppiceError('usage', 'The agent is already working.');
    const order = await acceptPlan(session.workspace, session.handle, { edited: text, remark });
    await session.send({ text: order, images: [] }, caller.name);
  },
};
