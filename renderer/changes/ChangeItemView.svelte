<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { t } from '../locale';
  import Counts from '../ui/Counts.svelte';
  import type { ChangeItem, Changes } from './changes.svelte';
  import DiffRowView from './DiffRowView.svelte';

  const { item, changes }: { item: ChangeItem; changes: Changes } = $props();
  const file = $derived(changes.byPath.get(item.path));
  const open = $derived(!changes.folded.has(item.path));

  $effect(() => {
    if (file && item.row) void changes.load(file);
  });
</script>

{#if item.row}
  <DiffRowView row={item.row} />
{:else if file}
  <button
    class="row"
    aria-expanded={open}
    title={file.path}
    onclick={() => changes.toggle(file.path)}
  >
    {#if open}<ChevronDown size={14} />{:else}<ChevronRight size={14} />{/if}
    <span class="path mono clip"><bdi>{file.path}</bdi></span>
    <Counts added={file.added} removed={file.removed} />
    {#if file.status !== 'modified'}<span class="pill">{t.changes.statuses[file.status]}</span>{/if}
    {#if file.renamedFrom}<span class="dim clip">
        {t.changes.renamedFrom(file.renamedFrom)}
      </span>{/if}
  </button>
{/if}

<style>
  button {
    width: 100%;
    height: 34px;
    padding: 0 10px;
    border-block: 1px solid var(--line);
    border-radius: 0;
    background: var(--raised);
  }
  /* Where the path does not fit, its start gives way and the file's name stays. */
  .path {
    direction: rtl;
  }
  .pill {
    flex: none;
  }
</style>
