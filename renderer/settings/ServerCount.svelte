<script lang="ts">
  import { t } from '../locale';
  import { live } from '../ui/live.svelte';
  import { useServices } from '../ui/services';
  import { countOf } from './servers';

  const { sessionId, onclick }: { sessionId: string; onclick: () => void } = $props();
  const { backend } = useServices();
  const { connected, wanted, hasTrouble } = $derived(
    countOf(live(backend, 'extensions', { sessionId })?.servers ?? []),
  );
</script>

{#if wanted > 0}
  <button class={{ hasTrouble }} title={t.settings.mcp.connected(connected, wanted)} {onclick}>
    MCP {connected}/{wanted}
  </button>
{/if}

<style>
  button {
    flex: none;
  }
  .hasTrouble {
    color: var(--needs-you);
  }
</style>
