<!-- The address of a server that an agent or a worktree runs. Another machine's is forwarded. -->
<script lang="ts">
  import { t } from '../locale';
  import { forwarded } from './forwarded';
  import { useServices } from './services';

  const { address }: { address: string } = $props();
  const { backend, machine } = useServices();
  const { host } = $derived(new URL(address));
</script>

{#snippet text()}<span class="mono dim clip">{host}</span>{/snippet}

{#if backend.guest}
  {@render text()}
{:else}
  {#await forwarded(address, machine)}
    {@render text()}
  {:then href}
    <a
      class="mono clip"
      {href}
      title={machine && t.machines.serverThere(machine.name)}
      target="_blank"
      rel="noreferrer"
    >
      {host}
    </a>
  {:catch}
    {@render text()}
  {/await}
{/if}
