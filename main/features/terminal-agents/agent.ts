import { randomUUID } from 'node:crypto';
import {
  agentNamed,
  Hindrance,
  isClaudeCode,
  launchOf,
  type AgentEntry,
  type AgentLaunch,
} from '../../agents/catalogue';
import { refuseUntrusted } from '../../agents/project-trust';
import type { Command } from '../../core/commands';
import type { RunEnd } from '../../core/loop';
import { noteMessage, textBlock, textOf } from '../../core/messages';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import { OWNER } from '../../engine/api/routes';
import { isGuest } from '../../engine/log/authors';
import type { Agent } from '../../engine/session/agent';
import type { Draft } from '../../engine/session/contract';
import type { Hosting, Obstacle } from '../../engine/session/hosting';
import type { Run } from '../../engine/session/run';
import type { Session } from '../../engine/session/session';
import { titleFor } from '../../engine/session/titles';
import type { Exit } from '../../platform/processes/terminal';
import type { Terminals } from '../terminals';
import { Program } from './program';

const SIZE = { columns: 100, rows: 30 };
/** A message that the program ended before it could be given. Its next start gets it. */
const UNGIVEN_KEY = 'coppice.terminal.ungiven';
/** The title only names the program, until something has been entered. */
const UNTITLED_KEY = 'coppice.terminal.untitled';
const STARTED_KEY = 'coppice.terminal.started';
const UNSEEN_INPUT = '(Entered in the terminal)';
/** All other commands work on a conversation, or on Coppice's own agent. */
const COMMANDS =
  /^(undo|redo|rename|archive|unarchive|delete|search|clear|resume|share|usage|setup|plugins|language|exit|quit)$/;
const ENDED_BY_CTRL_C = { exitCode: 130, signal: 2 };

/** Makes turns of a program's stretches of work, so that all that follows a turn follows them too. */
export class TerminalAgent implements Agent {
  readonly can = { branch: false, chooseModel: false };
  readonly hosting: Hosting = this;
  #program: Program | undefined;
  #launch: AgentLaunch | undefined;
  #obstacle: Obstacle | null = null;
  /** Coppice has ended the program, so its end is no news. */
  #isStopped = false;
  #isClosing = false;
  #isInRun = false;
  /** The next run only notes the program's end, and must not start it again. */
  #isWindingUp = false;

  constructor(
    private readonly session: Session,
    private readonly entry: AgentEntry,
    private readonly terminals: Terminals,
  ) {}

  get isClaudeCode(): boolean {
    return isClaudeCode(this.entry);
  }

  get state() {
    const { name, title } = this.entry;
    const { terminal, isAsking = false, hasRung = false, withholds = false } = this.#program ?? {};
    const terminalId = terminal && this.terminals.has(terminal.id) ? terminal.id : null;
    const program = { terminalId, isAlive: this.#isAlive, isAsking, hasRung, withholds };
    const offers = { options: [], takesImages: false };
    return { name, title, kind: 'terminal' as const, ...offers, obstacle: this.#obstacle, program };
  }

  commands(ours: ReadonlyMap<string, Command>): ReadonlyMap<string, Command> {
    return new Map([...ours].filter(([name]) => COMMANDS.test(name)));
  }

  admit({ images }: Draft, author: string): void {
    // Many such programs take a line that starts with ! for a command.
    if (isGuest(author))
      throw CoppiceError.forbidden`${this.entry.title} runs in a terminal, where only the owner may type.`;
    if (images.length > 0)
      throw CoppiceError.usage`${this.entry.title} runs in a terminal, which takes no images.`;
  }

  async start(): Promise<void> {
    const { session } = this;
    if (this.#isAlive || session.isRunning) return;
    if (session.journal.projection.messages.length > 0 || session.inbox.messages.length > 0)
      return session.continue();
    session.handle.setState(UNTITLED_KEY, true);
    await session.send({ text: this.entry.title, images: [], isTyped: true }, OWNER.name);
  }

  noteSeen(): void {
    this.#program?.noteSeen();
  }

  settle(typesIt: boolean): void {
    if (!this.#program?.withholds) return;
    if (!typesIt) this.#forgetUngiven();
    this.#program.settle(typesIt);
  }

  async refresh(): Promise<void> {
    if (!this.#isAlive) await this.prepare().catch(() => undefined);
  }

  async prepare(): Promise<void> {
    this.#launch = undefined;
    if (this.#isAlive || this.#isWindingUp) return;
    const { workspace, handle } = this.session;
    try {
      const configuration = await workspace.reloadConfiguration();
      const entry = agentNamed(this.entry.name, configuration);
      await refuseUntrusted(entry, workspace);
      const { args, resumeArgs = args } = entry.settings;
      const settings = {
        ...entry.settings,
        args: handle.getState(STARTED_KEY) ? resumeArgs : args,
      };
      this.#launch = await launchOf({ ...entry, settings }, configuration, workspace.environment);
      this.#obstacle = null;
    } catch (error) {
      this.#obstacle =
        error instanceof Hindrance ? error.obstacle : { type: 'failure', text: wordsOf(error) };
      throw error;
    } finally {
      this.session.publish();
    }
  }

  async run(run: Run): Promise<RunEnd> {
    const stop = () => void this.stop();
    run.signal.addEventListener('abort', stop);
    this.#isInRun = true;
    try {
      return await this.#converse(run);
    } finally {
      this.#isInRun = false;
      run.signal.removeEventListener('abort', stop);
    }
  }

  /** Ends the program and all that it has started. No key is known to stop every program. */
  async stop({ isClosing = false } = {}): Promise<void> {
    const program = this.#program;
    this.#isClosing ||= isClosing;
    this.#isStopped = true;
    await program?.terminal.end();
    await program?.until(() => false);
  }

  async close(): Promise<void> {
    await this.stop();
    if (this.#program) this.terminals.close(this.#program.terminal.id);
  }

  get #isAlive(): boolean {
    return this.#program !== undefined && !this.#program.exit;
  }

  async #converse(run: Run): Promise<RunEnd> {
    const { session } = this;
    const refusal = await this.#takeMessages(run);
    if (refusal !== undefined) {
      this.#program?.drop();
      return { cause: 'stopped', error: refusal };
    }
    const launch = this.#launch;
    this.#launch = undefined;
    const program =
      launch && !this.#isAlive
        ? await this.#checkpointed(run, () => this.#open(launch, run))
        : this.#program;

    while (program && !program.exit) {
      const message = this.#ungiven;
      // With a question on the screen, the Enter after a message would answer that.
      if (program.isAsking && !program.isDue) {
        if (session.options.unattended) return this.#giveUp(run, program);
        await program.until(() => program.isDue || !program.isAsking);
      } else if (program.isDue) await this.#checkpointed(run, () => program.work());
      else if (message)
        await this.#checkpointed(run, () => program.give(message, () => this.#forgetUngiven()));
      else if (session.inbox.messages.length === 0) break;
      else {
        const refused = await this.#takeMessages(run);
        if (refused !== undefined) session.handle.notify(refused, 'warning');
      }
    }
    if (run.signal.aborted) {
      if (!this.#isClosing) this.#forgetUngiven();
      return { cause: 'aborted' };
    }
    if (program && session.options.unattended) await this.#recordScreen(run, program);
    return program?.exit ? this.#endOf(program.exit) : { cause: 'done' };
  }

  /** Notes what must be typed. Coppice's hidden notes are for its own agent, and are not. */
  async #takeMessages(run: Run): Promise<Words | undefined> {
    const { inbox, handle, journal } = this.session;
    const typed = inbox.messages.filter(({ isTyped }) => isTyped).map(({ text }) => text);
    const isFirst = journal.projection.messages.length === 0;
    const { messages, refusal } = await run.takeMessages();
    const texts = messages.flatMap(({ role, content }) =>
      role === 'user'
        ? textOf(content.filter((block) => block.type === 'text' && !block.hidden)) || []
        : [],
    );
    // The log must show that a turn is under way.
    if (messages.length === 0 && refusal === undefined)
      run.record(noteMessage('The program went on.'));

    const toType =
      typed.length >= texts.length ? [] : texts.filter((text) => !typed.includes(text));
    if (toType.length > 0)
      handle.setState(UNGIVEN_KEY, [this.#ungiven, ...toType].filter(Boolean).join('\n\n'));
    const task = texts.find((text) => text !== UNSEEN_INPUT && !/^\/|^\S*$/.test(text));
    if (task && !isFirst && handle.getState(UNTITLED_KEY)) {
      journal.append({ type: 'title', ...titleFor(this.session, task) });
      handle.setState(UNTITLED_KEY, false);
    }
    return refusal;
  }

  get #ungiven(): string | undefined {
    return (this.session.handle.getState(UNGIVEN_KEY) as string | null) ?? undefined;
  }

  #forgetUngiven(): void {
    if (this.#ungiven) this.session.handle.setState(UNGIVEN_KEY, null);
  }

  /** A checkpoint that fails is told of. A card could not hold the program back anyway. */
  #checkpointed<Result>(run: Run, work: () => Promise<Result>): Promise<Result> {
    const call = { id: randomUUID(), name: this.entry.title, kind: 'other' as const, args: {} };
    const swept = () => work().finally(() => this.#program?.exit && this.#program.terminal.end());
    return run.checkpoint(call, swept, () => Promise.resolve());
  }

  async #open({ environment, ...invocation }: AgentLaunch, run: Run): Promise<Program> {
    const { session, terminals } = this;
    const { title } = this.entry;
    if (session.options.unattended)
      session.handle.notify(
        msg`${title} runs as it is: Coppice's sandbox, rules and modes do not hold for it.`,
        'warning',
      );
    const place = { cwd: session.workspace.cwd, environment };
    const before = this.#program?.terminal;
    const options = { program: invocation, title };
    const { id } = await terminals.open(place, before?.size ?? SIZE, options);
    if (before) terminals.close(before.id);
    const program = new Program(terminals.get(id), {
      entered: (line) => this.#entered(program, line),
      stirred: () => this.#stirred(program),
      changed: () => session.publish(),
    });
    [this.#program, this.#isStopped] = [program, false];
    session.handle.setState(STARTED_KEY, true);
    if (run.signal.aborted) await this.stop();
    await program.work();
    return program;
  }

  #entered(program: Program, line: string | undefined): void {
    // A turn that was still under way has let the keys through.
    if (!program.holdsKeys) return;
    const draft = { text: line ?? UNSEEN_INPUT, images: [], isTyped: true };
    this.session.send(draft, OWNER.name).catch((error: unknown) => {
      this.session.handle.notify(wordsOf(error), 'error');
      program.release();
    });
  }

  /** Starts a run for work that no message has asked for, or for the program's own end. */
  #stirred(program: Program): void {
    const { session } = this;
    if (this.#isInRun) return;
    if (this.#isStopped || !this.terminals.has(program.terminal.id))
      return void session.backgroundWorkEnded();
    const begin = () => {
      if (session.isRunning) return;
      stop();
      if (program === this.#program && !this.#isStopped && (program.isDue || program.exit))
        void this.#goOn();
    };
    const stop = session.changed.on(begin);
    begin();
  }

  async #goOn(): Promise<void> {
    this.#isWindingUp = !this.#isAlive;
    await this.session
      .startForNews()
      .catch((error: unknown) => this.session.handle.notify(wordsOf(error), 'error'));
    this.#isWindingUp = false;
  }

  async #giveUp(run: Run, program: Program): Promise<RunEnd> {
    const { title } = this.entry;
    const error = program.withholds
      ? msg`${title} shows no prompt that is known to take a message, so the message was not entered.`
      : msg`${title} asks a question, and nobody is here to answer it.`;
    await this.#recordScreen(run, program);
    await this.stop();
    return { cause: 'error', error };
  }

  /** For a run that nobody watches. Otherwise the screen stays out of the log, as any terminal's does. */
  async #recordScreen(run: Run, { terminal }: Program): Promise<void> {
    await terminal.settled();
    const content = [textBlock(terminal.lastLines())];
    run.record({
      role: 'assistant',
      content,
      model: this.entry.title,
      api: 'terminal',
      stop: 'end',
    });
  }

  #endOf({ exitCode, signal }: Exit): RunEnd {
    const { title } = this.entry;
    if (exitCode === ENDED_BY_CTRL_C.exitCode || signal === ENDED_BY_CTRL_C.signal)
      return { cause: 'aborted' };
    if (signal) return { cause: 'error', error: msg`${title} was ended by the signal ${signal}.` };
    if (exitCode !== 0)
      return { cause: 'error', error: msg`${title} ended with the status ${exitCode}.` };
    if (!this.#ungiven) return { cause: 'done' };
    return {
      cause: 'error',
      error: msg`${title} ended before it could be given the message. Its next start gets it.`,
    };
  }
}
