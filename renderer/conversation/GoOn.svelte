<script lang="ts">
  import { useServices } from '../ui/services';

  const { sessionId, label }: { sessionId: string; label: string } = $props();
  const { backend, toasts } = useServices();
</script>

{#if backend.may('session/continue')}<button
    class="button primary"
    onclick={() => backend.call('session/continue', { sessionId }).catch(toasts.report)}
  >
    {label}
  </button>{/if}
