<!-- What stands between unsaved text and the disk, with the ways on. -->
<script lang="ts">
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import type { OpenFile } from './open-file.svelte';

  const { file, ondone }: { file: OpenFile; ondone: () => void } = $props();
  const { shell, toasts } = useServices();
  const words = t.files;
  const kind = $derived(file.content?.kind);
  const problem = $derived(file.saveProblem || file.problem || (file.isUnkept && words.unkept));

  function copy() {
    shell
      .copy(file.state?.doc.toString() ?? '')
      .then(() => toasts.note(t.common.copied), toasts.report);
  }
</script>

{#if file.isOutdated}
  <div class="row" role="alert">
    {#if kind === 'text'}
      <p>{words.changedOnDisk}</p>
      <button
        class="button primary"
        title={words.mergeHint}
        onclick={() => file.merge().then(ondone)}
      >
        {words.merge}
      </button>
    {:else if kind === 'missing'}
      <p>{words.deletedOnDisk}</p>
      <button class="button primary" onclick={() => file.recreate().then(ondone)}>
        {words.recreate}
      </button>
    {:else}
      <p>{words.replacedOnDisk}</p>
      <button class="button primary" onclick={copy}>{words.copyMine}</button>
    {/if}
    <button class="button" onclick={() => file.discard().then(ondone)}>{words.discard}</button>
  </div>
{:else if file.clashes > 0}
  <div class="row" role="status"><p>{words.clashes(file.clashes)}</p></div>
{/if}
{#if problem}<div class="row failed" role="alert"><p>{problem}</p></div>{/if}

<style>
  div {
    flex: none;
    flex-wrap: wrap;
    gap: 6px 8px;
    padding: 6px 12px;
    border-bottom: 1px solid var(--line);
    background: color-mix(in srgb, var(--needs-you) 12%, transparent);
    font-size: 12px;
  }
  .failed {
    background: var(--removed);
  }
  p {
    flex: 1 1 300px;
    overflow-wrap: anywhere;
  }
  button {
    padding: 2px 9px;
  }
</style>
