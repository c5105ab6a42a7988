<!-- The address of a server that an agent or a worktree runs. On another machine it is no link. -->
<script lang="ts">
  import { t } from '../locale';
  import { useServices } from './services';

  const { address }: { address: string } = $props();
  const { backend, machine } = useServices();
  const { host } = $derived(new URL(address));
</script>

{#if machine || backend.guest}
  <span class="mono dim clip" title={machine && t.machines.serverThere(machine.name)}>{host}</span>
{:else}
  <a class="mono clip" href={address} target="_blank" rel="noreferrer">{host}</a>
{/if}
