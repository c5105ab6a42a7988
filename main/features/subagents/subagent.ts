import type { LimitFunction } from 'p-limit';
import { Emitter } from '../../core/emitter';
import type { RunEnd } from '../../core/loop';
import type { Choices } from '../../core/session-handle';
import { wordsOf } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { EntryBody } from '../../engine/log/entries';
import type { SessionLog } from '../../engine/log/log';
import type { Session, Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { workingFolder } from '../../engine/workspace/worktree-records';
import { withLimit } from '../../platform/limit';
import type { Repositories } from '../worktrees';
import { ChildRun } from './child-run';
import {
  createWorktreeFor,
  listForReview,
  pathsNote,
  removeIfUnchanged,
  reopenWorktree,
} from './isolation';
import { newLog } from './logs';
import { problemOf } from './prompts';
import type { SubagentRecord, SubagentRecords } from './records';

export interface Assignment {
  text: string;
  author: string;
  /** The log of a subagent that goes on, or what a new one's starts with. */
  log: SessionLog | EntryBody[];
  choices?: Choices;
}

export interface Needs {
  sessions: Sessions;
  repositories: Repositories;
}

interface Place extends Needs {
  parent: Session;
  records: SubagentRecords;
  slots: LimitFunction;
}

/** One run of a subagent: its place in the queue, its worktree, its child, and its record. */
export class Subagent {
  readonly sentToBackground = new Emitter();
  /** Never rejects. */
  readonly ended: Promise<void>;
  run: ChildRun | undefined;
  log: SessionLog | undefined;
  readonly #stopper = new AbortController();
  readonly #started = new Emitter();
  #isInterrupted = false;

  constructor(
    private readonly place: Place,
    public record: SubagentRecord,
    assignment: Assignment,
    private readonly onEnd: (subagent: Subagent) => void,
  ) {
    this.ended = this.#live(assignment);
  }

  /** `author` is the person who asks for it, if one does. */
  toBackground(author?: string): void {
    if (this.record.isBackground || this.record.status !== 'running') return;
    if (this.run?.child.origin) this.run.child.origin.isBackground = true;
    this.#save({ isBackground: true });
    this.#sign('background_task', author);
    this.sentToBackground.emit();
  }

  stop({
    isClosing = false,
    author,
  }: { isClosing?: boolean; author?: string } = {}): Promise<void> {
    if (this.#stopper.signal.aborted) return this.ended;
    this.#isInterrupted = isClosing;
    if (this.record.status === 'running') this.#sign('stop_task', author);
    // The signal would stop the child too, but in nobody's name.
    if (this.run?.child.isRunning) void this.run.stop(author);
    this.#stopper.abort();
    return this.ended;
  }

  /** Returns false, once the subagent has ended, if it was too late for the message. */
  async tell(text: string, author: string): Promise<boolean> {
    if (!this.run) await Promise.race([this.ended, new Promise((go) => this.#started.on(go))]);
    await this.run?.sending.catch(() => undefined);
    const child = this.run?.child;
    if (!child?.isRunning) return this.ended.then(() => false);
    await child.send({ text, images: [] }, author);
    return true;
  }

  async #live(assignment: Assignment): Promise<void> {
    const { parent, slots, sessions, repositories } = this.place;
    const { journal } = parent;
    const { signal } = this.#stopper;
    const stopWaiting = parent.keepWaiting();
    let isHeld = false;
    let end: RunEnd;
    try {
      // The child's cost and checkpoints go into the parent's log, also between the parent's runs.
      await journal.hold();
      isHeld = true;
      await journal.log.flush();
      end = await withLimit(slots, () => this.#work(assignment, signal), signal);
    } catch (error) {
      end = signal.aborted ? { cause: 'aborted' } : { cause: 'error', error: wordsOf(error) };
    }
    const { worktree, steps } = this.record;
    const isGone = worktree && (await removeIfUnchanged(repositories, parent, worktree.name));
    const child = worktree && !isGone ? this.run?.child : undefined;
    const copyId =
      child && (await listForReview(sessions, child, this.record.copyId).catch(() => undefined));
    const stopped = this.#isInterrupted ? 'interrupted' : 'stopped';
    this.#save({
      status: end.cause === 'done' ? 'done' : end.cause === 'aborted' ? stopped : 'failed',
      problem: problemOf(end),
      endedAt: Date.now(),
      steps: steps + (this.run?.stepCount ?? 0),
      copyId: copyId ?? this.record.copyId,
      worktree: isGone ? undefined : worktree,
    });
    if (isHeld) await journal.letGo().catch(() => undefined);
    this.onEnd(this);
    stopWaiting();
  }

  async #work({ text, author, log: given, choices }: Assignment, signal: AbortSignal) {
    const { parent, sessions } = this.place;
    const isolated = this.record.isIsolated ? await this.#isolate() : undefined;
    const workspace = isolated ?? parent.workspace;
    const id = `${parent.id}.${this.record.number}`;
    const log = Array.isArray(given) ? newLog(parent, id, workspace.cwd, given) : given;
    this.log = log;
    const child = sessions.spawn(parent, workspace, log);
    if (child.origin) child.origin.isBackground = this.record.isBackground;
    if (choices) child.prefer(choices);
    if (isolated) child.handle.inject(pathsNote(parent, isolated));
    this.run = new ChildRun(parent, child);
    const ended = this.run.run(text, author, signal);
    this.#started.emit();
    parent.publish();
    return ended;
  }

  async #isolate(): Promise<Workspace> {
    const { record } = this;
    const { parent, repositories } = this.place;
    const kept = record.worktree;
    const { worktree, workspace } =
      (kept && (await reopenWorktree(repositories, parent, kept))) ??
      (await createWorktreeFor(repositories, parent, record.description));
    const { name, branch, createdAt } = worktree;
    this.#save({ worktree: { name, branch, createdAt, folder: workingFolder(worktree) } });
    await untilAborted(parent.journal.log.flush(), this.#stopper.signal);
    return workspace;
  }

  #sign(action: 'stop_task' | 'background_task', author: string | undefined): void {
    const task = this.record.number;
    if (author)
      void this.place.parent.journal.appendIfFree({ type: 'action', action, task, author });
  }

  #save(changes: Partial<SubagentRecord>): void {
    this.record = { ...this.record, ...changes };
    this.place.records.save(this.record);
  }
}
