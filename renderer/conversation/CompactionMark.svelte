<!-- Shows from where on the model sees less than the window does. -->
<script lang="ts">
  import type { CompactionRow } from '../backend/contract';
  import { t } from '../locale';
  import { shortCount } from '../ui/format';
  import Fold from './Fold.svelte';
  import type { Folds } from './folds.svelte';
  import Markdown from './Markdown.svelte';
  import Notice from './Notice.svelte';

  const { row, folds }: { row: CompactionRow; folds: Folds } = $props();
  const sizes = $derived(
    t.compaction.sizes(shortCount(row.tokensBefore), shortCount(row.tokensAfter)),
  );
</script>

{#if row.summary === undefined}
  <p class="dim">{t.compaction.cleared} · {sizes}</p>
{:else}
  <div>
    <Fold
      id={row.id}
      {folds}
      heading="{row.problem ? t.compaction.trimmed : t.compaction.summarised} · {sizes}"
    >
      {#if row.problem}<Notice level="warning" text={t.compaction.failed(row.problem)} />{/if}
      <Markdown text={row.summary} />
    </Fold>
  </div>
{/if}

<style>
  p,
  div {
    padding-top: 6px;
    border-top: 1px dashed var(--line);
  }
  p {
    font-size: 12px;
  }
</style>
