<!-- What is in a pane. Its code is fetched when the pane is first shown. -->
<script lang="ts">
  import { t } from '../locale';
  import { messageOf } from '../ui/format';
  import Placeholder from '../ui/Placeholder.svelte';
  import type { PaneContext, PaneRow } from './panes';
  import RowView from './RowView.svelte';

  const { pane, context }: { pane: PaneRow; context: PaneContext } = $props();
  const given = $derived(pane.props(context));
</script>

{#await pane.load()}
  <Placeholder kind="loading" title={t.common.loading} />
{:then { default: component }}
  {#if given}<RowView {component} props={given} />{/if}
{:catch error}
  <Placeholder kind="error" title={messageOf(error)} />
{/await}
