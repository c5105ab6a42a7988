<!-- One file's diff inside the conversation. Nothing is left out, since it may be up for approval. -->
<script lang="ts">
  import { VList } from 'virtua/svelte';
  import type { Hunk } from '../backend/contract';
  import { reachable } from '../ui/reachable';
  import { diffRows } from './diff-rows';
  import DiffRowView from './DiffRowView.svelte';

  const { path, hunks }: { path: string; hunks: Hunk[] } = $props();
  const MOST_ROWS_AT_ONCE = 100;
  const rows = $derived(diffRows(path, hunks, 'unified', { whole: true }));
</script>

{#if rows.length > MOST_ROWS_AT_ONCE}
  <VList data={rows} style="height: 340px">
    {#snippet children(row)}<DiffRowView {row} />{/snippet}
  </VList>
{:else}
  <div {@attach reachable}>
    {#each rows as row, index (index)}<DiffRowView {row} />{/each}
  </div>
{/if}

<style>
  div {
    max-height: 340px;
    overflow-y: auto;
  }
</style>
