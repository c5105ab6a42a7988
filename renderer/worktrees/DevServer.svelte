<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import { t } from '../locale';
  import ServerLink from '../ui/ServerLink.svelte';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from './worktrees.svelte';

  const { folder, worktree, onstart }: WorktreeProps & { onstart: () => void } = $props();
  const { backend, toasts } = useServices();
  const { server, name } = $derived(worktree);
  const label = $derived(server?.running ? t.worktrees.stopServer : t.worktrees.startServer);

  function toggle() {
    const running = !server?.running;
    backend
      .call('worktree/serve', { folder, name, running })
      .then(() => running && onstart(), toasts.report);
  }
</script>

{#if server && worktree.state === 'ready'}
  {#if server.running && server.address}<ServerLink address={server.address} />{/if}
  <button class="icon-button" aria-label={label} title={label} onclick={toggle}>
    {#if server.running}<Square size={13} />{:else}<Play size={14} />{/if}
  </button>
{/if}
