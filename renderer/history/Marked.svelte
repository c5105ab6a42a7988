<script lang="ts">
  import type { Snippet } from '../backend/contract';

  const { snippet }: { snippet: Snippet } = $props();
  /** Every other piece is a match. */
  const pieces = $derived.by(() => {
    const edges = [0, ...snippet.marks.flat()];
    return edges.map((start, index) => snippet.text.slice(start, edges[index + 1]));
  });
</script>

{#each pieces as piece, index (index)}
  {#if index % 2 === 1}<mark>{piece}</mark>{:else}{piece}{/if}
{/each}

<style>
  mark {
    border-radius: 2px;
    background: color-mix(in srgb, var(--needs-you) 30%, transparent);
    color: var(--text);
  }
</style>
