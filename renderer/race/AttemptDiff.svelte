<script lang="ts">
  import type { ChangedFile } from '../backend/contract';
  import InlineDiff from '../changes/InlineDiff.svelte';
  import { t } from '../locale';
  import Counts from '../ui/Counts.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';

  const { sessionId, file, unfolded }: { sessionId: string; file: ChangedFile; unfolded: boolean } =
    $props();
  const { backend } = useServices();
  const path = $derived(file.path);
  const version = $derived(file.version);
  let open = $derived(unfolded);
</script>

<button class="row" aria-expanded={open} title={path} onclick={() => (open = !open)}>
  <code class="clip grow">{path}</code><Counts added={file.added} removed={file.removed} />
</button>
{#if open && file.opaque}
  <p class="dim">{t.changes.opaque[file.opaque]}</p>
{:else if open}
  {#key version}
    {#await backend.call('changes/diff', { sessionId, scope: 'base', path }) then hunks}
      <InlineDiff {path} {hunks} />
    {:catch error}
      <p class="problem">{messageOf(error)}</p>
    {/await}
  {/key}
{/if}

<style>
  button {
    width: 100%;
    padding: 5px 10px;
    border-block: 1px solid var(--line);
    border-radius: 0;
    background: var(--raised);
  }
  p {
    padding: 4px 10px;
  }
</style>
