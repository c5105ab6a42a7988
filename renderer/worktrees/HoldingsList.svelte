<script lang="ts">
  import type { Holding } from '../backend/contract';
  import { t } from '../locale';
  import { reachable } from '../ui/reachable';

  const { holdings }: { holdings: Holding[] } = $props();
  const MOST_LISTED = 200;
</script>

<div class="holdings" {@attach reachable}>
  {#each holdings.slice(0, MOST_LISTED) as { kind, what }, index (index)}
    <p class="row">
      <code class="clip grow" title={what}>{what.toWellFormed()}</code><span class="dim">
        {t.worktrees.holdings[kind]}
      </span>
    </p>
  {:else}
    <p class="dim">{t.worktrees.noWork}</p>
  {/each}
  {#if holdings.length > MOST_LISTED}<p class="dim">
      {t.worktrees.andMore(holdings.length - MOST_LISTED)}
    </p>{/if}
</div>

<style>
  .holdings {
    max-height: 180px;
    padding: 6px 10px;
    overflow-y: auto;
    border-radius: 6px;
    background: var(--sidebar);
  }
  span {
    white-space: nowrap;
  }
</style>
