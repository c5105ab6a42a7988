<!-- The tree or the search, beside the editor. -->
<script lang="ts">
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FileSearch from '@lucide/svelte/icons/file-search';
  import FolderTree from '@lucide/svelte/icons/folder-tree';
  import Search from '@lucide/svelte/icons/search';
  import X from '@lucide/svelte/icons/x';
  import { tick, type Snippet } from 'svelte';
  import { t } from '../locale';
  import type { Place } from '../ui/file-links';
  import Menu from '../ui/Menu.svelte';
  import { useServices } from '../ui/services';
  import type { Files } from './files.svelte';
  import SearchView from './SearchView.svelte';
  import { nameOf } from './tabs.svelte';
  import TreeView from './TreeView.svelte';

  interface Props {
    files: Files;
    onopen: (place: Place) => void;
    /** Stands first in the bar. */
    children?: Snippet;
  }

  const { files, onopen, children }: Props = $props();
  const { backend, toasts } = useServices();
  const words = t.files;
  const mayChange = backend.may('files/create');
  let searches = $state(false);
  let view = $state<{ focus(selected?: string): void }>();

  const ask = (about: 'file' | 'folder') => () =>
    (files.question = { about, path: files.tree.selectedFolder });
  const items = [
    { label: words.foldAll, run: () => files.tree.foldAll() },
    ...(mayChange
      ? [
          { label: words.naming.folder, run: ask('folder') },
          { label: words.deleted.title, run: () => (files.question = { about: 'deleted' }) },
        ]
      : []),
  ];

  export async function show(part?: 'tree' | 'search', selected?: string) {
    if (part) searches = part === 'search';
    await tick();
    view?.focus(selected);
  }
</script>

{#snippet button(label: string, Icon: typeof X, onclick: () => unknown, isPressed?: boolean)}
  <button class="icon-button" aria-label={label} title={label} aria-pressed={isPressed} {onclick}>
    <Icon size={14} />
  </button>
{/snippet}

<header class="pane-bar row">
  {@render children?.()}
  {@render button(words.tree, FolderTree, () => show('tree'), !searches)}
  {@render button(words.search.title, Search, () => show('search'), searches)}
  <span class="grow"></span>
  {@render button(words.find.title, FileSearch, () => (files.question = { about: 'find' }))}
  {#if mayChange}{@render button(words.naming.file, FilePlus, ask('file'))}{/if}
  <Menu label={words.folderActions} {items} />
</header>
<div class="body">
  {#if searches}
    <SearchView bind:this={view} {files} {onopen} />
  {:else}
    <TreeView bind:this={view} {files} onopen={(path) => onopen({ path })} />
  {/if}
</div>
{#if files.deleted}
  {const deleted = $derived(files.deleted)}
  <footer class="row" role="status">
    <span class="deleted clip dim" title={deleted.path}>
      {words.deleted.just(nameOf(deleted.path))}
    </span>
    <button class="button" onclick={() => files.restore(deleted).catch(toasts.report)}>
      {words.deleted.restore}
    </button>
    {@render button(t.common.dismiss, X, () => (files.deleted = undefined))}
  </footer>
{/if}

<style>
  header {
    gap: 1px;
    padding-inline: 6px;
  }
  [aria-pressed='true'] {
    background: var(--hover);
  }
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .body :global {
    .file-list {
      flex: 1;
      min-height: 0;
      overflow-y: auto;
      overflow-anchor: none;
      outline: none;
    }
    .entry {
      gap: 5px;
      height: 24px;
      padding: 0 8px;
      cursor: pointer;
      user-select: none;
    }
    .entry:hover,
    .entry[aria-selected='true'] {
      background: var(--hover);
    }
    .file-list:focus-visible:not([aria-activedescendant]),
    .file-list:focus-visible [aria-selected='true'] {
      outline: 1px solid var(--accent);
      outline-offset: -1px;
    }
  }
  .deleted {
    flex: 1 1 140px;
  }
  footer {
    flex-wrap: wrap;
    gap: 0 4px;
    padding: 4px 4px 4px 10px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  footer .button {
    padding: 1px 8px;
  }
</style>
