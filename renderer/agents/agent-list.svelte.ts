import type { Backend } from '../backend/backend.svelte';
import type { ListedAgent } from '../backend/contract';

/** The other agents that could work in a folder. */
export class AgentList {
  all = $state.raw<ListedAgent[]>([]);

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

  /** Those of the named ones that cannot start. */
  hindered(...names: string[]) {
    return this.all.flatMap(({ obstacle, ...agent }) =>
      obstacle && names.includes(agent.name) ? { agent, obstacle } : [],
    );
  }
}
