<script lang="ts">
  import type { ThreadView } from '../backend/contract';
  import { t } from '../locale';
  import { COMMAND_KEY, isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import type { Comments } from './comments.svelte';

  const { thread, comments }: { thread: ThreadView; comments: Comments } = $props();
  const services = useServices();
  const { backend, toasts } = services;
  const maySend = backend.may('comments/send');
  const text = $derived(comments.typedIn(thread.id) ?? '');
  let isBusy = $state(false);
  const isBlocked = $derived(isBusy || text.trim() === '');

  async function submit(sends: boolean) {
    if (isBlocked) return;
    isBusy = true;
    // Saving takes this field off the screen, and its props with it.
    const review = comments;
    try {
      await review.save(thread.id);
      if (sends) await review.send(services);
    } catch (error) {
      toasts.report(error);
    }
    isBusy = false;
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey))
      void submit(event.shiftKey && maySend);
    else if (event.key !== 'Escape') return;
    else if (text === '') comments.cancel(thread).catch(toasts.report);
    // Left to the window, Esc would stop the agent.
    event.preventDefault();
    event.stopPropagation();
  }

  function takeFocus(field: HTMLTextAreaElement) {
    if (comments.wantsFocus !== thread.id) return;
    // The list hides a new row until it has measured it, and what is hidden takes no focus.
    let frame = 0;
    const attempt = () => {
      field.focus();
      if (document.activeElement !== field) frame = requestAnimationFrame(attempt);
      else {
        comments.wantsFocus = undefined;
        field.parentElement?.scrollIntoView({ block: 'nearest' });
      }
    };
    attempt();
    return () => cancelAnimationFrame(frame);
  }
</script>

<textarea
  class="field"
  aria-label={thread.comments.length > 0 ? t.comments.reply : t.comments.field}
  placeholder={t.comments.placeholder}
  bind:value={() => text, (value) => comments.type(thread, value)}
  {onkeydown}
  {@attach takeFocus}></textarea>
<div class="row">
  <button class="button" onclick={() => comments.cancel(thread).catch(toasts.report)}>
    {t.common.cancel}
  </button>
  <button
    class={['button', { primary: !maySend }]}
    title={t.comments.keepHint(COMMAND_KEY)}
    disabled={isBlocked}
    onclick={() => submit(false)}
  >
    {t.comments.keep}
  </button>
  {#if maySend}<button
      class="button primary"
      title={t.comments.sendHint(COMMAND_KEY)}
      disabled={isBlocked}
      onclick={() => submit(true)}
    >
      {t.comments.send}
    </button>{/if}
</div>

<style>
  textarea {
    min-height: 56px;
    max-height: 240px;
    resize: none;
    field-sizing: content;
  }
  div {
    flex-wrap: wrap;
    justify-content: end;
    font-size: 12px;
  }
</style>
