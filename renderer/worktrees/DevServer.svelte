<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from './slot';

  const { folder, worktree, onstart }: WorktreeProps & { onstart: () => void } = $props();
  const { backend, machine, toasts } = useServices();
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
  {#if server.running && machine}
    <span class="mono dim clip" title={t.hosts.serverThere(machine.name)}>
      {new URL(server.address).host}
    </span>
  {:else if server.running}
    <a class="mono clip" href={server.address} target="_blank" rel="noreferrer">
      {new URL(server.address).host}
    </a>
  {/if}
  <button class="icon-button" aria-label={label} title={label} onclick={toggle}>
    {#if server.running}<Square size={13} />{:else}<Play size={14} />{/if}
  </button>
{/if}
