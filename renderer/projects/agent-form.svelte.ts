import { AgentList } from '../agents/agent-list.svelte';
import { TYPED_COMMAND, type StartChoices } from '../agents/choices';
import type { Backend } from '../backend/backend.svelte';
import type { Mode, Project, RepositoryFacts } from '../backend/contract';
import { messageOf } from '../ui/format';
import { Typed } from '../ui/typed.svelte';
import { SetUpForm } from '../worktrees/set-up-form.svelte';

export type Origin = 'base' | 'fetched' | 'branch' | 'changes';

/** What the "New agent" dialog has been told, for one project. */
export class AgentForm {
  /** `undefined` until the engine has answered. */
  facts = $state.raw<RepositoryFacts>();
  models = $state.raw<string[]>([]);
  readonly agents: AgentList;
  /** Empty for Coppice's own. */
  agent = $state('');
  readonly command = new Typed('newAgent.command', '');
  /** Another agent's model, by that agent's name for it. */
  agentModel = $state('');
  model = $state('');
  mode = $state<Mode>();
  place = $state<'worktree' | 'folder'>('worktree');
  origin = $state<Origin>('base');
  base = $state('');
  branch = $state('');
  problem = $state('');
  readonly setUp: SetUpForm;
  readonly #loaded: Promise<unknown>;
  #thinking: StartChoices['thinking'];
  /** A worktree whose agent could not be started serves the next try. */
  #made: { from: string; folder: string } | undefined;

  /**
   * `inherited` counts where the settings say nothing. With `sessionId`, the providers that its
   * project's settings add are listed too.
   */
  constructor(
    private readonly backend: Backend,
    readonly project: Project,
    private readonly inherited: StartChoices,
    sessionId: string | undefined,
  ) {
    this.setUp = new SetUpForm(backend, project.folder);
    const fail = (error: unknown) => void (this.problem = messageOf(error));
    this.#loaded = Promise.all([this.#loadFacts(), this.#loadSettings()]).catch(fail);
    // The models may wait for a provider, and an agent can start without them.
    this.#loaded.then(() => this.#findModel()).catch(fail);
    this.#loadModels(sessionId).catch(fail);
    this.agent = inherited.agent ?? '';
    if (this.agent.startsWith(TYPED_COMMAND))
      [this.command.value, this.agent] = [this.agent.slice(TYPED_COMMAND.length), TYPED_COMMAND];
    this.agents = new AgentList(backend, project.folder);
  }

  get origins(): Origin[] {
    const { hasRemote, hasChanges, checkedOut } = this.facts ?? {};
    const offered = {
      base: true,
      fetched: hasRemote,
      branch: this.otherBranches.length > 0,
      changes: hasChanges && checkedOut,
    };
    return (Object.keys(offered) as Origin[]).filter((origin) => offered[origin]);
  }

  get otherBranches(): string[] {
    const { branches = [], remoteBranches = [], checkedOut } = this.facts ?? {};
    return [...branches, ...remoteBranches].filter((name) => name !== checkedOut);
  }

  /** The branch whose files the worktree starts with. `undefined` for the user's checkout. */
  get startingBranch(): string | undefined {
    if (this.origin === 'changes') return undefined;
    return (this.origin === 'branch' && this.branch) || this.base || undefined;
  }

  get isInTerminal(): boolean {
    return (
      this.agent === TYPED_COMMAND ||
      this.agents.all.some(({ name, kind }) => name === this.agent && kind === 'terminal')
    );
  }

  get choices(): StartChoices {
    if (this.agent === TYPED_COMMAND) return { agent: TYPED_COMMAND + this.command.value.trim() };
    if (this.agent)
      return { agent: this.agent, model: this.agentModel.trim() || undefined, mode: this.mode };
    return { model: this.model || undefined, thinking: this.#thinking, mode: this.mode };
  }

  /** The folder that the agent is to work in. Makes the worktree, if it is to have one. */
  async prepareFolder(firstMessage: string): Promise<string> {
    const { folder } = this.project;
    const { place } = this;
    await this.#loaded;
    // Someone who was quicker than the answer has not seen that there will be no worktree.
    if (place === 'worktree' && this.facts?.problem) throw new Error(this.facts.problem);
    if (this.place === 'folder') return folder;
    const base = this.base || undefined;
    const origin = {
      base: { base },
      fetched: { base, fetch: true },
      branch: { base, branch: this.branch },
      changes: { withChanges: true },
    }[this.origin];
    const from = JSON.stringify(origin);
    if (this.#made?.from !== from) {
      await this.setUp.save();
      const wish = { folder, about: firstMessage, ...origin };
      const worktree = await this.backend.call('worktree/create', wish);
      this.#made = { from, folder: worktree.folder };
    }
    return this.#made.folder;
  }

  async #loadFacts(): Promise<void> {
    const facts = await this.backend.call('worktree/facts', { folder: this.project.folder });
    this.facts = facts;
    this.base = facts.checkedOut ?? facts.branches[0] ?? '';
    if (facts.problem) this.place = 'folder';
  }

  async #loadSettings(): Promise<void> {
    const set = await this.backend.call('session/defaults', { folder: this.project.folder });
    this.model ||= set.model ?? this.inherited.model ?? '';
    this.#thinking = set.thinking ?? this.inherited.thinking;
    this.mode ??= set.mode;
  }

  async #findModel(): Promise<void> {
    if (this.model) return;
    const found = await this.backend.call('model/default', { folder: this.project.folder });
    this.model ||= found ?? '';
  }

  async #loadModels(sessionId: string | undefined): Promise<void> {
    const providers = await this.backend.call('provider/list', { sessionId });
    this.models = providers.flatMap(({ name, models }) =>
      models.filter(({ tools }) => tools !== false).map(({ id }) => `${name}/${id}`),
    );
  }
}
