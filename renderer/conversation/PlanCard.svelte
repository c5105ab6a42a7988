<!-- The plan that a turn in plan mode has ended with. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { t } from '../locale';
  import CopyButton from '../ui/CopyButton.svelte';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import Markdown from './Markdown.svelte';
  import { PlanDraft, shownPlans } from './plans.svelte';

  const { sessionId, onanswer }: { sessionId: string; onanswer: () => void } = $props();
  const { backend, draftOf, toasts } = useServices();
  const draft = $derived(new PlanDraft(sessionId));
  const feedback = $derived(draft.feedback.value);
  let doing = $state<'reading' | 'editing' | 'replying'>(
    untrack(() => feedback) ? 'replying' : 'reading',
  );
  let field = $state<HTMLTextAreaElement>();
  let sending = $state(false);
  const plan = $derived(shownPlans.get(sessionId));
  const text = $derived(draft.edited ?? plan?.text ?? '');
  const isEdited = $derived(draft.edited !== undefined);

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

  async function begin(writing: 'editing' | 'replying') {
    doing = writing;
    await tick();
    field?.focus();
  }

  function cancelReply() {
    draft.feedback.clear();
    doing = 'reading';
  }

  async function submit(call: Promise<unknown>) {
    sending = true;
    onanswer();
    await call.catch(toasts.report);
    sending = false;
  }

  function accept() {
    void submit(draft.accept(backend, draftOf(sessionId)));
  }

  function sendBack() {
    if (sending || (!feedback.trim() && !isEdited)) return;
    const message = t.plan.revise(feedback.trim(), isEdited ? text : undefined);
    const own = draft;
    void submit(backend.call('session/send', { sessionId, text: message }).then(() => own.clear()));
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
    {#if draft.superseded !== undefined}
      <p class="row superseded">
        <span class="dim grow">{t.plan.superseded}</span>
        <button class="button" onclick={() => (draft.edited = draft.superseded)}>
          {t.plan.useMine}
        </button>
        <button class="button" onclick={() => (draft.edited = undefined)}>{t.plan.revert}</button>
      </p>
    {/if}
    {#if doing === 'editing'}
      <textarea
        class="field source"
        rows={Math.min(Math.max(text.split('\n').length + 1, 6), 22)}
        aria-label={t.plan.text}
        bind:value={() => text, (value) => (draft.edited = value)}
        bind:this={field}
        {onkeydown}></textarea>
    {:else}
      <Markdown {text} />
    {/if}
    {#if doing === 'replying'}
      <textarea
        class="field"
        rows="2"
        aria-label={t.plan.feedback}
        placeholder={t.plan.feedback}
        bind:value={draft.feedback.value}
        bind:this={field}
        {onkeydown}></textarea>
      <footer class="row">
        <button
          class="button primary"
          disabled={sending || (!feedback.trim() && !isEdited)}
          onclick={sendBack}
        >
          {t.plan.sendBack}
        </button>
        <button class="button" onclick={cancelReply}>{t.common.cancel}</button>
      </footer>
    {:else}
      <footer class="row">
        <button class="button primary" disabled={sending || !text.trim()} onclick={accept}>
          {t.plan.accept}
        </button>
        <button
          class="button"
          onclick={() => (doing === 'editing' ? (doing = 'reading') : begin('editing'))}
        >
          {doing === 'editing' ? t.plan.preview : t.plan.edit}
        </button>
        <button class="button" onclick={() => begin('replying')}>{t.plan.sendBack}</button>
        {#if isEdited}
          <button class="button" onclick={() => (draft.edited = undefined)}>{t.plan.revert}</button>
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
  footer,
  .superseded {
    flex-wrap: wrap;
  }
  .superseded span {
    flex-basis: 200px;
  }
  .mode {
    margin-inline-start: auto;
  }
</style>
