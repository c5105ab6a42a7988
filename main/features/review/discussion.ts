import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { Emitter, type Dispose } from '../../core/emitter';
import { callsOf, textOf } from '../../core/messages';
import { CoppiceError, wordsOf } from '../../core/text/phrase';
import { followSnapshots } from '../../engine/api/snapshots';
import type { Entry } from '../../engine/log/entries';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { knownKeys } from '../../platform/secrets/known-keys';
import { factsOf, markReviewed, recordFileOf, signOffsOf } from './baselines';
import { LONGEST_COMMENT, type ReviewState } from './contract';
import type { Locator, Spot } from './locator';
import { answersIn, carriedBy, mayCarryComments, messageFor } from './message';
import {
  changeRecord,
  readRecord,
  unsentOf,
  type Comment,
  type ReviewRecord,
  type Thread,
} from './record';
import { Transit } from './transit';

const MOST_THREADS = 1000;
const MOST_COMMENTS_IN_THREAD = 200;
const MOST_UNWRITTEN = 100;

/** The comments on one folder or worktree, which all of its sessions share. */
export class Discussion {
  readonly #changed = new Emitter();
  readonly #transit = new Transit();
  /** An answer is filed after the message that it answers. */
  readonly #inOrder = pLimit(1);
  /** Threads whose first comment is still being typed. They follow their lines, but are not saved. */
  readonly #unwritten = new Map<string, Thread>();

  constructor(
    private readonly workspace: Workspace,
    private readonly locator: Locator,
  ) {}

  /** Notes the comments that reach the session's agent, and files its answers with them. */
  listenTo(session: Session): Dispose {
    const stopLooking = session.changed.on(() => this.#transit.look(session));
    // What cannot be filed is still in the conversation.
    session.journal.appended.on((entry) => void this.#hear(session, entry).catch(() => undefined));
    return () => {
      stopLooking();
      this.#transit.forget(session.id);
    };
  }

  subscribe(listener: (state: ReviewState) => void): Dispose {
    const read = () =>
      this.#state().catch(async (error: unknown) => ({
        ...(await factsOf(this.workspace, {}).catch(() => NO_FACTS)),
        threads: [],
        signOffs: [],
        problem: wordsOf(error),
      }));
    const watch = (refresh: () => void) => {
      refresh();
      return [
        this.workspace.changes.on(refresh),
        this.#changed.on(refresh),
        this.#transit.changed.on(refresh),
      ];
    };
    return followSnapshots({ read, watch }, listener);
  }

  /** With an id, ties again a thread that a restart or a deletion took from under a writer. */
  async begin(spot: Spot, threadId: string = randomUUID()): Promise<string> {
    const anchor = await this.locator.anchor(spot);
    const { threads } = await readRecord(await recordFileOf(this.workspace));
    if (this.#unwritten.has(threadId) || threads.some(({ id }) => id === threadId)) return threadId;
    const thread = { id: threadId, number: 0, anchor, comments: [] };
    this.#unwritten.set(thread.id, thread);
    for (const id of [...this.#unwritten.keys()].slice(0, -MOST_UNWRITTEN))
      this.#unwritten.delete(id);
    this.#changed.emit();
    return thread.id;
  }

  /** An answer opens a resolved thread again. */
  async add(threadId: string, author: string, text: string): Promise<void> {
    await this.#change((record) => {
      const fresh = this.#unwritten.get(threadId);
      if (fresh && !record.threads.some(({ id }) => id === threadId)) {
        makeRoom(record);
        record.threads.push({ ...fresh, number: ++record.lastNumber, comments: [] });
      }
      const thread = threadIn(record, threadId);
      if (thread.comments.length >= MOST_COMMENTS_IN_THREAD)
        throw CoppiceError.usage`A thread holds ${MOST_COMMENTS_IN_THREAD} comments at most.`;
      thread.comments.push(commentBy(author, text));
      delete thread.resolved;
    });
    this.#unwritten.delete(threadId);
  }

  /** Without `commentId`, or with its last comment, the whole thread goes. `by` may delete only theirs. */
  async delete(threadId: string, commentId: string | undefined, by?: string): Promise<void> {
    if (this.#unwritten.delete(threadId)) return this.#changed.emit();
    await this.#change((record) => {
      const thread = threadIn(record, threadId);
      const meant = thread.comments.filter(({ id }) => id === (commentId ?? id));
      if (by !== undefined && meant.some(({ author }) => author !== by))
        throw CoppiceError.forbidden`You may delete only your own comments.`;
      thread.comments = thread.comments.filter((comment) => !meant.includes(comment));
      record.threads = record.threads.filter(({ comments }) => comments.length > 0);
    });
  }

  /** Without `by`, opens it again. */
  resolve(threadId: string, by: string | undefined): Promise<void> {
    return this.#change((record) => {
      threadIn(record, threadId).resolved = by === undefined ? undefined : { by, at: Date.now() };
    });
  }

  /** The comments count as sent only once the message is in the agent's log. */
  async send(session: Session, author: string) {
    const waiting = (record: ReviewRecord) => {
      const threads = record.threads
        .map(this.#transit.marker)
        .filter((it) => unsentOf(it).length > 0);
      if (threads.length === 0) throw CoppiceError.usage`No comment is waiting to be sent.`;
      return threads;
    };
    waiting(await readRecord(await recordFileOf(this.workspace)));
    // Before the agent acts on them. A folder without a commit has comments, but no such mark.
    await markReviewed(this.workspace).catch(() => undefined);
    // Under the record's lock, so that two senders do not both send them.
    return this.#change(async (record) => {
      const text = messageFor(session.id, await this.locator.locate(waiting(record)));
      return { outcome: await session.send({ text, images: [] }, author), text };
    });
  }

  async #hear({ id: sessionId }: Session, entry: Entry): Promise<void> {
    if (entry.type !== 'message' || entry.message.role === 'tool') return;
    const text = textOf(entry.message.content);
    if (entry.message.role === 'user') {
      if (entry.author === undefined || !mayCarryComments(text)) return;
      const note = () => this.#inOrder(() => this.#noteArrival(sessionId, text));
      return this.#transit.arrive({ sessionId, text }, note);
    }
    // What it says between calls is a plan, and not yet an answer.
    if (callsOf(entry.message).length > 0) return;
    const answers = answersIn(text);
    if (answers.size > 0) await this.#inOrder(() => this.#fileAnswers(sessionId, answers));
  }

  #noteArrival(sessionId: string, message: string): Promise<void> {
    return this.#change(({ threads }) => {
      for (const comment of threads.flatMap((thread) => carriedBy(message, thread)))
        comment.sentTo = sessionId;
    });
  }

  async #fileAnswers(id: string, answers: Map<number, string>): Promise<void> {
    await this.#change(({ threads }) => {
      for (const { number, comments } of threads) {
        const text = answers.get(number)?.slice(0, LONGEST_COMMENT);
        const latest = comments.findLastIndex(({ byAgent, sentTo }) => byAgent ?? sentTo);
        if (text && comments[latest]?.sentTo === id)
          comments.splice(latest + 1, 0, { ...commentBy(id, text), byAgent: true });
      }
    });
  }

  async #change<Result>(change: (record: ReviewRecord) => Result | Promise<Result>) {
    const result = await changeRecord(await recordFileOf(this.workspace), change);
    this.#changed.emit();
    return result;
  }

  async #state(): Promise<ReviewState> {
    // First, so that no change falls between the reading and the watch.
    await this.workspace.changes.watch();
    // Before the record, which is where both of these go next.
    const [unwritten, withTransit] = [[...this.#unwritten.values()], this.#transit.marker];
    const record = await readRecord(await recordFileOf(this.workspace));
    const isSaved = ({ id }: Thread) => record.threads.some((thread) => thread.id === id);
    const [facts, signOffs, located] = await Promise.all([
      factsOf(this.workspace, record),
      signOffsOf(this.workspace, record),
      this.locator.locate([
        ...record.threads.map(withTransit),
        ...unwritten.filter((it) => !isSaved(it)),
      ]),
    ]);
    const threads = located.map(([thread, place]) => ({
      id: thread.id,
      ...place,
      ...(place.path !== thread.anchor.path && { begunOn: thread.anchor.path }),
      removed: thread.anchor.removed,
      quote: thread.anchor.quote,
      comments: thread.comments,
      resolvedBy: thread.resolved?.by ?? null,
      unsent: unsentOf(thread).length,
    }));
    return { ...facts, threads, signOffs, problem: null };
  }
}

const NO_FACTS = { inWorktree: false, base: null, canMark: false, reviewedAt: null };

function commentBy(author: string, text: string): Comment {
  return { id: randomUUID(), author, text: knownKeys.mask(text), at: Date.now() };
}

function threadIn({ threads }: ReviewRecord, id: string): Thread {
  const thread = threads.find((each) => each.id === id);
  if (thread) return thread;
  throw CoppiceError.notFound`That thread is gone. Comment on the line again.`;
}

/** The oldest resolved thread gives way. */
function makeRoom({ threads }: ReviewRecord): void {
  if (threads.length < MOST_THREADS) return;
  const oldest = threads.findIndex(({ resolved }) => resolved);
  if (oldest < 0)
    throw CoppiceError.usage`${MOST_THREADS} threads are open. Resolve or delete some.`;
  threads.splice(oldest, 1);
}
