<script lang="ts">
  import { untrack } from 'svelte';
  import type { Deletion, SessionSummary } from '../backend/contract';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';

  const { session, onclose }: { session: SessionSummary; onclose: () => void } = $props();
  const { backend } = useServices();
  const words = t.history.deletion;
  const { id: sessionId, archived } = untrack(() => session);
  let deletion = $state.raw<Deletion>();
  let problem = $state('');
  let isWorking = $state(false);

  function report(error: unknown) {
    [problem, isWorking] = [messageOf(error), false];
  }

  function closeAfter(work: Promise<void>) {
    isWorking = true;
    work.then(onclose, report);
  }

  backend.call('history/deletion', { sessionId }).then((told) => (deletion = told), report);
</script>

<Dialog title={words.title} {onclose}>
  {#if deletion}
    {const { title, bytes, worktree } = $derived(deletion)}
    <p>{words.question(title || t.conversation.untitled, words.size(bytes))}</p>
    <p class="dim">{words.files}</p>
    {#if worktree?.holdsWork}
      <p class="warning">{words.worktreeWithWork(worktree.name)}</p>
    {:else if worktree}
      <p class="dim">{words.worktree(worktree.name)}</p>
    {/if}
  {:else if !problem}
    <p class="dim">{t.common.loading}</p>
  {/if}
  {#if problem || deletion?.obstacle}
    <p class="problem" role="alert">{problem || deletion?.obstacle}</p>
  {/if}
  <div class="row">
    {#if !archived}
      <button
        class="button"
        disabled={isWorking}
        onclick={() => closeAfter(backend.call('history/archive', { sessionId, archived: true }))}
      >
        {words.archive}
      </button>
    {/if}
    <span class="grow"></span>
    <button class="button" onclick={onclose}>{t.common.cancel}</button>
    <button
      class="button problem"
      disabled={isWorking || deletion?.obstacle !== null}
      onclick={() => closeAfter(backend.call('history/delete', { sessionId }))}
    >
      {words.confirm}
    </button>
  </div>
</Dialog>

<style>
  p {
    margin-bottom: 8px;
    overflow-wrap: anywhere;
  }
  .warning {
    color: var(--needs-you);
  }
</style>
