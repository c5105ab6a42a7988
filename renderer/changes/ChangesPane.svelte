<script lang="ts">
  import ChevronsDownUp from '@lucide/svelte/icons/chevrons-down-up';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { VList } from 'virtua/svelte';
  import { t } from '../locale';
  import Select, { choicesFrom } from '../ui/Select.svelte';
  import { useTimeTravel } from '../undo/time-travel';
  import ReviewBar from '../review/ReviewBar.svelte';
  import Counts from '../ui/Counts.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import Segments from '../ui/Segments.svelte';
  import { useServices } from '../ui/services';
  import ChangeItemView from './ChangeItemView.svelte';
  import { diffLayout, type Changes } from './changes.svelte';
  import RevertDialog from './RevertDialog.svelte';

  const { changes }: { changes: Changes } = $props();
  const { backend } = useServices();
  const travel = useTimeTravel();
  const current = $derived(changes.state);
  const layouts = { unified: t.changes.unified, split: t.changes.split };
  const total = (side: 'added' | 'removed') =>
    changes.files.reduce((sum, file) => sum + file[side], 0);
</script>

<header class="pane-bar row">
  <Select
    class="pill"
    style="flex: none; max-width: 150px"
    aria-label={t.changes.scope}
    choices={choicesFrom(changes.scopes)}
    bind:value={changes.scope}
  />
  <span class="summary row grow">
    {#if changes.files.length > 0}
      <span class="dim">{t.changes.files(changes.files.length)}</span>
      <Counts added={total('added')} removed={total('removed')} />
    {/if}
  </span>
  {#if changes.files.length > 0}
    {#if changes.scope === 'turn' && backend.may('restore/apply')}
      <button
        class="icon-button"
        aria-label={t.changes.undoTurn}
        title={t.changes.undoTurn}
        onclick={() => travel.restore({ type: 'undo' })}
      >
        <Undo2 size={14} />
      </button>
    {/if}
    <Segments label={t.changes.layout} options={layouts} bind:value={diffLayout.value} />
    <button
      class="icon-button"
      aria-label={t.changes.foldAll}
      title={t.changes.foldAll}
      onclick={() => changes.toggleAll()}
    >
      <ChevronsDownUp size={14} />
    </button>
  {/if}
</header>

{#if !current}
  <Placeholder kind="loading" title={t.common.loading} />
{:else if current.state === 'failed'}
  <Placeholder kind="error" title={t.changes.failed} text={current.problem} />
{:else}
  {#if changes.items.length === 0}
    <Placeholder title={t.changes.none} text={t.changes.noneText[changes.scope]} />
  {:else}
    <VList data={changes.items} getKey={({ key }) => key} style="flex: 1; margin-top: -1px">
      {#snippet children(item)}<ChangeItemView {item} {changes} />{/snippet}
    </VList>
  {/if}
  {#if current.omitted > 0}<p class="dim">{t.changes.omitted(current.omitted)}</p>{/if}
  {#if current.outside.count > 0}
    <p class="dim">{t.changes.outside(current.outside.count, current.outside.paths)}</p>
  {/if}
  {#if !current.live}<p class="dim">{t.changes.notLive}</p>{/if}
  {#if changes.comments.state?.problem}<p class="problem">{changes.comments.state.problem}</p>{/if}
  <ReviewBar {changes} />
{/if}

{#if changes.aboutToDelete}<RevertDialog file={changes.aboutToDelete} {changes} />{/if}

<style>
  /* What does not fit wraps out of sight, rather than being cut. */
  .summary {
    flex-wrap: wrap;
    height: 1lh;
    overflow: hidden;
    white-space: nowrap;
  }
  /* A first item never wraps, so this stands before the count. */
  .summary::before {
    height: 1lh;
    margin-inline-end: -8px;
    content: '';
  }
  p {
    padding: 6px 12px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
</style>
