import pLimit from 'p-limit';
import type { Dispose } from '../../core/emitter';
import { textOf } from '../../core/messages';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import { withoutPlanTags } from '../../core/text/plan-tags';
import type { Session } from '../../engine/session/session';
import { DEFAULTS } from '../../platform/config/schema';
import type { LandingHistory } from '../landing';
import { COPPICE, LEAD, type TeamEvent } from './events';
import type { TeamJournal } from './journal';
import { checkText, letter, LONGEST_TEXT, numbered, unheard } from './mail';
import { ENDS, standingNote } from './prompts';
import { leave, markLanded } from './tasks';
import type { Member, Team } from './team';
import { repositoryOf, type TeamNeeds } from './work';

/** Who goes on without new mail: those that a restart cut short, or also those that had failed. */
type Urge = 'none' | 'interrupted' | 'all';

const ROOM_FOR_REMARKS = 5000;

/** Keeps one team moving: reports who has finished, and wakes who has mail. */
export class Dispatcher {
  readonly #woken = new Set<Member>();
  readonly #inTurn = pLimit(1);
  #landings: Promise<{ landings: LandingHistory; stop: Dispose }> | undefined;
  #isClosed = false;

  constructor(
    readonly journal: TeamJournal,
    private readonly needs: TeamNeeds,
  ) {}

  get team(): Team {
    return this.journal.team;
  }

  /** Changes the team, and returns once those who got mail have been woken. */
  async change(decide: (team: Team) => TeamEvent[]): Promise<TeamEvent[]> {
    const events = await this.#write(decide);
    await this.settle();
    return events;
  }

  /** The user has spoken, so the count of mail begins again. */
  async lift(): Promise<void> {
    await this.#write((team) => (team.mailSinceUser > 0 ? [{ type: 'resumed' }] : []));
  }

  /** At the user's wish, after a pause or a restart. */
  async resume(): Promise<void> {
    await this.lift();
    await this.settle('all');
    const lead = await this.#open(this.team.leadId);
    if (!lead) throw CoppiceError.failed`The session that led ${this.team.name} has been deleted.`;
    if (lead.summary.status === 'interrupted') await lead.continue();
    else if (lead.summary.status !== 'elsewhere') lead.wake();
  }

  /**
   * Does whatever the journal and the logs show to be due, so it also makes up for a crash at any
   * point. Never rejects.
   */
  settle(urge: Urge = 'none'): Promise<void> {
    return this.#inTurn(() => this.#settle(urge)).catch((error: unknown) => {
      if (this.#isClosed || isMissing(error)) return;
      const text = msg`The team ${this.team.name} cannot go on. ${wordsOf(error)}`;
      this.#lead?.handle.notify(text, 'error');
    });
  }

  /** What has been added to the journal, perhaps by another process. */
  hear(events: TeamEvent[]): void {
    for (const event of events) {
      if (event.type === 'paused') {
        const text = msg`The team ${this.team.name} has written ${this.team.mailSinceUser} messages without a word from you, and is paused. Write to it, or use /team resume. No mail is lost.`;
        this.#lead?.handle.notify(text, 'warning');
      }
      if (event.type === 'left' && event.how === 'killed') {
        const member = this.team.members.find(({ name }) => name === event.name);
        void this.needs.sessions.loaded.get(member?.sessionId ?? '')?.stop();
      }
    }
    if (this.#lead?.isRunning && events.some(({ type }) => type === 'mail')) void this.settle();
  }

  /** From now on a landing frees the tasks that wait for it, whoever has started it. */
  async followLandings(): Promise<LandingHistory | undefined> {
    if (this.#isClosed || this.#awaitingLanding.length === 0) return undefined;
    const lead = await this.needs.sessions.get(this.team.leadId);
    this.#landings ??= repositoryOf(this.needs, lead).then(async (repository) => {
      const { landings } = this.needs.queueOf(repository);
      return { landings, stop: await landings.onChange(() => void this.settle()) };
    });
    this.#landings.catch(() => (this.#landings = undefined));
    return (await this.#landings).landings;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#inTurn(() => {});
    (await this.#landings?.catch(() => undefined))?.stop();
  }

  get #lead(): Session | undefined {
    return this.needs.sessions.loaded.get(this.team.leadId);
  }

  get #awaitingLanding(): Member[] {
    const unlanded = [...this.team.tasks.values()].filter((task) => task.unlandedSince);
    return this.team.members.filter(({ name }) => unlanded.some(({ owner }) => owner === name));
  }

  #write(decide: (team: Team) => TeamEvent[]): Promise<TeamEvent[]> {
    const settings = this.#lead?.workspace.configuration.settings;
    const most = settings?.teams?.maxMessages ?? DEFAULTS.teams.maxMessages;
    return this.journal.change((team) => numbered(team, decide(team), most));
  }

  async #settle(urge: Urge): Promise<void> {
    const lead = this.#isClosed ? undefined : await this.#open(this.team.leadId);
    // The process that runs the lead runs its team too.
    if (!lead || lead.summary.status === 'elsewhere') return;
    await this.#noteLandings();
    const present: [Member, Session][] = [];
    for (const member of this.team.active) {
      const session = await this.#open(member.sessionId);
      if (!session) await this.#dismiss(member);
      else if (!this.#isClosed) {
        const report = (team: Team) => reportOn(team, member, session);
        if (!session.isRunning && report(this.team).length > 0) await this.#write(report);
        present.push([member, session]);
      }
    }
    if (this.#isClosed || this.team.isPaused) return;
    for (const [member, session] of present) this.#wake(member, session, urge);
    // A lead that was stopped, or has failed, hears its mail when the user goes on with it. Its
    // status would not do here, since that also speaks for its subagents and jobs.
    if (lead.isRunning || lead.journal.projection.lastEnd?.cause === 'done') lead.wake();
  }

  async #open(id: string): Promise<Session | undefined> {
    const session = await this.needs.sessions.get(id).catch((error: unknown) => {
      if (!isMissing(error)) throw error;
    });
    if (session && !session.isRunning) await session.catchUp();
    return session ?? undefined;
  }

  async #noteLandings(): Promise<void> {
    const landings = await this.followLandings();
    for (const { name, worktree } of this.#awaitingLanding) {
      const history = (await landings?.historyOf(worktree)) ?? [];
      const landing = history.findLast(({ state }) => state === 'landed' || state === 'empty');
      if (landing) await this.#write((team) => markLanded(team, name, landing.at));
    }
  }

  async #dismiss(member: Member): Promise<void> {
    const farewell = letter(COPPICE, [LEAD], 'left', `${member.name}'s session has been deleted.`);
    await this.#write((team) =>
      member.left ? [] : [...leave(team, member.name, 'killed'), farewell],
    );
  }

  #wake(member: Member, session: Session, urge: Urge): void {
    const { status } = session.summary;
    if (member.left || session.isRunning || status === 'elsewhere') return;
    if (this.#woken.has(member)) return;
    // After a stop or a failure, only newer mail wakes it, or it would start again at once.
    const hasFailed =
      this.team.mail.findLast(({ from }) => from === member.name)?.kind === 'failed';
    const isDue = unheard(this.team, member.name, session).some(
      ({ number }) => !hasFailed || urge === 'all' || number > member.restsSince,
    );
    if (!isDue && (urge === 'none' || status !== 'interrupted')) return;
    this.#woken.add(member);
    const stopWaiting = this.#lead?.keepWaiting();
    void run(session)
      .catch((error: unknown) =>
        this.#write(() => (this.#isClosed ? [] : failureToStart(member, wordsOf(error)))),
      )
      .then(() => this.#woken.delete(member))
      .then(() => this.settle())
      // The journal cannot be written. Trying the member again would only fail again.
      .catch(() => undefined)
      .finally(stopWaiting);
  }
}

/** Rejects if the run leaves no end in the log, from which it could be reported. */
async function run(session: Session): Promise<void> {
  const before = latestEnd(session)?.id;
  let stop: Dispose | undefined;
  const ended = new Promise<void>((resolve) => {
    stop = session.events.on(({ type }) => type === 'run_end' && resolve());
  });
  try {
    await (session.summary.status === 'interrupted' ? session.continue() : session.startForNews());
    await ended;
  } finally {
    stop?.();
  }
  if (latestEnd(session)?.id === before) throw new Error(ENDS.aborted);
}

function isMissing(error: unknown): boolean {
  return error instanceof CoppiceError && error.code === 'not_found';
}

function latestEnd({ journal }: Session) {
  return journal.log.branch.findLast((entry) => entry.type === 'run_end');
}

/** The mail that tells the lead how a run has ended. Nothing if it has been told, or the run has not. */
function reportOn(team: Team, member: Member, session: Session): TeamEvent[] {
  const { projection } = session.journal;
  const end = latestEnd(session);
  const isAtRest = !/^(working|approval|interrupted|elsewhere)$/.test(session.summary.status);
  if (!end || !isAtRest || member.left || member.reportedRuns.has(end.id)) return [];

  const reply = projection.messages.findLast(({ role }) => role === 'assistant');
  const words = reply?.role === 'assistant' ? withoutPlanTags(textOf(reply.content)).trim() : '';
  const isPlan = member.needsPlan && projection.choices.mode === 'plan';
  const kind = end.cause !== 'done' ? 'failed' : isPlan ? 'plan_request' : 'finished';
  const parts = [
    end.cause !== 'done' && `${ENDS[end.cause]} ${String(end.error ?? '')}`.trim(),
    words.slice(0, LONGEST_TEXT - ROOM_FOR_REMARKS),
    kind !== 'plan_request' && standingNote(team, member.name),
  ];
  const text = checkText(parts.filter(Boolean).join('\n\n').slice(0, LONGEST_TEXT));
  const { name } = member;
  return [letter(name, [LEAD], kind, text), { type: 'reported', name, runId: end.id }];
}

function failureToStart({ name }: Member, reason: Words): TeamEvent[] {
  const text = checkText(`It could not be started. ${String(reason)}`.slice(0, LONGEST_TEXT));
  return [letter(name, [LEAD], 'failed', text), { type: 'reported', name }];
}
