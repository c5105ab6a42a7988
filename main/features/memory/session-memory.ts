// What one session does for memory.
import { noteMessage, textOf } from '../../core/messages';
import { msg, wordsOf } from '../../core/text/phrase';
import type { Entry } from '../../engine/log/entries';
import { wordsIn } from '../../engine/log/message-parts';
import type { Session } from '../../engine/session/session';
import { Background } from './background';
import { startOf } from './index-text';
import { savedNotice } from './messages';
import type { Memory } from './notebook';
import { readOrders, type Order } from './orders';
import { reword } from './rewording';
import { isTyped, Tidier, typedText } from './tidier';

const LONGEST_EARLIER_BYTES = 1500;
const SAVED =
  'Coppice has saved to memory what the user asked to have remembered. Write no file for that.';
const NOT_SAVED = 'Coppice could not save to memory what the user asked to have remembered.';

export class SessionMemory {
  readonly #background: Background;
  readonly #tidier: Tidier;
  /** Each save gives what the model should hear of it. */
  #saves: Promise<string>[] = [];
  #rewordings: Parameters<Background['add']>[0][] = [];

  constructor(
    private readonly session: Session,
    private readonly memory: Memory,
  ) {
    this.#background = new Background(session);
    this.#tidier = new Tidier(session, memory, this.#background);
    // Only the log tells who wrote a message, and that no guard has refused it.
    session.journal.appended.on((entry) => {
      if (isTyped(entry) && this.#isOn) this.#hear(entry);
    });
    // A headless run gives a slow model only seconds to tidy. The next has a whole turn for it.
    if (this.#isOn && session.options.unattended) this.#tidier.startIfDue({ lastTry: true });
  }

  /** The note is on disk before the model hears of it, and so before the turn can end. */
  async beforeRequest(): Promise<void> {
    for (const text of new Set(await Promise.all(this.#saves.splice(0)))) {
      this.session.journal.append({ type: 'message', message: noteMessage(text) });
    }
  }

  async afterRun(isDone: boolean): Promise<void> {
    await Promise.all(this.#saves.splice(0));
    const rewordings = this.#rewordings.splice(0);
    if (!isDone || !this.#isOn) return;
    for (const job of rewordings) this.#background.add(job);
    this.#tidier.startIfDue();
  }

  /** Someone who quits the window, or stops a run, is not kept waiting. */
  async close(deadline: AbortSignal): Promise<void> {
    const { options, journal } = this.session;
    const mayWait = options.unattended && journal.projection.lastEnd?.cause === 'done';
    await (mayWait ? this.#background.finish(deadline) : this.#background.stop());
  }

  get #isOn(): boolean {
    return this.session.workspace.configuration.settings.memory?.enabled !== false;
  }

  #hear(entry: Entry): void {
    const { options, modelChoice } = this.session;
    // A local server answers one request at a time, and the user's comes first.
    if (modelChoice.model?.api === 'ollama' && !options.unattended) void this.#background.stop();
    const mayBePiped = options.piped ?? options.unattended;
    const { orders } = readOrders(typedText(entry), { mayBePiped });
    for (const order of orders) this.#saves.push(this.#save(order));
  }

  async #save({ text, scope, pointsBack }: Order): Promise<string> {
    const { handle } = this.session;
    const earlier = pointsBack ? this.#lastExchange() : undefined;
    if (pointsBack && !earlier) return NOT_SAVED;
    try {
      const note = await this.memory[scope].add({ text: earlier ?? text, isLearned: false });
      this.#rewordings.push((ask) => reword(this.memory, note, earlier, ask));
      handle.notify(savedNotice(note));
      return SAVED;
    } catch (error) {
      handle.notify(msg`That could not be saved to memory: ${wordsOf(error)}`, 'error');
      return NOT_SAVED;
    }
  }

  /** What "Remember that." points at. */
  #lastExchange(): string | undefined {
    const before = this.session.handle.messages().slice(0, -1);
    const said = wordsIn(before).at(-1);
    const reply = before.findLast((message) => message.role === 'assistant');
    const answered = reply && textOf(reply.content).trim();
    const part = (who: string, text: string | undefined) =>
      text ? [`${who}: ${startOf(text, LONGEST_EARLIER_BYTES)}`] : [];
    return [...part('The user', said), ...part('The agent', answered)].join('\n') || undefined;
  }
}
