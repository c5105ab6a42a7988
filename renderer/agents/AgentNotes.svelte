<!-- In a form that starts other agents: what they lack, or else what does not hold for them. -->
<script lang="ts">
  import Notice from '../conversation/Notice.svelte';
  import { t } from '../locale';
  import type { AgentList } from './agent-list.svelte';
  import ObstacleNotice from './ObstacleNotice.svelte';

  const { agents, chosen }: { agents: AgentList; chosen: string[] } = $props();
</script>

{#each agents.hindered(...chosen) as { agent, obstacle } (agent.name)}
  <ObstacleNotice {agent} {obstacle} onfetched={agents.reload} />
{:else}
  {#if agents.all.some(({ name, kind }) => kind === 'acp' && chosen.includes(name))}<Notice
      level="info"
      text={t.agents.unconfined}
    />{/if}
{/each}
