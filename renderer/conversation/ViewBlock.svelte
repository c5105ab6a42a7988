<!-- Draws what a tool or a command has described as data. -->
<script lang="ts">
  import type { View } from '../backend/contract';
  import InlineDiff from '../changes/InlineDiff.svelte';
  import Checklist from '../tasks/Checklist.svelte';
  import { revealHidden } from '../ui/format';
  import Shares from './Shares.svelte';

  const { view }: { view: View } = $props();
</script>

{#if view.type === 'shares'}
  <Shares {view} />
{:else if view.type === 'checklist'}
  <Checklist items={view.items} />
{:else if view.type === 'table'}
  <table>
    <tbody>
      {#each view.rows as cells, row (row)}
        <tr>
          {#each cells as cell, column (column)}<td class={{ dim: column > 0 }}>{cell}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
{:else}
  <div class="box">
    {#if view.type === 'diff'}
      <InlineDiff path={view.path} hunks={view.hunks} />
    {:else if view.type === 'command'}
      <pre>{revealHidden(view.command)}</pre>
    {:else}
      <pre class="bounded">{view.text}</pre>
    {/if}
  </div>
{/if}

<style>
  .box {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--sidebar);
  }
  pre {
    padding: 7px 10px;
  }
  .bounded {
    max-height: 340px;
    overflow-y: auto;
  }
  table {
    border-collapse: collapse;
  }
  td {
    padding: 2px 16px 2px 0;
    vertical-align: top;
    overflow-wrap: anywhere;
  }
  td:first-child {
    white-space: nowrap;
  }
  td:last-child {
    padding-right: 0;
  }
</style>
