import { join } from 'node:path';
import { Emitter } from '../../core/emitter';
import type { Tool } from '../../core/tools';
import type { Configuration } from '../../platform/config/configuration';
import type { Environment } from '../../platform/config/home';
import { isInside } from '../../platform/files/real-path';
import { Git } from '../../platform/git/git';
import { gitProblem } from '../../platform/git/version';
import { matchesWildcards } from '../../platform/permissions/rules';
import { variablesOf } from '../../platform/processes/marks';
import { Sandbox } from '../../platform/sandbox/sandbox';
import { PluginSet, type PluginWiring } from '../plugins/plugin-set';
import { Registry } from '../plugins/registry';
import { ChangeTracker } from './change-tracker';
import { configurationOf, type EngineContext } from './context';
import { Records, workingFolder, type Checkout, type Worktree } from './worktree-records';

/** The folder that agents work in, with its settings and its own instance of each plugin. */
export class Workspace {
  readonly registry = new Registry();
  readonly plugins: PluginSet;
  /** The settings have been read again. */
  readonly reloaded = new Emitter();
  readonly sandbox: Sandbox;
  readonly git: Git;
  readonly changes: ChangeTracker;
  /** The worktree or scratch checkout that the folder is in. */
  checkout: Checkout | undefined;
  #worktree: Worktree | undefined;
  #reloadsBegun = 0;
  #reloadKept = 0;

  private constructor(
    readonly engine: EngineContext,
    readonly projectId: string,
    readonly cwd: string,
    public configuration: Configuration,
    wiring: PluginWiring,
  ) {
    const { home, environment, sandboxAvailability } = engine;
    this.git = new Git(cwd, environment);
    this.sandbox = new Sandbox(
      () => ({
        projectId,
        cwd,
        root: this.checkout?.path ?? cwd,
        projectFolder: this.projectFolder,
        home,
        environment,
        git: this.git,
        configuration: this.configuration,
        branch: this.#worktree?.branch,
      }),
      sandboxAvailability,
    );
    this.changes = new ChangeTracker(this.git);
    this.plugins = new PluginSet(this, wiring);
  }

  static async open(engine: EngineContext, projectId: string, cwd: string, wiring: PluginWiring) {
    const configuration = await configurationOf(engine, projectId, cwd);
    const workspace = new Workspace(engine, projectId, cwd, configuration, wiring);
    await workspace.#findWorktree();
    workspace.#offerProviders();
    await workspace.plugins.update();
    // Nothing waits for it.
    void gitProblem(engine.environment).then((problem) =>
      workspace.registry.warnings.set('coppice.git', problem ?? null),
    );
    return workspace;
  }

  async close(): Promise<void> {
    await this.plugins.close();
    await Promise.all([this.changes.close(), this.sandbox.close()]);
  }

  get worktree(): Readonly<Worktree> | undefined {
    return this.#worktree;
  }

  get worktreeName(): string | undefined {
    return this.#worktree?.name;
  }

  /** The same folder in the project's own checkout. */
  get projectFolder(): string {
    const worktree = this.#worktree;
    return worktree ? workingFolder({ ...worktree, path: worktree.project }) : this.cwd;
  }

  /** What its commands and terminals inherit. */
  get environment(): Environment {
    return { ...this.engine.environment, ...(this.checkout && variablesOf(this.checkout)) };
  }

  get serverLog(): string {
    const folder = this.engine.home.projectFolder(this.projectId);
    return join(folder, 'logs', `${this.checkout?.port ?? 0}.log`);
  }

  /** Places outside it that its agents read without asking. */
  get readable(): string[] {
    const links = this.#worktree ? (this.configuration.settings.worktree?.link ?? []) : [];
    const linked = links.map((link) => join(this.projectFolder, link));
    const ofPlugins = [...this.registry.readable].map(({ folder }) => folder);
    return [
      this.serverLog,
      ...ofPlugins,
      ...linked.filter((path) => isInside(this.projectFolder, path)),
    ];
  }

  /** The user's folder for Claude Code, unless the settings turn other agents' files off. */
  get claudeFolder(): string | undefined {
    const isOff = this.configuration.settings.otherAgentFiles === false;
    return isOff ? undefined : this.engine.home.claudeFolder;
  }

  get sessionsFolder(): string {
    return this.engine.home.sessionsFolder(this.projectId);
  }

  get tools(): ReadonlyMap<string, Tool> {
    const all = this.registry.tools.byName;
    const disabled = this.configuration.settings.tools?.disabled ?? [];
    if (disabled.length === 0) return all;
    return new Map(
      [...all].filter(([name]) => !disabled.some((each) => matchesWildcards(each, name))),
    );
  }

  /** Settings and keys are read again before each run, so an edit needs no restart. */
  async reloadConfiguration(): Promise<Configuration> {
    const reload = ++this.#reloadsBegun;
    await this.#findWorktree();
    const configuration = await configurationOf(this.engine, this.projectId, this.cwd);
    // A slow reading must not bring back trust that a later one saw taken away.
    if (reload > this.#reloadKept) {
      [this.configuration, this.#reloadKept] = [configuration, reload];
      this.#offerProviders();
      this.reloaded.emit();
    }
    await this.plugins.update();
    return this.configuration;
  }

  #offerProviders(): void {
    this.configuration.pluginProviders = () => this.registry.providers.byName;
  }

  /** A worktree that has been removed is remembered, so that its agent can still find the way out. */
  async #findWorktree(): Promise<void> {
    const records = await Records.of(this.engine.home, this.projectId).list();
    const found = records.find(({ path }) => isInside(path, this.cwd));
    if (found) this.checkout = this.#worktree = found;
  }
}
