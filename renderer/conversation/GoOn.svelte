<script lang="ts">
  import { useServices } from '../ui/services';

  interface Props {
    sessionId: string;
    label: string;
    primary?: boolean;
  }

  const { sessionId, label, primary = true }: Props = $props();
  const { backend, toasts } = useServices();
</script>

{#if backend.may('session/continue')}<button
    class={['button', { primary }]}
    onclick={() => backend.call('session/continue', { sessionId }).catch(toasts.report)}
  >
    {label}
  </button>{/if}
