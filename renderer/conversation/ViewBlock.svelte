<!-- Draws what a tool or a command has described as data. -->
<script lang="ts">
  import type { View } from '../backend/contract';
  import InlineDiff from '../changes/InlineDiff.svelte';
  import Checklist from '../checklist/Checklist.svelte';
  import { splitAtError } from '../checks/first-error';
  import MarkedOutput from '../checks/MarkedOutput.svelte';
  import { revealHidden } from '../ui/format';
  import { reachable } from '../ui/reachable';
  import Shares from './Shares.svelte';

  /** A text that is the output of a command that has `failed` opens at its first error. */
  const { view, failed = false }: { view: View; failed?: boolean } = $props();
  const LONGEST_UNBROKEN = 24;
  /** A character of Japanese or Chinese is as wide as two letters. */
  const isLong = (cell: string) => cell.replace(/[\u3000-\u9fff]/g, 'xx').length > LONGEST_UNBROKEN;
</script>

{#snippet table(rows: string[][])}
  <div class="scroller" {@attach reachable}>
    <table>
      <tbody>
        {#each rows as cells, row (row)}
          <tr>
            {#each cells as cell, column (column)}<td
                class={{ dim: column > 0, long: isLong(cell) }}
              >
                {cell}
              </td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
{/snippet}

{#if view.type === 'shares'}
  <Shares {view} />
  {#if view.rows}<div class="beneath">{@render table(view.rows)}</div>{/if}
{:else if view.type === 'checklist'}
  <Checklist items={view.items} />
{:else if view.type === 'table'}
  {@render table(view.rows)}
{:else}
  <div class="box">
    {#if view.type === 'diff'}
      <InlineDiff path={view.path} hunks={view.hunks} />
    {:else if view.type === 'command'}
      <pre>{revealHidden(view.command)}</pre>
    {:else}
      {const parts = $derived(failed && splitAtError(view.text))}
      <pre class="bounded" {@attach reachable}>{#if parts}<MarkedOutput
            {parts}
          />{:else}{view.text}{/if}</pre>
    {/if}
  </div>
{/if}

<style>
  .beneath {
    margin: 8px 8px 0 0;
    padding-top: 6px;
    border-top: 1px solid var(--line);
  }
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
    position: relative;
    max-height: 340px;
    overflow-y: auto;
  }
  table {
    border-collapse: collapse;
  }
  td {
    padding: 2px 16px 2px 0;
    vertical-align: top;
    white-space: nowrap;
  }
  /* A table that needs more room scrolls, and no column is squeezed to a letter a line. */
  .long {
    min-width: 16ch;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  .scroller {
    overflow-x: auto;
  }
  td:last-child {
    padding-right: 0;
  }
</style>
