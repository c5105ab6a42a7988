<script lang="ts">
  const { added, removed }: { added: number; removed: number } = $props();
</script>

<span class="counts">
  {#if added > 0}<span class="added">+{added}</span>{/if}
  {#if removed > 0}<span class="removed">−{removed}</span>{/if}
</span>

<style>
  .counts {
    flex: none;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .added {
    color: var(--accent);
  }
  .removed {
    color: var(--failed);
  }
</style>
