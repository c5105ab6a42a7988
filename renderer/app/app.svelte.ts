import { tick } from 'svelte';
import type { StartChoices } from '../agents/choices';
import type { Backend } from '../backend/backend.svelte';
import type {
  CommandResult,
  Project,
  RestoreResult,
  RestoreTarget,
  Screen,
  SessionState,
} from '../backend/contract';
import type { Shell } from '../backend/shell';
import type { Attention } from '../board/attention.svelte';
import { Board } from '../board/board.svelte';
import type { Agents } from '../board/context';
import { FigureBook } from '../board/figures.svelte';
import { draftShelf } from '../composer/draft.svelte';
import type { Finding, Session } from '../conversation/session.svelte';
import { History, type SessionAction } from '../history/history.svelte';
import { ImportOffer } from '../import/offer.svelte';
import { Download } from '../local-models/download.svelte';
import { t } from '../locale';
import { Navigator } from '../projects/navigator.svelte';
import { ProtectionView } from '../protection/protection.svelte';
import type { PaneId, ShowOptions } from '../ui/pane';
import type { OtherMachine, Services } from '../ui/services';
import type { Stored } from '../ui/stored.svelte';
import type { Toasts } from '../ui/toasts.svelte';
import type { DialogId, DialogRequest } from './dialogs';
import type { Layout } from './layout.svelte';
import { Seats } from './seats.svelte';

/** What the conversation on screen can be asked to do. */
export interface ConversationControls {
  focus(): void;
  toggleFolds(): void;
  toOwnMessage(step: 1 | -1): void;
  toStart(): void;
  toEnd(): void;
  /** Runs a slash command, and leaves what has been typed. */
  command(name: string, options: { needsArgument: boolean }): void;
}

/** What the `App`s of all machines share. */
export interface Shared {
  shell: Shell;
  toasts: Toasts;
  layout: Layout;
  attention: Attention;
  onBoard: Stored<boolean>;
  /** The id of the machine that was last turned to. */
  chosen: Stored<string>;
  /** The `App` that fills the window. */
  current: object;
}

export interface OpenDialog {
  id: DialogId;
  subject?: unknown;
}

/** The window's state for one machine, and all that keys, menus and commands can have it do. */
export class App implements Services, Agents {
  /** The machine's id, which is empty for the machine that the window runs on. */
  readonly id: string;
  readonly shell: Shell;
  readonly toasts: Toasts;
  readonly layout: Layout;
  readonly protection: ProtectionView;
  readonly importOffer: ImportOffer;
  readonly download: Download;
  readonly navigator: Navigator;
  readonly board: Board;
  readonly figures: FigureBook;
  readonly attention: Attention;
  readonly history: History;
  readonly draftOf = draftShelf();
  readonly seats: Seats;
  /** The agent on screen, or the active one of two. */
  readonly session: Session | undefined;
  conversation: ConversationControls | undefined;
  #dialog = $state.raw<OpenDialog>();

  readonly #sessionId: string | undefined;

  constructor(
    desk: Shared,
    readonly backend: Backend,
    readonly machine?: OtherMachine,
  ) {
    this.id = machine?.id ?? '';
    // The desktop's dialogs and dropped files give paths that mean nothing on another machine.
    this.shell = machine ? { ...desk.shell, pickFolder: undefined, pathOf: undefined } : desk.shell;
    [this.toasts, this.layout, this.attention] = [desk.toasts, desk.layout, desk.attention];
    this.protection = new ProtectionView(backend);
    this.importOffer = new ImportOffer(backend);
    this.download = new Download(this, () => this.#dialog?.id === 'setup');
    const storageSuffix = machine ? `@${machine.id}` : '';
    this.navigator = new Navigator(backend, {
      storageSuffix,
      onBoard: desk.onBoard,
      isCurrent: () => desk.current === this,
      makeCurrent: () => (desk.chosen.value = this.id),
      turningTo: (id) => this.seats.turningTo(id),
      draftOf: (id) => this.draftOf(id),
      changed: (session) => this.attention.follow(session, machine?.name),
      offerSessions: (resuming) => {
        this.history.words = '';
        this.openDialog('resume', resuming);
      },
      report: this.toasts.report,
    });
    this.board = new Board(backend, this.navigator.overview);
    this.figures = new FigureBook(backend);
    this.#sessionId = $derived(this.navigator.shown?.id);
    this.seats = new Seats(backend, this.navigator, storageSuffix);
    this.session = $derived(this.seats.sessionIn(this.seats.activeSeat));
    this.history = new History(this, {
      overview: this.navigator.overview,
      shownId: () => this.#sessionId,
      openBeside: (sessionId) => this.openBeside(sessionId),
      ask: (action, session) => this.openDialog(action, session),
      open: (sessionId, finding) => {
        this.open(sessionId);
        if (finding) this.find(finding);
      },
    });
  }

  get dialog(): OpenDialog | undefined {
    return this.#dialog;
  }

  /** Takes the place of the dialog that is open, unless that is the very one. */
  openDialog(...[id, subject]: DialogRequest): void {
    if (this.#dialog?.id !== id || this.#dialog.subject !== subject) this.#dialog = { id, subject };
  }

  /** A dialog may ask for this late, when its work ends, and must not close its successor. */
  closeDialog(dialog: OpenDialog): void {
    if (this.#dialog === dialog) this.#dialog = undefined;
  }

  openSettings(): void {
    this.openDialog('settings');
  }

  openScreen(screen: Screen): void {
    this.openDialog(screen);
  }

  showPane(id: PaneId, options?: ShowOptions): void {
    this.layout.show(id, options);
  }

  open(sessionId: string): void {
    this.navigator.open(sessionId);
    this.#showConversation();
  }

  openBeside(sessionId: string): void {
    this.seats.add(sessionId);
    this.open(sessionId);
  }

  /** Waits for the page, since the conversation may be coming out from behind another pane. */
  focusConversation(): void {
    void tick().then(() => this.conversation?.focus());
  }

  review(sessionId: string): void {
    this.open(sessionId);
    this.layout.show('changes');
  }

  askForAgent(project: Project | undefined = this.navigator.project): void {
    if (project) this.openDialog('agent', project);
    else if (this.navigator.overview.projects) this.askForProject();
    else void this.navigator.loaded.then(() => this.#dialog ?? this.askForAgent());
  }

  askForProject(): void {
    if (!this.shell.pickFolder) return this.openDialog('folder');
    this.shell
      .pickFolder()
      .then((folder) => (folder ? this.navigator.addProject(folder) : undefined))
      .catch(this.toasts.report);
  }

  /** Opens the agent at once. The engine holds its first message while a worktree is set up. */
  async startAgent(
    project: Project,
    cwd: string,
    choices: StartChoices,
    firstMessage: string,
  ): Promise<void> {
    const sessionId = await this.navigator.newAgent(project, choices, cwd);
    this.#showConversation();
    if (!firstMessage.trim()) {
      if (choices.agent)
        this.backend.call('terminalAgent/start', { sessionId }).catch(this.toasts.report);
      return;
    }
    this.navigator.unsent
      .sendFirst(sessionId, { projectId: project.id, cwd, choices, sent: firstMessage })
      .then((result) => (result.outcome === 'command' ? this.perform(result) : undefined))
      .catch(this.toasts.report);
  }

  /** A session keeps its agent, so another takes a new one: with the draft, or with a summary. */
  async goOnWith({ id, projectId, cwd, mode }: SessionState, agent: string): Promise<void> {
    const project = this.navigator.overview.project(projectId);
    if (this.navigator.overview.session(id)?.hasStarted) {
      this.open(id);
      return this.openDialog('handOver', agent);
    }
    if (!project) return;
    const next = await this.navigator.newAgent(project, { agent: agent || undefined, mode }, cwd);
    this.draftOf(next).restore([this.draftOf(id).take()]);
  }

  /** The agent on screen, or its model and effort, and never its mode. */
  get inheritedChoices(): StartChoices {
    const state = this.session?.state;
    if (state?.hosted) return { agent: state.hosted.name };
    return state?.model && !state.modelProblem
      ? { model: state.model, thinking: state.thinking }
      : {};
  }

  showBoard(): void {
    this.navigator.openBoard();
    // Closes the drawer.
    this.layout.show('conversation');
  }

  /** Stops the agent on screen, whose queued messages go back to its composer. */
  stop(): void {
    if (!this.session?.busy) return;
    const sessionId = this.session.id;
    this.navigator.unsent.forgetSent(sessionId);
    this.backend
      .call('session/stop', { sessionId })
      .then((queued) => this.draftOf(sessionId).restore(queued), this.toasts.report);
  }

  /** Where there is no conversation to look in, all sessions are searched. */
  find(finding: Finding): void {
    if (!this.session || !this.navigator.shown?.title) return this.history.search(finding.text);
    this.layout.show('conversation');
    this.session.finding = finding;
  }

  previewRestore(target: RestoreTarget): void {
    if (this.session) this.openDialog('restore', { sessionId: this.session.id, target });
  }

  /** Puts the messages that a restore took out of the conversation into the composer. */
  takeRestored(sessionId: string, { draft, queued, regained }: RestoreResult): void {
    const composed = this.draftOf(sessionId);
    if (regained) composed.withdraw(regained);
    composed.restore(draft ? [draft, ...queued] : queued);
    this.focusConversation();
  }

  /** Does what a slash command has asked of the window. */
  async perform({ action }: CommandResult): Promise<void> {
    if (action?.type === 'new_session') await this.#startAfresh();
    else if (action?.type === 'open_session') await this.navigator.resume(action.sessionId);
    else if (action?.type === 'undo' || action?.type === 'redo') this.previewRestore(action);
    else if (action?.type === 'open') this.openScreen(action.screen);
    else if (action?.type === 'history') await this.#performInHistory(action.task, action.text);
    else if (action?.type === 'fork') await this.fork();
    else if (action?.type === 'copy') {
      await this.shell.copy(action.text);
      this.toasts.note(t.common.copied);
    } else if (action?.type === 'exit') {
      if (this.shell.quit) this.shell.quit();
      else this.toasts.note(t.connection.cannotQuit);
    }
  }

  async fork(entryId?: string): Promise<void> {
    if (!this.session) return;
    const { sessionId, draft } = await this.backend.call('session/fork', {
      sessionId: this.session.id,
      entryId,
    });
    if (draft) this.draftOf(sessionId).restore([draft]);
    this.open(sessionId);
  }

  async #performInHistory(action: SessionAction | 'search' | 'find', text?: string): Promise<void> {
    if (action === 'search') this.history.search(text);
    else if (action === 'find') this.find({ text: text || undefined });
    else if (this.#sessionId) await this.history.perform(action, this.#sessionId);
  }

  async #startAfresh(): Promise<void> {
    const { project, active } = this.navigator;
    if (project)
      await this.startAgent(project, active?.cwd ?? project.folder, this.inheritedChoices, '');
  }

  #showConversation(): void {
    this.layout.show('conversation');
    this.focusConversation();
  }
}
