<!-- The work in a worktree that is archived or removed. -->
<script lang="ts">
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import HoldingsList from './HoldingsList.svelte';

  const { folder, name }: { folder: string; name: string } = $props();
  const { backend } = useServices();
  let open = $state(false);
</script>

<details bind:open>
  <summary class="dim">{t.worktrees.files}</summary>
  {#if open}
    {#await backend.call('worktree/holdings', { folder, name })}
      <p class="dim">{t.common.loading}</p>
    {:then holdings}
      <HoldingsList {holdings} />
    {:catch error}
      <p class="problem" role="alert">{messageOf(error)}</p>
    {/await}
  {/if}
</details>

<style>
  details[open] summary {
    margin-bottom: 6px;
  }
</style>
