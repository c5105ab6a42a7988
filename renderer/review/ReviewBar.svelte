<!-- Under the diff: what is done with a review as a whole. -->
<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import SquareArrowOutUpRight from '@lucide/svelte/icons/square-arrow-out-up-right';
  import type { Changes } from '../changes/changes.svelte';
  import CommitButton from '../landing/CommitButton.svelte';
  import { t } from '../locale';
  import SignOffs from '../sharing/SignOffs.svelte';
  import { useServices } from '../ui/services';

  const { changes }: { changes: Changes } = $props();
  const services = useServices();
  const { backend, toasts } = services;
  const comments = $derived(changes.comments);
  let isSending = $state(false);

  async function send() {
    isSending = true;
    await comments.send(services).catch(toasts.report);
    isSending = false;
  }

  function mark() {
    comments.markReviewed().then(() => toasts.note(t.comments.marked), toasts.report);
  }
</script>

<footer class="row" data-actions>
  {#if backend.may('editor/open')}<button
      class="icon-button"
      aria-label={t.editor.openFolder}
      title={t.editor.openFolder}
      onclick={() =>
        backend.call('editor/open', { sessionId: changes.sessionId }).catch(toasts.report)}
    >
      <SquareArrowOutUpRight size={14} />
    </button>{/if}
  {#if changes.state?.state === 'ready' && changes.state.branch !== null && backend.may('commit/create')}
    <CommitButton sessionId={changes.sessionId} />
  {/if}
  {#if comments.state?.canMark && changes.files.length > 0 && backend.may('review/mark')}
    <button class="quiet row" title={t.comments.markHint} onclick={mark}>
      <CheckCheck size={14} />{t.comments.mark}
    </button>
  {/if}
  {#if comments.state && changes.files.length > 0}<SignOffs
      sessionId={changes.sessionId}
      review={comments.state}
    />{/if}
  {#if comments.resolved > 0}
    <button
      class="quiet"
      aria-pressed={comments.showsResolved}
      title={t.comments.showResolved}
      onclick={() => (comments.showsResolved = !comments.showsResolved)}
    >
      {t.comments.resolved(comments.resolved)}
    </button>
  {/if}
  <span class="grow"></span>
  {#if comments.unsent > 0 && backend.may('comments/send')}
    <button class="button primary" disabled={isSending} onclick={send}>
      {t.comments.sendAll(comments.unsent)}
    </button>
  {/if}
</footer>

<style>
  footer {
    flex: none;
    flex-wrap: wrap;
    gap: 4px 6px;
    padding: 5px 8px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  /* As for a viewer, who has nothing to do here. */
  footer:not(:has(:global(:is(button, .pill)))) {
    display: none;
  }
  .quiet {
    gap: 5px;
    padding: 4px 7px;
    color: var(--dim);
    white-space: nowrap;
  }
  .quiet:hover,
  [aria-pressed='true'] {
    background: var(--hover);
    color: var(--text);
  }
</style>
