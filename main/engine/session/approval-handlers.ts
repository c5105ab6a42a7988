import { CoppiceError } from '../../core/errors';
import { commandRoutes, type Routes } from '../api/routes';
import { acceptPlan, waitingPlan } from '../permissions/plan';
import { approvalCommands } from './approval-contract';
import type { LiveSessions } from './live-sessions';

export function approvalRoutes(sessions: LiveSessions): Routes {
  const commands = commandRoutes(approvalCommands, {
    async 'approval/answer'({ sessionId, ...reply }, caller) {
      const { approvals, parts } = await sessions.get(sessionId);
      const isWitnessed = parts.some((part) => part.isWitnessed?.(caller));
      await approvals.answer(reply, caller.name, isWitnessed);
    },

    async 'plan/get'({ sessionId }) {
      const { workspace, handle } = await sessions.get(sessionId);
      return waitingPlan(workspace, handle) ?? null;
    },

    async 'plan/accept'({ sessionId, text, remark }, caller) {
      const session = await sessions.get(sessionId);
      if (session.isRunning) throw new CoppiceError('usage', 'The agent is already working.');
      const order = await acceptPlan(session.workspace, session.handle, { edited: text, remark });
      await session.send({ text: order, images: [] }, caller.name);
    },
  });

  return { commands };
}
