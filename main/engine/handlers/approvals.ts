import { CoppiceError } from '../../core/errors';
import type { approvalCommands } from '../contract/approvals';
import type { CommandHandlers } from './types';

export const approvalHandlers: CommandHandlers<typeof approvalCommands> = {
  async 'approval/answer'({ sessionId, ...reply }, { sessions, caller }) {
    if (reply.decision === 'always' && caller.role !== 'owner') {
      throw new CoppiceError('forbidden', 'Only the owner may answer "always".');
    }
    (await sessions.get(sessionId)).approvals.answer(reply, caller.name);
  },
};
