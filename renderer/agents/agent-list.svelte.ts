import type { Backend } from '../backend/backend.svelte';
import type { ListedAgent, Obstacle } from '../backend/contract';

/** The other agents that could work in a folder. */
export class AgentList {
  all = $state.raw<ListedAgent[]>([]);
  #trusts = $state<Record<string, Obstacle['trust']>>({});

  constructor(
    private readonly backend: Backend,
    private readonly folder: string,
  ) {
    void this.reload();
  }

  /** Settings that cannot be read are reported by whatever is started with them. */
  readonly reload = async (): Promise<void> => {
    this.all = await this.backend.call('agent/list', { folder: this.folder }).catch(() => []);
  };

  /** Finds out what the project brings for an agent. A failure is reported when that is started. */
  async lookAt(agent: string): Promise<void> {
    const asking = this.backend.call('agent/untrusted', { folder: this.folder, agent });
    const obstacle = await asking.catch(() => null);
    this.#trusts[agent] = obstacle?.trust;
  }

  async trust(agent: string, fingerprint: string): Promise<void> {
    await this.backend
      .call('agent/trustIn', { folder: this.folder, agent, fingerprint })
      .finally(() => this.lookAt(agent));
  }

  /** Those of the named ones that have been looked at, and wait for trust. */
  untrusted(...names: string[]) {
    return this.all.flatMap(({ name, title }) => {
      const trust = this.#trusts[name];
      return trust && names.includes(name) ? { name, title, trust } : [];
    });
  }

  /** Those of the named ones that cannot start. */
  hindered(...names: string[]) {
    return this.all.flatMap(({ obstacle, ...agent }) =>
      obstacle && names.includes(agent.name) ? { agent, obstacle } : [],
    );
  }
}
