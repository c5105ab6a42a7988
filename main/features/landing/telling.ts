// Brings the outcomes in the landings' journals into the conversations of their worktree. What has
// been told is kept in each conversation's own log, so any process may do this at any time.
import { noteMessage } from '../../core/messages';
import { withoutNoteTags } from '../../engine/log/message-parts';
import type { Session, SessionPart } from '../../engine/session/session';
import type { Repository } from '../worktrees';
import { isUnderWay, LandingJournal, type Landing } from './journal';
import { outcomeOfLanding, outcomeOfUpdate, type Outcome } from './outcomes';
import { updatesOf } from './updates';

/** With an outcome's id. Holds the note that the model is yet to hear, and after that `true`. */
const OUTCOME_KEY = 'coppice.outcome:';
/** The time from which outcomes concern the conversation. */
const SINCE_KEY = 'coppice.outcomesSince';

/** Makes up for what could not be told at once: the log was another process's, or there was a crash. */
export class Telling implements SessionPart {
  readonly uncopiedKeys = [SINCE_KEY];
  #wasAtWork = false;
  #isClosed = false;
  #work = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly journal: LandingJournal,
    private readonly recover: () => Promise<void>,
  ) {
    session.changed.on(() => {
      if (this.#wasAtWork && !session.isAtWork) void this.#catchUp();
      this.#wasAtWork = session.isAtWork;
    });
  }

  watchedBy() {
    void this.#catchUp();
    return () => undefined;
  }

  async beforeDelivery(): Promise<void> {
    const { session } = this;
    if (session.workspace.worktreeName === undefined) return;
    if (!session.journal.projection.state.has(SINCE_KEY))
      session.handle.setState(SINCE_KEY, sinceOf(session));
    await this.#catchUp();
    tellModel(session);
  }

  async stop({ isClosing }: { isClosing: boolean }): Promise<void> {
    if (!isClosing) return;
    this.#isClosed = true;
    await this.#work;
  }

  /** What fails now is tried again the next time. */
  #catchUp(): Promise<void> {
    const name = this.session.workspace.worktreeName;
    const work = async () => {
      if (name === undefined || this.#isClosed) return;
      if ((await this.journal.read(name)).some(isUnderWay)) await this.recover();
      await showOutcomes(this.session, this.journal);
    };
    return (this.#work = this.#work.then(work).catch(() => undefined));
  }
}

/** Never rejects: a conversation that cannot be written to catches up by itself. */
export async function tellAgents(
  { worktrees }: Repository,
  journal: LandingJournal,
  owner: Pick<Landing, 'name' | 'createdAt'>,
): Promise<void> {
  const worktree = await worktrees.store.current(owner).catch(() => undefined);
  if (worktree) await worktrees.agentOf(worktree).catch(() => undefined);
  const sessions = [...worktrees.neighbours.sessions.loaded.values()].filter(
    ({ workspace }) =>
      workspace.projectId === worktrees.projectId && workspace.worktreeName === owner.name,
  );
  await Promise.allSettled(sessions.map((session) => showOutcomes(session, journal)));
}

/** Only during a run. A note that is appended leaves the earlier requests as they were. */
export function tellModel({ journal }: Session): void {
  const unheard = [...journal.projection.state].filter(
    ([key, note]) => key.startsWith(OUTCOME_KEY) && typeof note === 'string',
  );
  if (unheard.length === 0) return;
  const text = withoutNoteTags(unheard.map(([, note]) => note).join('\n'));
  journal.append({ type: 'message', message: noteMessage(text) });
  for (const [key] of unheard) journal.append({ type: 'state', key, value: true });
}

/** For a failure that the model hears of in a message. */
export function takeAsHeard({ handle }: Session, { id }: Landing): void {
  handle.setState(OUTCOME_KEY + id, true);
}

/** Logs a notice for each. A message would end the agent's rest, so the model's note waits for a run. */
async function showOutcomes(session: Session, landings: LandingJournal): Promise<void> {
  const { journal } = session;
  const all = await outcomesFor(session, landings);
  const isUntold = ({ id, at }: Outcome) =>
    at >= sinceOf(session) && !journal.projection.state.has(OUTCOME_KEY + id);
  if (!all.some(isUntold)) return;
  await journal.hold();
  for (const outcome of all) {
    if (!isUntold(outcome)) continue;
    const { id, level, text, advice = '' } = outcome;
    const note = `${String(text)} ${advice}`.trim();
    journal.append({ type: 'notice', level, text });
    journal.append({ type: 'state', key: OUTCOME_KEY + id, value: note });
  }
  await journal.letGo();
}

/** Oldest first. */
async function outcomesFor({ workspace, journal }: Session, landings: LandingJournal) {
  const { worktreeName: name = '' } = workspace;
  const { createdAt: begunAt, worktreeCreatedAt } = journal.log.header;
  const all = [
    ...(await landings.read(name)).flatMap((each) => outcomeOfLanding(each) ?? []),
    ...(await updatesOf(landings.folder, name)).map(outcomeOfUpdate),
  ];
  const isItsOwn = ({ createdAt }: Outcome) =>
    worktreeCreatedAt === undefined ? createdAt <= begunAt : createdAt === worktreeCreatedAt;
  return all.filter(isItsOwn).sort((a, b) => a.at - b.at);
}

/** What came before the last message of a copy, or of an older release's log, is no news. */
function sinceOf({ journal: { projection, log } }: Session): number {
  const since = projection.state.get(SINCE_KEY);
  if (typeof since === 'number') return since;
  if (projection.messages.length === 0) return Date.now();
  return Math.max(projection.updatedAt, log.header.createdAt);
}
