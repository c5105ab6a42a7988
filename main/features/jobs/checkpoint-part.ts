import type { Session, SessionPart } from '../../engine/session/session';
import type { Job } from './records';
import type { WorkspaceJobs } from './workspace-jobs';

/** Tells a session's checkpoints of the jobs that write beside its calls. */
export function checkpointPart(session: Session, jobs: WorkspaceJobs): SessionPart {
  const { sessionsWithout } = jobs.all;
  return {
    async sharedPlaces() {
      const { checkout, cwd } = session.workspace;
      const isOthers = ({ end, sessionId }: Job) => !end && sessionId !== session.id;
      return (await jobs.list()).some(isOthers) ? [checkout?.path ?? cwd] : [];
    },
    async hasBackgroundWork(since, isClosing) {
      if (sessionsWithout.has(session)) return false;
      sessionsWithout.add(session);
      const own = (await jobs.list()).filter(
        ({ end, sessionId }) => sessionId === session.id && (!end || end.at >= since),
      );
      if (own.length > 0) sessionsWithout.delete(session);
      return own.some(({ keep }) => keep || !isClosing);
    },
  };
}
