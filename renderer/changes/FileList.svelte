<!-- The changed files, to find one's way in a large diff. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import { VList, type VListHandle } from 'virtua/svelte';
  import { untrack } from 'svelte';
  import type { ChangedFile } from '../backend/contract';
  import { t } from '../locale';
  import Counts from '../ui/Counts.svelte';
  import { isComposing, movedIndex } from '../ui/keyboard';
  import type { Changes } from './changes.svelte';

  interface Props {
    changes: Changes;
    /** The path of the file at the top of the diff. */
    current: string | undefined;
    onchoose: (file: ChangedFile) => void;
  }

  const { changes, current, onchoose }: Props = $props();
  let filter = $state('');
  let list = $state<VListHandle>();
  const files = $derived.by(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return changes.files.filter(({ path }) =>
      words.every((word) => path.toLowerCase().includes(word)),
    );
  });

  const indexOf = (wanted: string | undefined) => files.findIndex(({ path }) => path === wanted);

  $effect(() => {
    const path = current;
    untrack(() => indexOf(path) >= 0 && list?.scrollToIndex(indexOf(path), { align: 'nearest' }));
  });

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const index = indexOf(current);
    const next =
      event.key === 'Enter' ? Math.max(0, index) : movedIndex(event, index, files.length);
    const file = next === undefined ? undefined : files.at(next);
    if (file) onchoose(file);
    else if (event.key === 'Escape' && filter) filter = '';
    else return;
    event.preventDefault();
  }
</script>

<div class="files" role="group" aria-label={t.changes.list}>
  <input
    class="field"
    aria-label={t.changes.filter}
    placeholder={t.changes.filter}
    bind:value={filter}
    {onkeydown}
  />
  {#if files.length === 0}<p class="dim">{t.common.noMatch}</p>{/if}
  <VList bind:this={list} data={files} getKey={({ path }) => path} itemSize={26} style="flex: 1">
    {#snippet children(file)}
      {const cut = $derived(file.path.lastIndexOf('/', file.path.length - 2) + 1)}
      {const threads = $derived(changes.comments.byPath.get(file.path)?.length)}
      <button
        class="row"
        aria-current={file.path === current}
        title={file.path}
        onclick={() => onchoose(file)}
      >
        <span class={['name clip', file.status]}>{file.path.slice(cut)}</span>
        <span class="clip grow dim">{file.path.slice(0, Math.max(0, cut - 1))}</span>
        {#if threads}<MessageSquare
            size={12}
            role="img"
            aria-label={t.comments.count(threads)}
          />{/if}
        {#if changes.isViewed(file)}
          <Check size={13} role="img" aria-label={t.changes.viewed} />
        {:else}
          <Counts added={file.added} removed={file.removed} />
        {/if}
      </button>
    {/snippet}
  </VList>
</div>

<style>
  .files {
    display: flex;
    flex: 0 0 clamp(190px, 25%, 320px);
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    border-right: 1px solid var(--line);
    font-size: 12px;
  }
  @container (width < 560px) {
    .files {
      flex-basis: 35%;
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }
  }
  input {
    margin: 5px 6px;
    padding-block: 2px;
  }
  p {
    padding: 4px 12px;
  }
  button {
    gap: 6px;
    width: 100%;
    height: 26px;
    padding: 0 8px 0 12px;
    border-radius: 0;
  }
  button:is(:hover, [aria-current='true']) {
    background: var(--hover);
  }
  .deleted {
    text-decoration: line-through;
  }
  .added,
  .untracked {
    color: var(--accent);
  }
</style>
