<script lang="ts">
  import { t } from '../locale';
  import type { DiffRow, Line } from './diff-rows';

  const { row, oncomment }: { row: DiffRow; oncomment?: (line: Line) => void } = $props();
</script>

{#snippet side(line: Line | undefined, takesComments = true)}
  <div
    class={['line mono', { added: line?.sign === '+', removed: line?.sign === '-', none: !line }]}
  >
    {#if line}
      {#if oncomment && takesComments}
        {const label = $derived(t.comments.on(line.number, line.sign === '-'))}
        <button class="margin" aria-label={label} title={label} onclick={() => oncomment(line)}>
          {line.number}
        </button>
      {:else}
        <span class="margin">{line.number}</span>
      {/if}
      <span class="margin sign">{line.sign}</span>
      <!-- eslint-disable-next-line svelte/no-at-html-tags -- the highlighter escapes the text -->
      <span class="text">{@html line.html()}</span>
    {/if}
  </div>
{/snippet}

{#if row.kind === 'note'}
  <p class="note dim">{row.text}</p>
{:else if row.kind === 'hunk' || row.kind === 'gap'}
  {#if row.gap}<p class="note dim">{t.changes.unchanged(row.gap.to - row.gap.from + 1)}</p>{/if}
{:else if row.kind === 'line'}
  {@render side(row.line)}
{:else}
  <div class="pair">{@render side(row.left, row.left?.sign === '-')}{@render side(row.right)}</div>
{/if}

<style>
  .line {
    display: grid;
    grid-template-columns: 44px 16px minmax(0, 1fr);
    line-height: 20px;
  }
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
  }
  .pair > :last-child {
    border-left: 1px solid var(--line);
  }
  .added {
    background: var(--added);
  }
  .removed {
    background: var(--removed);
  }
  .text :global(mark) {
    background: color-mix(in srgb, var(--accent) 20%, transparent);
    color: var(--text);
  }
  .removed :global(mark) {
    background: color-mix(in srgb, var(--failed) 24%, transparent);
  }
  .none {
    background: var(--sidebar);
  }
  .margin {
    color: var(--dim);
    text-align: end;
    user-select: none;
  }
  button {
    position: relative;
    align-self: start;
  }
  /* Where a finger has made the number taller than its line. */
  @media (pointer: coarse) {
    .line {
      align-items: center;
    }
    button {
      align-self: stretch;
    }
  }
  .line:hover button::before,
  button:focus-visible::before {
    position: absolute;
    top: 2px;
    left: calc(100% + 1px);
    width: 16px;
    border-radius: 4px;
    background: var(--accent);
    color: var(--on-accent);
    content: '+';
    line-height: 16px;
    text-align: center;
  }
  .sign {
    text-align: center;
  }
  .text {
    padding-right: 8px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    tab-size: 4;
  }
  .note {
    padding: 2px 12px;
    font-size: 12px;
    text-align: center;
  }
</style>
