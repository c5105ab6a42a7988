<script lang="ts">
  import FileCode from '@lucide/svelte/icons/file-code';
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import type { ThreadView } from '../backend/contract';
  import type { Changes } from '../changes/changes.svelte';
  import { t } from '../locale';
  import { nameOf } from '../sharing/people';
  import { useFileLinks } from '../ui/file-links';
  import { revealHidden } from '../ui/format';
  import { useServices } from '../ui/services';
  import CommentField from './CommentField.svelte';

  interface Props {
    thread: ThreadView;
    /** Whether its line is not above it. */
    isAdrift: boolean;
    changes: Changes;
  }

  const { thread, isAdrift, changes }: Props = $props();
  const { backend, toasts } = useServices();
  const links = useFileLinks();
  const LONGEST_QUOTE = 300;
  const comments = $derived(changes.comments);
  const place = $derived(t.comments.place(thread.line, thread.removed));
  const isResolved = $derived(thread.resolvedBy !== null);
</script>

<article class={{ resolved: isResolved }} aria-label={t.comments.thread(thread.path, place)}>
  {#if isAdrift || thread.outdated}
    <p class="row dim small">
      {#if !changes.byPath.has(thread.path)}<span class="mono clip">{thread.path}</span>{/if}
      {#if thread.outdated}<span class="pill">{t.comments.outdated}</span>{/if}
      <code class="clip grow">{revealHidden(thread.quote.slice(0, LONGEST_QUOTE))}</code>
    </p>
  {/if}
  {#each thread.comments as { id, author, byAgent, text, sentTo, isQueued }, index (id)}
    <div>
      <p class="row dim small">
        <span class="clip">
          {byAgent ? t.comments.agent : nameOf(author, backend)}{index === 0 ? ` · ${place}` : ''}
        </span>
        {#if !byAgent && !sentTo && !isResolved}<span class="pill">{t.comments.unsent}</span>{/if}
        {#if isQueued}<span class="pill" title={t.comments.queued}>{t.comments.inQueue}</span>{/if}
        <span class="grow"></span>
        {#if !backend.guest || (author === backend.author && backend.may('comments/delete'))}<button
            class="icon-button"
            aria-label={t.comments.delete}
            title={t.comments.delete}
            onclick={() => comments.delete(thread.id, id).catch(toasts.report)}
          >
            <Trash2 size={13} />
          </button>{/if}
      </p>
      <p class="text">{text}</p>
    </div>
  {/each}
  {#if comments.typedIn(thread.id) !== undefined}
    <CommentField {thread} {comments} />
  {:else if backend.may('comments/add')}
    <footer class="row">
      <button class="button" onclick={() => comments.write(thread.id)}>{t.comments.reply}</button>
      <button
        class="button"
        onclick={() => comments.resolve(thread.id, !isResolved).catch(toasts.report)}
      >
        {isResolved ? t.comments.reopen : t.comments.resolve}
      </button>
      <span class="dim small grow clip">
        {thread.resolvedBy === null
          ? ''
          : t.comments.resolvedBy(nameOf(thread.resolvedBy, backend))}
      </span>
      {#if !thread.removed && links}
        {const label = $derived(t.editor.openAt(thread.line))}
        <button
          class="icon-button"
          aria-label={label}
          title={label}
          onclick={() => links.open({ path: thread.path, line: thread.line })}
        >
          <FileCode size={13} />
        </button>
      {/if}
    </footer>
  {/if}
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 8px 8px 10px 12px;
    border: 1px solid var(--strong-line);
    border-radius: 8px;
    background: var(--raised);
  }
  .resolved .text {
    color: var(--dim);
  }
  .small,
  footer {
    font-size: 12px;
  }
  .pill {
    flex: none;
    padding-block: 0;
    font-size: 11px;
  }
  .icon-button {
    height: 22px;
  }
  footer .button {
    padding: 2px 10px;
  }
  .text {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
