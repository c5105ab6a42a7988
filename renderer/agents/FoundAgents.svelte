<!-- For someone who has no model yet, and an agent already. -->
<script lang="ts">
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { AgentList } from './agent-list.svelte';
  import { isPresent } from './choices';

  const { cwd, onagent }: { cwd: string; onagent: (agent: string) => void } = $props();
  const { backend } = useServices();
  const agents = $derived(new AgentList(backend, cwd));
  const found = $derived(agents.all.filter(isPresent));
</script>

{#if found.length > 0}
  <p class="row">
    <span class="dim">{t.agents.found}</span>
    {#each found as { name, title } (name)}
      <button class="button" onclick={() => onagent(name)}>{title}</button>
    {/each}
  </p>
{/if}

<style>
  p {
    flex-wrap: wrap;
    margin-bottom: 12px;
  }
</style>
