import { CoppiceError } from '../../core/errors';
import type { Request } from '../../engine/api/feature';
import type { AgentSession } from '../../engine/session/agent-session';
import type { Approval } from '../../engine/session/approval-contract';
import { parentIdOf } from '../subagents/logs';
import { deniesReading, ReadRules } from './read-rules';
import type { Scope } from './record';

/** A guest's request, and what lies within their invitation. */
export class Guest {
  constructor(
    readonly request: Request,
    readonly scope: Scope,
  ) {}

  get seesOutput(): boolean {
    return this.request.sharing.seesOutput(this.request.caller.invitation?.id);
  }

  /** Tells, whenever it is asked, whether they may not see what the project's scripts print. */
  async outputGuard(folder: string): Promise<() => Promise<boolean>> {
    const { sessions, sharing } = this.request;
    const main = await sessions.workspace(this.scope.projectId, folder);
    await sharing.savedRules.reread(main);
    return async () => {
      if (this.seesOutput) return false;
      // A worktree may have rules of its own.
      const others = [...sessions.loaded.values()].map(({ workspace }) => workspace);
      const all = new Set([
        main,
        ...others.filter(({ projectId }) => projectId === main.projectId),
      ]);
      const denials = [...all].map((workspace) => deniesReading(workspace, sharing.savedRules));
      return (await Promise.all(denials)).includes(true);
    };
  }

  sees(projectId: string | undefined, sessionId: string): boolean {
    const { projectId: project, sessionId: only = sessionId } = this.scope;
    return projectId === project && sessionId === only;
  }

  /** Told without loading the session, which would start another project's plugins. */
  async reaches(sessionId: string): Promise<boolean> {
    const { sessions } = this.request;
    const loaded = sessions.loaded.get(sessionId)?.workspace.projectId;
    return this.sees(loaded ?? (await sessions.locate(sessionId))?.projectId, sessionId);
  }

  /** The id of a subagent counts as its parent's, unless a session of its own has it. */
  async reachesTranscript(id: string): Promise<boolean> {
    return this.reaches(await this.#listedIdOf(id));
  }

  /** Only as the overview gives it, so that no other path is even looked at. */
  async reachesFolder(folder: string): Promise<boolean> {
    return folder === (await this.request.projects.listed(this.scope.projectId))?.folder;
  }

  /** Which worktrees they see, by name. */
  async worktrees(): Promise<(name: string) => boolean> {
    const { sessionId } = this.scope;
    if (sessionId === undefined) return () => true;
    const { worktreeName } = (await this.request.sessions.get(sessionId)).workspace;
    return (name) => name === worktreeName;
  }

  /** A team's members share their lead's approvals, so each names who asks. */
  seesApproval({ asker }: Approval, session: AgentSession): boolean {
    if (this.scope.sessionId === undefined) return true;
    const askerId = asker?.sessionId ?? (session.origin?.parent ?? session).id;
    return (parentIdOf(askerId) ?? askerId) === this.scope.sessionId;
  }

  /** For a session, or a subagent of one, which may work in a folder of its own. */
  async rulesOf(id: string): Promise<ReadRules> {
    const { sessions, sharing } = this.request;
    const listed = await sessions.get(await this.#listedIdOf(id));
    await sharing.savedRules.reread(listed.workspace);
    if (listed.id === id) return new ReadRules(listed, this);
    const { session, done } = await sessions.toRead(id);
    done();
    return new ReadRules(listed, this, session.journal.log.header.cwd || undefined);
  }

  async #listedIdOf(id: string): Promise<string> {
    const parentId = parentIdOf(id);
    return parentId && !(await this.request.sessions.locate(id)) ? parentId : id;
  }
}

export function forbidden(reason: string): CoppiceError {
  return new CoppiceError('forbidden', reason);
}
