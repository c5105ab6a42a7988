import { untrack } from 'svelte';
import type { Backend } from '../backend/backend.svelte';
import type { Choices, CommandResult, Project, RestoreTarget, Screen } from '../backend/contract';
import type { Shell } from '../backend/shell';
import type { Attention } from '../board/attention.svelte';
import { Board } from '../board/board.svelte';
import type { Agents } from '../board/context';
import { FigureBook } from '../board/figures.svelte';
import { Draft } from '../composer/draft.svelte';
import { Session, type Finding } from '../conversation/session.svelte';
import { History, type SessionAction } from '../history/history.svelte';
import { t } from '../locale';
import { Navigator } from '../projects/navigator.svelte';
import { ProtectionView } from '../protection/protection.svelte';
import { copyDiagnostics } from '../settings/diagnostics';
import type { Page } from '../settings/pages';
import type { OtherMachine, Services } from '../ui/services';
import type { Toasts } from '../ui/toasts.svelte';
import type { Desk } from './desk.svelte';
import type { Layout } from './layout.svelte';
import type { Action } from './shortcuts';

/** What the conversation on screen can be asked to do. */
export interface ConversationControls {
  focus(): void;
  toggleFolds(): void;
  toOwnMessage(step: 1 | -1): void;
  /** Runs a slash command, and leaves what has been typed. */
  command(name: string, options: { needsArgument: boolean }): void;
}

type OpenDialog =
  | { name: 'keys' | 'folder' | 'palette' | 'share'; note?: string }
  | { name: 'settings'; page?: Page }
  | { name: 'new_agent' | 'race' | 'worktrees'; project: Project }
  | { name: 'screen'; screen: Exclude<Screen, 'share'> };

/** The window's state for one machine, and all that keys, menus and commands can have it do. */
export class App implements Services, Agents {
  /** The machine's, which is empty for this one. */
  readonly id: string;
  readonly shell: Shell;
  readonly toasts: Toasts;
  readonly layout: Layout;
  readonly protection: ProtectionView;
  readonly navigator: Navigator;
  readonly board: Board;
  readonly figures: FigureBook;
  readonly attention: Attention;
  readonly history: History;
  readonly session: Session | undefined;
  dialog = $state.raw<OpenDialog>();
  /** What the preview that is open is about. */
  restoring = $state.raw<RestoreTarget>();
  conversation: ConversationControls | undefined;
  readonly #drafts = new Map<string, Draft>();
  readonly #sessionId: string | undefined;

  constructor(
    readonly desk: Desk,
    readonly backend: Backend,
    readonly machine?: OtherMachine,
  ) {
    this.id = machine?.id ?? '';
    // The desktop's dialogs and dropped files give paths that mean nothing on another machine.
    this.shell = machine ? { ...desk.shell, pickFolder: undefined, pathOf: undefined } : desk.shell;
    [this.toasts, this.layout, this.attention] = [desk.toasts, desk.layout, desk.attention];
    this.protection = new ProtectionView(backend);
    const storageSuffix = machine ? `@${machine.id}` : '';
    this.navigator = new Navigator(backend, {
      storageSuffix,
      onBoard: desk.onBoard,
      isCurrent: () => desk.current === this,
      makeCurrent: () => (desk.chosen.value = this.id),
      draftOf: (id) => this.draftOf(id),
      changed: (session) => this.attention.follow(session, machine?.name),
      isWaiting: (id) => this.board.waiting.some(({ session }) => session.id === id),
      report: this.toasts.report,
    });
    this.board = new Board(backend, this.navigator.overview, storageSuffix);
    this.figures = new FigureBook(backend);
    this.#sessionId = $derived(this.navigator.shown?.id);
    this.session = $derived(this.#sessionId ? new Session(backend, this.#sessionId) : undefined);
    this.history = new History(this, {
      overview: this.navigator.overview,
      shownId: () => this.#sessionId,
      open: (sessionId, finding) => {
        this.open(sessionId);
        if (finding) this.#find(finding);
      },
    });
  }

  draftOf(sessionId: string): Draft {
    const draft = this.#drafts.get(sessionId) ?? untrack(() => new Draft(sessionId));
    this.#drafts.set(sessionId, draft);
    return draft;
  }

  openSettings(): void {
    this.dialog = { name: 'settings' };
  }

  openScreen(screen: Screen): void {
    this.dialog = screen === 'share' ? { name: screen } : { name: 'screen', screen };
  }

  open(sessionId: string): void {
    this.navigator.open(sessionId);
    this.#showConversation();
  }

  review(sessionId: string): void {
    this.open(sessionId);
    this.layout.show('changes');
  }

  askForAgent(project: Project | undefined = this.navigator.project): void {
    if (project) this.dialog = { name: 'new_agent', project };
    else this.act('add_project');
  }

  /** Opens it at once. Its task waits in the engine for as long as a worktree is being set up. */
  async startAgent(
    project: Project,
    cwd: string,
    choices: Choices,
    firstMessage: string,
  ): Promise<void> {
    const sessionId = await this.navigator.newAgent(project, choices, cwd);
    this.#showConversation();
    if (!firstMessage.trim()) return;
    this.navigator.unsent
      .sendFirst(sessionId, { projectId: project.id, cwd, choices, sent: firstMessage })
      .then((result) => (result.outcome === 'command' ? this.perform(result) : undefined))
      .catch(this.toasts.report);
  }

  /** The model and the effort of the agent on screen, and never its mode. */
  get inheritedChoices(): Choices {
    const state = this.session?.state;
    return state?.model && !state.modelProblem
      ? { model: state.model, thinking: state.thinking }
      : {};
  }

  act(action: Action): void {
    const acts: Record<Action, () => unknown> = {
      new_agent: () => this.askForAgent(),
      board: () => this.#showBoard(),
      add_project: () => this.#pickProject().catch(this.toasts.report),
      connect: () => (this.desk.machines.showsDialog = true),
      settings: () => this.openSettings(),
      share: () => this.openScreen('share'),
      keys: () => (this.dialog = { name: 'keys' }),
      palette: () => (this.dialog = { name: 'palette' }),
      copy_diagnostics: () => copyDiagnostics(this),
      toggle_sidebar: () => this.layout.toggle('sidebar'),
      toggle_changes: () => this.layout.toggle('changes'),
      toggle_terminal: () => this.#toggleTerminal(),
      toggle_folds: () => this.conversation?.toggleFolds(),
      find: () => this.#find({}),
      search: () => this.history.search(),
      previous_message: () => this.conversation?.toOwnMessage(-1),
      next_message: () => this.conversation?.toOwnMessage(1),
      stop: () => this.#stop().catch(this.toasts.report),
    };
    acts[action]();
  }

  /** Does what a slash command has asked of the window. */
  async perform({ action }: CommandResult): Promise<void> {
    if (action?.type === 'new_session') await this.#startAfresh();
    else if (action?.type === 'open_session') await this.navigator.resume(action.sessionId);
    else if (action?.type === 'undo' || action?.type === 'redo') this.restoring = action;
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
    else if (action === 'find') this.#find({ text: text || undefined });
    else if (this.#sessionId) await this.history.perform(action, this.#sessionId);
  }

  /** Where there is no conversation to look in, all of them are searched. */
  #find(finding: Finding): void {
    if (!this.session || !this.navigator.shown?.title) return this.history.search(finding.text);
    this.layout.show('conversation');
    this.session.finding = finding;
  }

  async #startAfresh(): Promise<void> {
    const { project, active } = this.navigator;
    if (project)
      await this.startAgent(project, active?.cwd ?? project.folder, this.inheritedChoices, '');
  }

  #showBoard(): void {
    this.navigator.openBoard();
    // Closes the drawer.
    this.layout.show('conversation');
  }

  async #stop(): Promise<void> {
    if (!this.session?.busy) return;
    const sessionId = this.session.id;
    this.navigator.unsent.forgetSent(sessionId);
    this.draftOf(sessionId).restore(await this.backend.call('session/stop', { sessionId }));
  }

  async #pickProject(): Promise<void> {
    if (!this.shell.pickFolder) return void (this.dialog = { name: 'folder' });
    const folder = await this.shell.pickFolder();
    if (folder) await this.navigator.addProject(folder);
  }

  /** From elsewhere the key leads into the terminal, and from inside it hides it. */
  #toggleTerminal(): void {
    if (!document.activeElement?.closest('.xterm')) return this.layout.show('terminal');
    this.layout.toggle('terminal');
    this.conversation?.focus();
  }

  #showConversation(): void {
    this.layout.show('conversation');
    this.conversation?.focus();
  }
}
