import { untrack } from 'svelte';
import type { Backend } from '../backend/backend.svelte';
import type { CommandResult, Project, RestoreTarget } from '../backend/contract';
import type { Shell } from '../backend/shell';
import { Draft } from '../composer/draft.svelte';
import { Session } from '../conversation/session.svelte';
import { t } from '../locale';
import { Navigator } from '../projects/navigator.svelte';
import type { Services } from '../ui/services';
import { Toasts } from '../ui/toasts.svelte';
import { Layout } from './layout.svelte';
import type { Action } from './shortcuts';

/** What the conversation on screen can be asked to do. */
export interface ConversationControls {
  focus(): void;
  toggleFolds(): void;
  toOwnMessage(step: 1 | -1): void;
}

/** The window's state, and all that keys, menus and commands can have it do. */
export class App implements Services {
  readonly toasts = new Toasts();
  readonly layout = new Layout();
  readonly navigator: Navigator;
  readonly session: Session | undefined;
  dialog = $state.raw<{ name: 'settings' | 'keys' | 'folder'; note?: string }>();
  /** What the preview that is open is about. */
  restoring = $state.raw<RestoreTarget>();
  conversation: ConversationControls | undefined;
  readonly #drafts = new Map<string, Draft>();
  readonly #sessionId: string | undefined;

  constructor(
    readonly backend: Backend,
    readonly shell: Shell,
  ) {
    this.navigator = new Navigator(backend, {
      hasDraft: (id) => !this.draftOf(id).isEmpty,
      replaced: (oldId, newId) => this.draftOf(newId).restore([this.draftOf(oldId).take()]),
      report: this.toasts.report,
    });
    this.#sessionId = $derived(this.navigator.active?.id);
    this.session = $derived(this.#sessionId ? new Session(backend, this.#sessionId) : undefined);
    shell.onMenu?.((action) => this.act(action));
  }

  draftOf(sessionId: string): Draft {
    const draft = this.#drafts.get(sessionId) ?? untrack(() => new Draft(sessionId));
    this.#drafts.set(sessionId, draft);
    return draft;
  }

  openSettings(): void {
    this.dialog = { name: 'settings' };
  }

  open(sessionId: string): void {
    this.navigator.open(sessionId);
    this.#showConversation();
  }

  /** It starts with the model and the effort of the one on screen, but never with its mode. */
  newAgent(project: Project | undefined = this.navigator.project): void {
    if (!project) return this.act('add_project');
    const state = this.session?.state;
    const choices =
      state?.model && !state.modelProblem ? { model: state.model, thinking: state.thinking } : {};
    this.navigator
      .newAgent(project, choices)
      .then(() => this.#showConversation(), this.toasts.report);
  }

  act(action: Action): void {
    const acts: Record<Action, () => unknown> = {
      new_agent: () => this.newAgent(),
      add_project: () => this.#pickProject().catch(this.toasts.report),
      settings: () => this.openSettings(),
      keys: () => (this.dialog = { name: 'keys' }),
      toggle_sidebar: () => this.layout.toggle('sidebar'),
      toggle_changes: () => this.layout.toggle('changes'),
      toggle_terminal: () => this.#toggleTerminal(),
      toggle_folds: () => this.conversation?.toggleFolds(),
      previous_message: () => this.conversation?.toOwnMessage(-1),
      next_message: () => this.conversation?.toOwnMessage(1),
      stop: () => this.#stop().catch(this.toasts.report),
    };
    acts[action]();
  }

  /** Does what a slash command has asked of the window. */
  async perform({ action }: CommandResult): Promise<void> {
    if (action?.type === 'new_session') this.newAgent();
    else if (action?.type === 'open_session') await this.navigator.resume(action.sessionId);
    else if (action?.type === 'undo' || action?.type === 'redo') this.restoring = action;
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

  async #stop(): Promise<void> {
    if (!this.session?.busy) return;
    const sessionId = this.session.id;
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
