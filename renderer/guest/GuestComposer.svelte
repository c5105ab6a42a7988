<!-- Plain words only: a driver's go to the agent, and a reviewer's to the owner. -->
<script lang="ts">
  import type { SessionState } from '../backend/contract';
  import Queue from '../composer/Queue.svelte';
  import { t } from '../locale';
  import { isBusy } from '../projects/overview.svelte';
  import { messageOf } from '../ui/format';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';

  const { current, onsend }: { current: SessionState; onsend: () => void } = $props();
  const { backend, draftOf, toasts } = useServices();
  /** Under what one message on the socket may hold, whatever the characters. */
  const LONGEST_TEXT = 150_000;
  const drives = backend.may('session/send');
  const draft = $derived(draftOf(current.id));
  let problem = $state('');

  $effect(() => {
    if (draft.reclaim(current)) toasts.note(t.composer.reclaimed);
  });

  async function submit() {
    if (draft.isEmpty) return;
    const [sessionId, command] = [current.id, drives ? 'session/send' : 'proposal/add'] as const;
    problem = '';
    onsend();
    await draft
      .send((text) => backend.call(command, { sessionId, text }))
      .catch((error: unknown) => (problem = messageOf(error)));
  }

  function stop() {
    const own = draft;
    backend
      .call('session/stop', { sessionId: current.id })
      .then((messages) => own.restore(messages), toasts.report);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    void submit();
  }
</script>

<Queue {current} onedit={(message) => draft.restore([message])} />
{#if problem}<p class="problem" role="alert">{problem}</p>{/if}
<div class="composer row">
  <textarea
    class="grow"
    rows="2"
    maxlength={LONGEST_TEXT}
    aria-label={t.guest.message}
    placeholder={drives ? t.guest.sendPlaceholder : t.guest.proposePlaceholder}
    bind:value={draft.text}
    {onkeydown}></textarea>
  {#if drives && isBusy(current)}<button class="button" onclick={stop}>
      {t.composer.stop}
    </button>{/if}
  <button class="button primary" disabled={draft.isEmpty} onclick={submit}>
    {drives ? t.guest.send : t.guest.propose}
  </button>
</div>

<style>
  .composer {
    align-items: end;
    padding: 8px 8px 8px 13px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
  }
  .composer:focus-within {
    border-color: var(--strong-line);
  }
  textarea {
    min-height: 2lh;
    max-height: 30vh;
    padding: 0;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
    field-sizing: content;
  }
</style>
