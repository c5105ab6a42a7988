<!-- Plain words only: a driver's go to the agent, and a reviewer's to the owner. -->
<script lang="ts" module>
  import { SvelteMap } from 'svelte/reactivity';

  /** The text typed for each session, which outlasts a look at the changes or the board. */
  const drafts = new SvelteMap<string, string>();
</script>

<script lang="ts">
  import type { Draft, SessionState } from '../backend/contract';
  import Queue from '../composer/Queue.svelte';
  import { t } from '../locale';
  import { isBusy } from '../projects/overview.svelte';
  import { messageOf } from '../ui/format';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';

  const { current, onsend }: { current: SessionState; onsend: () => void } = $props();
  const { backend, toasts } = useServices();
  /** Under what one message on the socket may hold, whatever the characters. */
  const LONGEST_TEXT = 150_000;
  const drives = backend.may('session/send');
  const typed = $derived(drafts.get(current.id) ?? '');
  let problem = $state('');

  function restore(sessionId: string, messages: Pick<Draft, 'text'>[]) {
    const texts = [...messages.map(({ text }) => text), drafts.get(sessionId)];
    drafts.set(sessionId, texts.filter(Boolean).join('\n\n'));
  }

  async function submit() {
    const [sessionId, text] = [current.id, typed];
    if (!text.trim()) return;
    problem = '';
    drafts.delete(sessionId);
    onsend();
    try {
      await backend.call(drives ? 'session/send' : 'proposal/add', { sessionId, text });
    } catch (error) {
      restore(sessionId, [{ text }]);
      problem = messageOf(error);
    }
  }

  function stop() {
    const sessionId = current.id;
    backend
      .call('session/stop', { sessionId })
      .then((messages) => restore(sessionId, messages), toasts.report);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    void submit();
  }
</script>

<Queue {current} onedit={(message) => restore(current.id, [message])} />
{#if problem}<p class="problem" role="alert">{problem}</p>{/if}
<div class="composer row">
  <textarea
    class="grow"
    rows="2"
    maxlength={LONGEST_TEXT}
    aria-label={t.guest.message}
    placeholder={drives ? t.guest.sendPlaceholder : t.guest.proposePlaceholder}
    bind:value={() => typed, (text) => drafts.set(current.id, text)}
    {onkeydown}></textarea>
  {#if drives && isBusy(current)}<button class="button" onclick={stop}>
      {t.composer.stop}
    </button>{/if}
  <button class="button primary" disabled={!typed.trim()} onclick={submit}>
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
  /* A phone zooms in on a field with smaller letters. */
  @media (pointer: coarse) {
    textarea {
      font-size: 16px;
    }
  }
</style>
