<!-- The panes beside the conversation. Each divides its room with those after it. -->
<script lang="ts">
  import { t } from '../locale';
  import Splitter from '../ui/Splitter.svelte';
  import type { Layout } from './layout.svelte';
  import PaneBody from './PaneBody.svelte';
  import { PANES, type PaneContext, type PaneRow } from './panes';

  interface Props {
    layout: Layout;
    shown: PaneRow[];
    context: Omit<PaneContext, 'view'>;
  }

  const { layout, shown, context }: Props = $props();
</script>

<!-- Hidden panes keep their level, so that hiding one does not build those after it anew. -->
{#snippet from(index: number)}
  {const pane = $derived(PANES[index])}
  {const hasMore = $derived(PANES.slice(index + 1).some((each) => shown.includes(each)))}
  <div class={{ stacked: layout.stacked }}>
    {#if pane && shown.includes(pane)}
      {const state = $derived(layout.panes[pane.id])}

      <section
        aria-label={pane.title}
        style:flex={hasMore ? `0 0 ${state.share.value * 100}%` : 1}
        style:background={pane.background}
      >
        <PaneBody {pane} context={{ ...context, view: state }} />
      </section>
      {#if hasMore}
        <Splitter
          label={t.panes.resize(pane.title)}
          stacked={layout.stacked}
          onmove={(_offset, share) => layout.resize(state.share, share)}
        />
      {/if}
    {/if}
    {#if hasMore}{@render from(index + 1)}{/if}
  </div>
{/snippet}

{@render from(0)}

<style>
  div,
  section {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .stacked,
  section {
    flex-direction: column;
  }
</style>
