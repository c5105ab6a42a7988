import type { Model } from '../../core/models';
import { CoppiceError, wordsOf, type Words } from '../../core/text/phrase';
import type { Workspace } from '../workspace/workspace';

/** The model that a session would send its next request to, or why there is none. */
export class ModelChoice {
  model: Model | undefined;
  problem: Words | undefined;
  #latestLookup = 0;

  constructor(private readonly workspace: Workspace) {}

  /** Finds the named model, or the default one, under freshly read settings. */
  async lookUp(name: string | undefined): Promise<Model> {
    const { models, home } = this.workspace.engine;
    const configuration = await this.workspace.reloadConfiguration();
    const found = name ?? (await models.defaultName(configuration));
    if (found) return models.resolve(found, configuration);
    throw CoppiceError.noModel`No model is set up. Put a key in ${home.keysFile}, or set up a local model with /setup.`;
  }

  /** Looks up and keeps the outcome, unless a later choice has overtaken it. */
  async resolve(name: string | undefined): Promise<Model> {
    const lookup = ++this.#latestLookup;
    try {
      const model = await this.lookUp(name);
      if (lookup === this.#latestLookup) this.#use(model);
      return model;
    } catch (error) {
      if (lookup === this.#latestLookup) this.problem = wordsOf(error);
      throw error;
    }
  }

  /** Takes the model whose name someone has typed, or throws and keeps the one it has. */
  async choose(typed: string): Promise<Model> {
    const { models } = this.workspace.engine;
    const configuration = await this.workspace.reloadConfiguration();
    const model = await models.resolve(await models.fullName(typed, configuration), configuration);
    this.#use(model);
    return model;
  }

  #use(model: Model): void {
    this.#latestLookup++;
    this.model = model;
    this.problem = undefined;
  }
}
