<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { t } from '../locale';
  import type { Files } from './files.svelte';
  import { folderOf, nameOf } from './tabs.svelte';

  const { files, onopen }: { files: Files; onopen: (path: string) => void } = $props();
  const { paths, current } = $derived(files.tabs);

  /** Files of one name are told apart by their folders. */
  function hintOf(path: string): string {
    const hasNamesake = paths.some((each) => each !== path && nameOf(each) === nameOf(path));
    return hasNamesake ? nameOf(folderOf(path).slice(0, -1)) : '';
  }

  function keepInView(tab: HTMLElement) {
    tab.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
</script>

<div
  role="group"
  class="tabs grow"
  aria-label={t.files.tabs}
  onwheel={({ currentTarget, deltaY }) => (currentTarget.scrollLeft += deltaY)}
>
  {#each paths as path (path)}
    {const isUnsaved = $derived(files.at(path).isUnsaved)}
    <div class={['tab row', { shown: path === current }]} {@attach path === current && keepInView}>
      <button
        class="name row"
        title={path}
        aria-current={path === current}
        onclick={() => onopen(path)}
        onauxclick={({ button }) => button === 1 && files.close(path)}
      >
        <span class="clip">{nameOf(path)}</span>
        {#if hintOf(path)}<small class="dim clip">{hintOf(path)}</small>{/if}
        {#if isUnsaved}<span class="dot" role="img" aria-label={t.files.unsaved}></span>{/if}
      </button>
      <button
        class="icon-button"
        aria-label={t.files.close(path)}
        onclick={() => files.close(path)}
      >
        <X size={12} />
      </button>
    </div>
  {/each}
</div>

<style>
  .tabs {
    display: flex;
    align-self: stretch;
    overflow-x: auto;
    scrollbar-width: none;
  }
  .tab {
    flex: none;
    gap: 0;
    padding-right: 2px;
    color: var(--dim);
  }
  .shown {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--text);
  }
  .name {
    align-self: stretch;
    gap: 5px;
    max-width: 220px;
    padding: 0 2px 0 10px;
  }
  .dot {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--needs-you);
  }
  .icon-button {
    width: 20px;
    height: 20px;
  }
</style>
