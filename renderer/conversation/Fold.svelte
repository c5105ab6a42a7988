<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import type { Folds } from './folds.svelte';

  interface Props {
    id: string;
    folds: Folds;
    openByDefault?: boolean;
    /** Plain words get a chevron. A snippet brings its own mark. */
    heading: string | Snippet;
    /** A control at the end of the heading's line. */
    beside?: Snippet;
    children: Snippet;
  }

  const { id, folds, openByDefault, heading, beside, children }: Props = $props();
  const open = $derived(folds.isOpen(id, openByDefault));
</script>

<div class="head">
  <button class="row grow" data-fold={id} aria-expanded={open} onclick={() => folds.set(id, !open)}>
    {#if typeof heading === 'string'}
      {const Chevron = $derived(open ? ChevronDown : ChevronRight)}
      <Chevron size={14} color="var(--dim)" /><span class="dim clip">{heading}</span>
    {:else}
      {@render heading()}
    {/if}
  </button>{@render beside?.()}
</div>
{#if open}<div class="body">{@render children()}</div>{/if}

<style>
  .head {
    display: flex;
    margin: 0 -6px;
  }
  button {
    padding: 2px 6px;
  }
  button:hover {
    background: var(--hover);
  }
  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 2px 0 6px 22px;
  }
</style>
