<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import FileIcon from '@lucide/svelte/icons/file';
  import FileSymlink from '@lucide/svelte/icons/file-symlink';
  import { untrack } from 'svelte';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import { t } from '../locale';
  import Menu, { type MenuItem } from '../ui/Menu.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import type { Files } from './files.svelte';
  import { ROW_HEIGHT, steppedIndex } from './list-keys';
  import { folderOf } from './tabs.svelte';
  import type { TreeRow } from './tree.svelte';

  const { files, onopen }: { files: Files; onopen: (path: string) => void } = $props();
  const { backend, shell, toasts } = useServices();
  const id = $props.id();
  const words = t.files;
  const LETTERS = {
    modified: 'M',
    added: 'A',
    deleted: 'D',
    renamed: 'R',
    untracked: 'U',
    conflict: '!',
  };
  const TYPING_PAUSE_MS = 700;
  const { tree } = $derived(files);
  const { rows } = $derived(tree);
  const index = $derived(rows.findIndex(({ path }) => path === tree.selected));
  const mayChange = backend.may('files/rename');
  let list = $state<VirtualizerHandle>();
  let root = $state<HTMLElement>();
  let hasMenu = $state(false);
  /** Asked for while there was no row to take it. */
  let wantsFocus = $state(false);
  let typed = { text: '', at: 0 };
  let scrolledTo = '';

  export function focus() {
    root?.focus();
    wantsFocus = !root;
  }

  function activate({ path, kind }: TreeRow) {
    tree.selected = path;
    if (kind === 'folder') tree.toggle(path);
    else if (kind === 'file') onopen(path);
  }

  async function remove({ path }: TreeRow) {
    const next =
      rows.slice(index).find((row) => !`${row.path}/`.startsWith(`${path}/`)) ?? rows[index - 1];
    await files.delete(path);
    tree.selected = next?.path ?? '';
    focus();
  }

  function itemsOf(row: TreeRow): MenuItem[] {
    const { path } = row;
    const ask = (about: 'file' | 'folder') => () =>
      (files.question = { about, path: tree.selectedFolder });
    const copy = { label: words.copyPath, run: () => shell.copy(path) };
    const outside = {
      label: words.openOutside,
      run: () => backend.call('editor/open', { sessionId: files.site.id, path }),
    };
    if (!mayChange) return [copy];
    return [
      { label: words.naming.file, run: ask('file') },
      { label: words.naming.folder, run: ask('folder') },
      { label: words.naming.rename, run: () => (files.question = { about: 'rename', path }) },
      copy,
      ...(backend.may('editor/open') ? [outside] : []),
      { label: words.delete, run: () => remove(row), isDanger: true },
    ];
  }

  /** Letters that follow each other closely spell the start of a name. */
  function spelt({ key, timeStamp }: KeyboardEvent): number {
    const text = (timeStamp - typed.at < TYPING_PAUSE_MS ? typed.text : '') + key.toLowerCase();
    typed = { text, at: timeStamp };
    const fits = ({ name }: TreeRow) => name.toLowerCase().startsWith(text);
    const from = index + Number(text.length === 1);
    const later = rows.findIndex((row, at) => at >= from && fits(row));
    return later < 0 ? rows.findIndex(fits) : later;
  }

  function onkeydown(event: KeyboardEvent) {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const row = rows[index];
    const select = (at: number) => (tree.selected = rows[at]?.path ?? tree.selected);
    const deletes = key === 'Delete' || (metaKey && key === 'Backspace');
    if (event.target !== root || ((ctrlKey || metaKey || altKey) && !deletes)) return;
    const stepped = steppedIndex(event, index, rows.length, list);
    const isOpen = row?.kind === 'folder' && tree.isUnfolded(row.path);
    if (stepped !== undefined) select(stepped);
    else if (/^\S$/u.test(key)) select(spelt(event));
    else if (!row) return;
    else if (key === 'Enter' || key === ' ') activate(row);
    else if (key === 'ArrowRight') {
      if (isOpen) select(index + 1);
      else if (row.kind === 'folder') tree.toggle(row.path);
    } else if (key === 'ArrowLeft') {
      if (isOpen) tree.toggle(row.path);
      else if (row.depth > 0) tree.selected = folderOf(row.path).replace(/\/+$/, '');
    } else if (row.kind === 'note') return;
    else if (key === 'ContextMenu' || (shiftKey && key === 'F10')) hasMenu = true;
    else if (mayChange && key === 'F2') files.question = { about: 'rename', path: row.path };
    else if (mayChange && deletes) void (event.repeat || remove(row).catch(toasts.report));
    else return;
    event.preventDefault();
  }

  function oncontextmenu(event: MouseEvent, { path }: TreeRow) {
    event.preventDefault();
    [tree.selected, hasMenu] = [path, true];
  }

  $effect(() => void (root && wantsFocus && focus()));

  // Rows that come and go above the selected one must not pull the list back to it.
  $effect(() => {
    if (index < 0 || !list || scrolledTo === tree.selected) return;
    scrolledTo = tree.selected;
    untrack(() => list?.scrollToIndex(index, { align: 'nearest' }));
  });
</script>

{#if rows.length === 0}
  <Placeholder
    kind={tree.isLoaded ? 'empty' : 'loading'}
    title={tree.isLoaded ? words.empty : t.common.loading}
  />
{:else}
  <div
    bind:this={root}
    class="file-list"
    role="tree"
    tabindex="0"
    aria-label={t.panes.files}
    aria-activedescendant={index < 0 ? undefined : `${id}-${index}`}
    {onkeydown}
  >
    <Virtualizer
      bind:this={list}
      data={rows}
      getKey={({ path }) => path}
      itemSize={ROW_HEIGHT}
      keepMounted={index < 0 ? [] : [index]}
    >
      {#snippet children(row, at)}
        {const mark = $derived(tree.markOf(row))}
        {const isOpen = $derived(row.kind === 'folder' ? tree.isUnfolded(row.path) : undefined)}
        {const Icon = $derived(
          isOpen
            ? ChevronDown
            : isOpen === false
              ? ChevronRight
              : row.isLink
                ? FileSymlink
                : FileIcon,
        )}
        <!-- The keys are the tree's. -->
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          id="{id}-{at}"
          class={['entry row', mark, { dim: row.kind === 'note' }]}
          role="treeitem"
          aria-label={row.name}
          aria-level={row.depth + 1}
          aria-expanded={isOpen}
          aria-selected={at === index}
          title={mark
            ? `${row.path} · ${words.marks[mark]}`
            : row.kind === 'note'
              ? row.name
              : row.path}
          style:padding-left="{8 + Math.min(row.depth, 12) * 12}px"
          onmousedown={(event) => (event.preventDefault(), focus())}
          onclick={({ target }) => (target as Element).closest('button') ?? activate(row)}
          oncontextmenu={(event) => oncontextmenu(event, row)}
        >
          {#if row.kind !== 'note'}<Icon size={13} color="var(--dim)" />{/if}
          <span class="clip grow">{row.name}</span>
          {#if at === index && row.kind !== 'note'}
            <Menu
              label={words.actionsFor(row.name)}
              items={itemsOf(row)}
              bind:open={() => hasMenu, (is) => (hasMenu = is) || queueMicrotask(focus)}
            />
          {/if}
          {#if mark && mark !== 'ignored'}
            <span data-mark={row.kind === 'folder' ? '•' : LETTERS[mark]}></span>
          {/if}
        </div>
      {/snippet}
    </Virtualizer>
  </div>
{/if}

<style>
  [data-mark]::after {
    content: attr(data-mark);
  }
  [data-mark] {
    flex: none;
    width: 10px;
    font-size: 11px;
    font-weight: 600;
    text-align: center;
  }
  .modified,
  .renamed {
    color: var(--needs-you);
  }
  .added,
  .untracked {
    color: var(--accent);
  }
  .deleted,
  .conflict {
    color: var(--failed);
  }
  .ignored {
    color: var(--dim);
  }
  .entry :global(.icon-button) {
    width: 20px;
    height: 20px;
  }
</style>
