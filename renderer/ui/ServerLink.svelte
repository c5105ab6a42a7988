<!-- The address of a server that an agent or a worktree runs. Another machine's is forwarded. -->
<script lang="ts">
  import { t } from '../locale';
  import { linkTo } from './forwarded';
  import { useServices } from './services';

  const { address }: { address: string } = $props();
  const { backend, machine, toasts } = useServices();
  const { host } = $derived(new URL(address));
</script>

{#if backend.guest}
  <span class="mono dim clip">{host}</span>
{:else}
  <a
    class="mono clip"
    title={machine && t.machines.serverThere(machine.name)}
    {...linkTo(address, { machine, toasts })}
  >
    {host}
  </a>
{/if}
