import { CoppiceError, type Words } from '../../core/text/phrase';
import type { EngineApi } from '../../engine/api/feature';
import { parentIdOf } from '../../engine/log/authors';
import type { Approval } from '../../engine/session/approval-contract';
import type { Session } from '../../engine/session/session';
import type { SessionDiffs } from '../changes';
import type { InvitationView } from './contract';
import { deniesReading, ReadRules } from './read-rules';
import type { Scope } from './record';
import { SharedFiles } from './shared-files';
import type { Sharing } from './sharing';

export interface GuestNeeds extends Pick<EngineApi, 'sessions' | 'projects' | 'log'> {
  sharing: Sharing;
  diffs: SessionDiffs;
}

/** What lies within a guest's invitation. */
export class Guest {
  constructor(
    readonly needs: GuestNeeds,
    private readonly invitation: InvitationView,
  ) {}

  get scope(): Scope {
    return this.invitation.scope;
  }

  get seesOutput(): boolean {
    return this.needs.sharing.seesOutput(this.invitation.id);
  }

  /** Tells, whenever it is asked, whether they may not see what the project's scripts print. */
  async outputGuard(folder: string): Promise<() => Promise<boolean>> {
    const { sessions, sharing } = this.needs;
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
    const { sessions } = this.needs;
    const loaded = sessions.loaded.get(sessionId)?.workspace.projectId;
    return this.sees(loaded ?? (await sessions.locate(sessionId))?.projectId, sessionId);
  }

  /** The id of a subagent counts as its parent's, unless a session of its own has it. */
  async reachesTranscript(id: string): Promise<boolean> {
    return this.reaches(await this.#listedIdOf(id));
  }

  /** Only as the overview gives it, so that no other path is even looked at. */
  async reachesFolder(folder: string): Promise<boolean> {
    return folder === (await this.needs.projects.listed(this.scope.projectId))?.folder;
  }

  /** Which worktrees they see, by name. */
  async worktrees(): Promise<(name: string) => boolean> {
    const { sessionId } = this.scope;
    if (sessionId === undefined) return () => true;
    const { worktreeName } = (await this.needs.sessions.get(sessionId)).workspace;
    return (name) => name === worktreeName;
  }

  /** A team's members share their lead's approvals, so each names who asks. */
  seesApproval({ asker }: Pick<Approval, 'asker'>, session: Session): boolean {
    if (this.scope.sessionId === undefined) return true;
    const askerId = asker?.sessionId ?? (session.origin?.parent ?? session).id;
    return (parentIdOf(askerId) ?? askerId) === this.scope.sessionId;
  }

  /** For a session, or a subagent of one, which may work in a folder of its own. */
  async rulesOf(id: string): Promise<ReadRules> {
    const { sessions, sharing } = this.needs;
    const listed = await sessions.get(await this.#listedIdOf(id));
    await sharing.savedRules.reread(listed.workspace);
    if (listed.id === id) return new ReadRules(listed, this);
    const { session, done } = await sessions.toRead(id);
    done();
    return new ReadRules(listed, this, session.journal.log.header.cwd || undefined);
  }

  async filesOf(sessionId: string): Promise<SharedFiles> {
    const rules = await this.rulesOf(sessionId);
    return new SharedFiles(rules.session.workspace, await rules.current());
  }

  async #listedIdOf(id: string): Promise<string> {
    const parentId = parentIdOf(id);
    return parentId && !(await this.needs.sessions.locate(id)) ? parentId : id;
  }
}

export function forbidden(reason: Words): CoppiceError {
  return new CoppiceError('forbidden', reason);
}
