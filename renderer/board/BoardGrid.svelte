<!-- As many columns side by side as there is room for. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import CardDialog, { type Opened } from './CardDialog.svelte';

  interface Props {
    above: Snippet;
    columns: Snippet<[openDialog: (opened: Opened) => void]>;
  }

  const { above, columns }: Props = $props();
  let opened = $state.raw<Opened>();
</script>

<div class="board">
  {@render above()}
  <div class="columns">{@render columns((it) => (opened = it))}</div>
</div>
<CardDialog bind:opened />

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
