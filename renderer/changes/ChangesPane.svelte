<script lang="ts">
  import ChevronsDownUp from '@lucide/svelte/icons/chevrons-down-up';
  import List from '@lucide/svelte/icons/list';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { tick } from 'svelte';
  import { VList, type VListHandle } from 'virtua/svelte';
  import type { ChangedFile } from '../backend/contract';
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
  import FileList from './FileList.svelte';
  import RevertDialog from './RevertDialog.svelte';

  const { changes }: { changes: Changes } = $props();
  const { backend } = useServices();
  const travel = useTimeTravel();
  const current = $derived(changes.state);
  const layouts = { unified: t.changes.unified, split: t.changes.split };
  const total = (side: 'added' | 'removed') =>
    changes.files.reduce((sum, file) => sum + file[side], 0);
  const LISTED_FROM_FILES = 10;
  let wantsList = $state<boolean>();
  const showsList = $derived(
    changes.files.length > 1 && (wantsList ?? changes.files.length >= LISTED_FROM_FILES),
  );
  let diff = $state<VListHandle>();
  let topIndex = $state(0);
  /** The file that was chosen in the list. It stays at the top while those around it load. */
  let pinned = $state.raw<{ path: string }>();
  const unpin = () => (pinned = undefined);

  function goTo(file: ChangedFile) {
    if (changes.isFolded(file)) changes.toggle(file);
    pinned = { path: file.path };
  }

  $effect(() => {
    const path = pinned?.path;
    const index = path === undefined ? -1 : changes.items.findIndex(({ key }) => key === path);
    if (index >= 0) void tick().then(() => diff?.scrollToIndex(index));
  });
</script>

<header class="pane-bar row">
  {#if changes.files.length > 1}
    <button
      class="icon-button"
      aria-label={t.changes.list}
      title={t.changes.list}
      aria-expanded={showsList}
      onclick={() => (wantsList = !showsList)}
    >
      <List size={14} />
    </button>
  {/if}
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
    <div class="room">
      <div class="body">
        {#if showsList}<FileList
            {changes}
            current={(pinned ?? changes.items[topIndex])?.path}
            onchoose={goTo}
          />{/if}
        <div
          class="diff"
          role="presentation"
          onwheel={unpin}
          onpointerdown={unpin}
          onkeydown={unpin}
        >
          <VList
            bind:this={diff}
            data={changes.items}
            getKey={({ key }) => key}
            style="flex: 1; margin-top: -1px"
            onscroll={(offset) => (topIndex = diff?.findItemIndex(offset + 1) ?? 0)}
          >
            {#snippet children(item)}<ChangeItemView {item} {changes} />{/snippet}
          </VList>
        </div>
      </div>
    </div>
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
  .room,
  .body,
  .diff {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .room {
    container-type: inline-size;
  }
  .diff {
    flex-direction: column;
  }
  @container (width < 560px) {
    .body {
      flex-direction: column;
    }
  }
  [aria-expanded] {
    margin-inline: -6px -4px;
  }
  [aria-expanded='true'] {
    color: var(--text);
  }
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
