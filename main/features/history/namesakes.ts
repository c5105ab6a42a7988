import { textOf } from '../../core/messages';
import { allKeywordsOf, differenceOf } from '../../core/text/gist';
import { listSessions } from '../../engine/log/listing';
import type { Session, Sessions } from '../../engine/session/session';
import { isThere } from '../../platform/files/entries';
import { knownKeys } from '../../platform/secrets/known-keys';

/** Keeps the agents that work side by side in a project from having one title. */
export class Namesakes {
  /** Agents that start together choose before any of their titles is in a log. */
  readonly #chosen = new WeakMap<Session, { title: string; keywords: string[] }>();

  constructor(private readonly sessions: Sessions) {}

  /** Adds the first word in which the message differs from theirs, or else a number. */
  async tellApart(session: Session, wanted: string, message: string): Promise<string> {
    const { projectId } = session.workspace;
    const isAlike = (title: string) => title === wanted || title.startsWith(`${wanted} · `);
    await this.#loadOthersInWorktrees(session, isAlike).catch(() => undefined);
    const alike = [...this.sessions.loaded.values()]
      .filter((each) => each !== session && each.workspace.projectId === projectId)
      .filter((each) => !each.journal.label.archived && isAlike(this.#titleOf(each)));
    const taken = alike.map((each) => this.#titleOf(each));
    const keywords = allKeywordsOf(knownKeys.mask(message));
    let title = wanted;
    if (taken.includes(wanted)) {
      const others = alike.map((each) => this.#keywordsOf(each));
      const word = differenceOf(keywords, others);
      if (word) title = `${wanted} · ${word}`;
      for (let number = 2; taken.includes(title); number++) title = `${wanted} · ${number}`;
    }
    this.#chosen.set(session, { title, keywords });
    return title;
  }

  /** An agent in a worktree stays on the board for as long as that is there, in memory or not. */
  async #loadOthersInWorktrees({ workspace }: Session, isAlike: (title: string) => boolean) {
    if (workspace.worktreeName === undefined) return;
    for (const each of await listSessions(workspace.sessionsFolder)) {
      const isOnBoard = each.worktreeCreatedAt !== undefined && !each.archived;
      if (isOnBoard && isAlike(each.title) && (await isThere(each.cwd)))
        await this.sessions.get(each.id);
    }
  }

  #titleOf(session: Session): string {
    return session.handle.info().title || (this.#chosen.get(session)?.title ?? '');
  }

  #keywordsOf(session: Session): string[] {
    const first = session.journal.log.branch.find((each) => each.type === 'message' && each.author);
    const text = first?.type === 'message' ? textOf(first.message.content) : '';
    return this.#chosen.get(session)?.keywords ?? allKeywordsOf(text);
  }
}
