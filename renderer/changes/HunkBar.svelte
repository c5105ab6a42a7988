<!-- What stands between hunks: the lines that are passed over, and the buttons of the hunk below. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import type { Snippet } from 'svelte';
  import { t } from '../locale';
  import type { Gap } from './diff-rows';

  interface Props {
    gap: Gap | undefined;
    /** Gets lines of the old file. Without it, nothing more can be shown. */
    onreveal?: (from: number, to: number) => void;
    children: Snippet;
  }

  const { gap, onreveal, children }: Props = $props();
  const STEP = 20;
  const hidden = $derived(gap ? gap.to - gap.from + 1 : 0);
</script>

{#snippet more(label: string, Icon: typeof ChevronUp, from: number)}
  <button
    class="icon-button"
    aria-label={label}
    title={label}
    onclick={() => onreveal?.(from, from + STEP - 1)}
  >
    <Icon size={14} />
  </button>
{/snippet}

<div class={['row dim', { gap }]}>
  <span class="steps">
    {#if gap && onreveal && hidden > STEP}
      {#if gap.hasAbove}{@render more(t.changes.moreBelow(STEP), ChevronDown, gap.from)}{/if}
      {#if gap.hasBelow}{@render more(t.changes.moreAbove(STEP), ChevronUp, gap.to - STEP + 1)}{/if}
    {/if}
  </span>
  <span class="grow clip">
    {#if gap && onreveal}
      <button title={t.changes.showAll} onclick={() => onreveal(gap.from, gap.to)}>
        {hidden === Infinity ? t.changes.rest : t.changes.unchanged(hidden)}
      </button>
    {:else if gap && hidden < Infinity}{t.changes.unchanged(hidden)}{/if}
  </span>
  {@render children()}
</div>

<style>
  div {
    padding: 2px 10px 2px 4px;
    font-size: 12px;
  }
  .gap {
    background: var(--sidebar);
  }
  .steps {
    display: flex;
    flex: 0 0 48px;
    justify-content: end;
  }
  .icon-button {
    width: 24px;
    height: 18px;
  }
  div :global(button:hover) {
    color: var(--text);
  }
</style>
