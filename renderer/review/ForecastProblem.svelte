<!-- Tells a forecast that could not be tried from one that found nothing. -->
<script lang="ts">
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { live } from '../ui/live.svelte';
  import { useServices } from '../ui/services';
  import type { WorktreeProps } from '../worktrees/worktrees.svelte';

  const { folder, worktree }: WorktreeProps = $props();
  const { backend } = useServices();
  const reasons = $derived(
    (live(backend, 'conflicts', { folder })?.problems ?? [])
      .filter(({ worktrees }) => worktrees.includes(worktree.name))
      .map(({ message }) => message)
      .join('\n\n'),
  );
  let open = $state(false);
</script>

{#if reasons}
  <button class="pill" title={reasons} aria-haspopup="dialog" onclick={() => (open = true)}>
    {t.conflicts.untried}
  </button>
  {#if open}
    <Dialog title={t.conflicts.untried} onclose={() => (open = false)}>
      <p>{reasons}</p>
    </Dialog>
  {/if}
{/if}

<style>
  button {
    position: relative;
    flex: none;
    justify-self: start;
  }
  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
