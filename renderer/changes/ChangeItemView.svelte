<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark';
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import FileCode from '@lucide/svelte/icons/file-code';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { t } from '../locale';
  import ThreadCard from '../review/ThreadCard.svelte';
  import Counts from '../ui/Counts.svelte';
  import { useFileLinks } from '../ui/file-links';
  import { useServices } from '../ui/services';
  import type { Changes } from './changes.svelte';
  import type { ChangeItem } from './diff-rows';
  import DiffRowView from './DiffRowView.svelte';
  import HunkBar from './HunkBar.svelte';
  import ImagePair from './ImagePair.svelte';

  const { item, changes }: { item: ChangeItem; changes: Changes } = $props();
  const { backend, toasts } = useServices();
  const links = useFileLinks();
  const file = $derived(changes.byPath.get(item.path));
  const row = $derived(item.row);
  const revertsHunks = $derived(
    backend.may('changes/revert') && !!file?.base && file.status !== 'deleted',
  );

  $effect(() => {
    if (file && row) void changes.load(file);
  });

  function reveal(from: number, to: number) {
    changes.reveal(item.path, { from, to }).catch(toasts.report);
  }

  function revert(hunk?: number) {
    if (!file) return;
    const deletes = file.status !== 'modified' && file.status !== 'deleted';
    if (hunk === undefined && deletes) changes.aboutToDelete = file;
    else changes.revert(file, hunk).catch(toasts.report);
  }

  function edit(line = changes.firstLineOf(item.path)) {
    links?.open({ path: item.path, line });
  }
</script>

{#if item.thread}
  <div class="thread">
    <ThreadCard thread={item.thread} isAdrift={item.isAdrift ?? false} {changes} />
  </div>
{:else if item.isImage}
  {#if file}<ImagePair {file} {changes} />{/if}
{:else if row?.kind === 'gap' || (row?.kind === 'hunk' && (row.gap || revertsHunks))}
  <HunkBar gap={row.gap} onreveal={changes.canReveal ? reveal : undefined}>
    {#if row.kind === 'hunk' && revertsHunks}
      {#if links}
        <button onclick={() => edit(row.firstChange)}>{t.editor.openHunk}</button>
        <span aria-hidden="true">·</span>
      {/if}
      <button onclick={() => revert(row.index)}>{t.changes.revertHunk}</button>
    {/if}
  </HunkBar>
{:else if row}
  <DiffRowView
    {row}
    oncomment={backend.may('comments/begin')
      ? (line) => changes.comments.begin(item.path, line).catch(toasts.report)
      : undefined}
  />
{:else if file}
  {const open = $derived(!changes.isFolded(file))}
  {const revertLabel = $derived(t.changes.revertFile(file.path))}
  {const threads = $derived(changes.comments.byPath.get(file.path)?.length)}
  <div class="heading row">
    <button
      class="row grow"
      aria-expanded={open}
      title={file.path}
      onclick={() => changes.toggle(file)}
    >
      {#if open}<ChevronDown size={14} />{:else}<ChevronRight size={14} />{/if}
      <span class="path mono clip"><bdi>{file.path}</bdi></span>
      <Counts added={file.added} removed={file.removed} />
      {#if file.status !== 'modified'}<span class="pill">
          {t.changes.statuses[file.status]}
        </span>{/if}
      {#if file.doubtful}
        <span
          class="doubtful row"
          role="img"
          aria-label={t.restore.doubtful}
          title={t.restore.doubtful}
        >
          <CircleQuestionMark size={14} />
        </span>
      {/if}
      {#if file.renamedFrom}<span class="dim clip">
          {t.changes.renamedFrom(file.renamedFrom)}
        </span>{/if}
      {#if threads && !open}
        <span class="pill" title={t.comments.count(threads)}>
          <MessageSquare size={12} />{threads}
        </span>
      {/if}
    </button>
    {#if file.status !== 'deleted' && file.opaque !== 'folder' && links}
      {const label = $derived(t.editor.open(file.path))}
      <button class="icon-button" aria-label={label} title={label} onclick={() => edit()}>
        <FileCode size={14} />
      </button>
    {/if}
    {#if backend.may('changes/revert')}<button
        class="icon-button"
        aria-label={revertLabel}
        title={revertLabel}
        onclick={() => revert()}
      >
        <Undo2 size={14} />
      </button>{/if}
    <label class="row dim">
      <input
        type="checkbox"
        bind:checked={() => changes.isViewed(file), (viewed) => changes.setViewed(file, viewed)}
      />
      {t.changes.viewed}
    </label>
  </div>
{/if}

<style>
  .heading {
    gap: 4px;
    height: 34px;
    padding: 0 10px;
    border-block: 1px solid var(--line);
    background: var(--raised);
  }
  .heading > .grow {
    height: 100%;
  }
  /* Where the path does not fit, its start gives way and the file's name stays. */
  .path {
    direction: rtl;
  }
  .pill,
  label {
    flex: none;
  }
  .doubtful {
    flex: none;
    color: var(--needs-you);
  }
  label {
    gap: 2px;
    font-size: 12px;
  }
  .thread {
    padding: 8px 12px 8px 42px;
  }
</style>
