<script lang="ts">
  import type { ChecklistProgress } from '../backend/contract';
  import { t } from '../locale';

  const { done, total, current }: ChecklistProgress = $props();
</script>

<span class="row grow dim">
  <span
    class="bar"
    role="progressbar"
    aria-label={t.checklist.title}
    aria-valuenow={done}
    aria-valuemax={total}
    aria-valuetext={t.checklist.progress(done, total)}
  >
    <span style:width="{(100 * done) / total}%"></span>
  </span>
  <span class="count">{done}/{total}</span>
  {#if current}<span class="clip">{current}</span>{/if}
</span>

<style>
  .row {
    font-size: 12px;
  }
  .bar {
    display: flex;
    flex: none;
    width: 44px;
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--strong-line);
  }
  .bar span {
    background: var(--accent);
  }
  .count {
    flex: none;
    font-variant-numeric: tabular-nums;
  }
</style>
