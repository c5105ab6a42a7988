import type { Dispose } from '../../core/emitter';
import { noteMessage } from '../../core/messages';
import { PARENT } from '../../engine/log/authors';
import { withoutNoteTags } from '../../engine/log/message-parts';
import { SavedOutput } from '../../engine/log/saved-output';
import type { NewsSource } from '../../engine/session/inbox';
import { resultLimitFor } from '../../engine/session/real-window';
import type { Session } from '../../engine/session/session';
import { COPPICE, LEAD, type Mail } from './events';
import { cursorKey, unheard } from './mail';
import { mailNotice } from './overview';
import { mailNote } from './prompts';
import type { Seat, Teams } from './teams';
import { bringInBase } from './work';

const SHORTEST_NOTE = 4000;

/** Brings a session its team's mail, and tells the team when the session comes to rest. */
export class Mailbox implements NewsSource {
  #isRunning = false;
  #isFirstRequest = false;
  #userHasWritten = false;
  #stopWaiting: Dispose | undefined;

  constructor(
    private readonly session: Session,
    private readonly teams: Teams,
  ) {
    session.changed.on(() => this.#follow());
    session.journal.appended.on((entry) => {
      const author = entry.type === 'message' ? entry.author : undefined;
      if (author !== undefined && author !== PARENT && author !== COPPICE)
        this.#userHasWritten = true;
    });
  }

  /** The session may have begun or ended a run. */
  #follow(): void {
    const { session } = this;
    if (session.isRunning === this.#isRunning) return;
    this.#isRunning = this.#isFirstRequest = session.isRunning;
    // A headless lead must not end between a member's last word and the mail that tells of it.
    if (session.isRunning) return void (this.#stopWaiting = session.origin?.parent.keepWaiting());
    const stopWaiting = this.#stopWaiting;
    const settled = this.teams.findSeat(session.handle)?.dispatcher.settle() ?? Promise.resolve();
    void settled.finally(stopWaiting);
  }

  hasNews(): boolean {
    const seat = this.teams.findSeat(this.session.handle);
    if (!seat || seat.dispatcher.team.isPaused) return false;
    return unheard(seat.dispatcher.team, seat.name, this.session).length > 0;
  }

  async deliver(): Promise<void> {
    const store = this.teams.storeOf(this.session.workspace.projectId);
    // Nobody joins a team in the middle of a run, but by founding it.
    if (this.#isFirstRequest || this.teams.findSeat(this.session.handle)) await store.refresh();
    const [isFirstRequest, userHasWritten] = [this.#isFirstRequest, this.#userHasWritten];
    this.#isFirstRequest = this.#userHasWritten = false;
    const seat = this.teams.findSeat(this.session.handle);
    if (!seat) return;
    const { name, dispatcher } = seat;
    if (isFirstRequest) await store.watch();
    if (userHasWritten) await dispatcher.lift();
    if (userHasWritten || (isFirstRequest && name === LEAD))
      await dispatcher.settle(name === LEAD ? 'interrupted' : 'none');
    const mail = unheard(dispatcher.team, name, this.session);
    if (mail.length > 0) await this.#hand(mail, seat);
  }

  async #hand(mail: Mail[], { name, dispatcher }: Seat): Promise<void> {
    const { session } = this;
    const { journal, outputFolder, modelChoice } = session;
    const { team } = dispatcher;
    const begins = name !== LEAD && mail.some(({ kind }) => kind === 'task_ready');
    const remark = begins
      ? await bringInBase(this.teams.needs, session, team.member(name))
      : undefined;
    const limit = modelChoice.model ? resultLimitFor(modelChoice.model) : 0;
    const output = new SavedOutput(outputFolder, Math.max(SHORTEST_NOTE, limit));
    await output.write(mailNote(mail, remark));
    const note = withoutNoteTags(await output.finish());
    const upTo = mail.at(-1)?.number ?? 0;

    // With no pause between them, these reach the log in one write.
    for (const each of mail)
      journal.append({ type: 'notice', level: 'info', text: mailNotice(each) });
    journal.append({ type: 'message', message: noteMessage(note) });
    journal.append({ type: 'state', key: cursorKey(team), value: upTo });
    // The loosest choice leaves its mode to its role and its lead.
    if (mail.some(({ kind }) => kind === 'plan_approved')) session.prefer({ mode: 'auto' });
    await journal.log.flush({ durable: true });
    // The mark is only for show, and the team may have been deleted meanwhile.
    await dispatcher.journal.change(() => [{ type: 'read', name, upTo }]).catch(() => undefined);
  }
}
