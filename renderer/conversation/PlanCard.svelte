<!-- The plan that a turn in plan mode has ended with. -->
<script lang="ts">
  import { t } from '../locale';
  import CopyButton from '../ui/CopyButton.svelte';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import Markdown from './Markdown.svelte';
  import { draftKey, editedPlans, shownPlans } from './plans.svelte';

  const { sessionId, onanswer }: { sessionId: string; onanswer: () => void } = $props();
  const { backend, toasts } = useServices();
  let doing = $state<'reading' | 'editing' | 'replying'>('reading');
  let feedback = $state('');
  let sending = $state(false);
  const plan = $derived(shownPlans.get(sessionId));
  const key = $derived(draftKey(sessionId));
  const text = $derived(editedPlans.get(key) ?? plan?.text ?? '');
  const isEdited = $derived(text !== plan?.text);

  $effect(() => {
    const id = sessionId;
    let isCurrent = true;
    backend
      .call('plan/get', { sessionId: id })
      .then((found) => isCurrent && found && shownPlans.set(id, found))
      // Without the card, the plan is still in the transcript.
      .catch(() => undefined);
    return () => {
      isCurrent = false;
      shownPlans.delete(id);
    };
  });

  async function submit(call: Promise<unknown>) {
    const answered = key;
    sending = true;
    onanswer();
    await call.then(() => editedPlans.delete(answered), toasts.report);
    sending = false;
  }

  function accept() {
    void submit(backend.call('plan/accept', { sessionId, text }));
  }

  function sendBack() {
    if (sending || (!feedback.trim() && !isEdited)) return;
    const message = t.plan.revise(feedback.trim(), isEdited ? text : undefined);
    void submit(backend.call('session/send', { sessionId, text: message }));
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === 'Escape') doing = 'reading';
    else if (doing === 'replying' && event.key === 'Enter' && !event.shiftKey) sendBack();
    else return;
    event.preventDefault();
  }
</script>

{#if plan}
  <section aria-label={t.plan.title}>
    <header class="row">
      <h3>{t.plan.title}</h3>
      <span class="dim grow">{isEdited ? t.plan.edited : ''}</span>
      <CopyButton {text} />
    </header>
    {#if doing === 'editing'}
      <textarea
        class="field source"
        rows={Math.min(Math.max(text.split('\n').length + 1, 6), 22)}
        aria-label={t.plan.text}
        bind:value={() => text, (value) => editedPlans.set(key, value)}
        {onkeydown}
        {@attach (field) => field.focus()}></textarea>
    {:else}
      <Markdown {text} />
    {/if}
    {#if doing === 'replying'}
      <textarea
        class="field"
        rows="2"
        aria-label={t.plan.feedback}
        placeholder={t.plan.feedback}
        bind:value={feedback}
        {onkeydown}
        {@attach (field) => field.focus()}></textarea>
      <footer class="row">
        <button
          class="button primary"
          disabled={sending || (!feedback.trim() && !isEdited)}
          onclick={sendBack}
        >
          {t.plan.sendBack}
        </button>
        <button class="button" onclick={() => (doing = 'reading')}>{t.common.cancel}</button>
      </footer>
    {:else}
      <footer class="row">
        <button class="button primary" disabled={sending || !text.trim()} onclick={accept}>
          {t.plan.accept}
        </button>
        <button
          class="button"
          onclick={() => (doing = doing === 'editing' ? 'reading' : 'editing')}
        >
          {doing === 'editing' ? t.plan.preview : t.plan.edit}
        </button>
        <button class="button" onclick={() => (doing = 'replying')}>{t.plan.sendBack}</button>
        {#if isEdited}
          <button class="button" onclick={() => editedPlans.delete(key)}>{t.plan.revert}</button>
        {/if}
        <span class="dim mode">{t.plan.runsIn(plan.mode)}</span>
      </footer>
    {/if}
  </section>
{/if}

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 9px;
    padding: 9px 13px 13px;
    border: 1px solid var(--strong-line);
    border-radius: 8px;
    background: var(--raised);
  }
  span {
    font-size: 12px;
  }
  textarea {
    resize: vertical;
  }
  .source {
    font-family: var(--mono);
    font-size: 12px;
  }
  footer {
    flex-wrap: wrap;
  }
  .mode {
    margin-inline-start: auto;
  }
</style>
