<!-- As many columns side by side as there is room for. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { above, children }: { above: Snippet; children: Snippet } = $props();
</script>

<div class="board">
  {@render above()}
  <div class="columns">{@render children()}</div>
</div>

<style>
  .board {
    container-type: inline-size;
    flex: 1;
    overflow-y: auto;
  }
  .columns {
    display: grid;
    grid-template-columns: repeat(var(--columns, 4), minmax(0, 1fr));
    gap: 22px 12px;
    padding: 14px 16px;
  }
  @container (width < 820px) {
    .columns {
      --columns: 2;
    }
  }
  @container (width < 480px) {
    .columns {
      --columns: 1;
    }
  }
</style>
