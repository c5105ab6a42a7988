<script lang="ts">
  import type { Approval, View } from '../backend/contract';
  import { t } from '../locale';
  import Counts from '../ui/Counts.svelte';
  import { revealHidden } from '../ui/format';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import ViewBlock from './ViewBlock.svelte';

  interface Props {
    sessionId: string;
    approval: Approval;
    onanswer: () => void;
  }

  const { sessionId, approval, onanswer }: Props = $props();
  const { backend, toasts } = useServices();
  let explaining = $state(false);
  let feedback = $state('');
  const question = $derived(t.approval.questions[approval.kind]);
  const view: View = $derived(
    approval.preview ?? {
      type: 'command',
      command: `${approval.tool} ${JSON.stringify(approval.args, null, 2)}`,
    },
  );

  function answer(decision: 'allow' | 'always' | 'deny') {
    const said = decision === 'deny' ? feedback : undefined;
    const reply = { approvalId: approval.id, decision, scope: 'target' as const, feedback: said };
    backend.call('approval/answer', { sessionId, ...reply }).catch(toasts.report);
    onanswer();
  }

  const choices = $derived([
    { label: t.approval.allow, act: () => answer('allow') },
    {
      label: t.approval.always,
      hint: t.approval.alwaysCovers[approval.kind],
      act: () => answer('always'),
    },
    { label: t.approval.deny, act: () => answer('deny') },
    { label: t.approval.instead, act: () => (explaining = true) },
  ]);

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const choice = choices[Number(event.key) - 1];
    if (!explaining && choice) choice.act();
    else if (explaining && event.key === 'Escape') [explaining, feedback] = [false, ''];
    else if (
      event.target instanceof HTMLTextAreaElement &&
      event.key === 'Enter' &&
      !event.shiftKey
    ) {
      answer('deny');
    } else return;
    event.preventDefault();
  }
</script>

<div class="card" role="alertdialog" tabindex="0" aria-label={question} {onkeydown}>
  <header class="row">
    <h3>{question}</h3>
    <span class="dim grow">{approval.reason}</span>
  </header>
  {#if view.type === 'diff'}
    <p class="row">
      <code>{revealHidden(view.path)}</code><Counts added={view.added} removed={view.removed} />
    </p>
  {/if}
  <ViewBlock {view} />
  {#if explaining}
    <textarea
      class="field"
      rows="2"
      aria-label={t.approval.insteadPlaceholder}
      placeholder={t.approval.insteadPlaceholder}
      bind:value={feedback}
      {@attach (field) => field.focus()}></textarea>
    <footer class="row">
      <button class="button primary" onclick={() => answer('deny')}>
        {t.approval.sendInstead}
      </button>
      <button class="button" onclick={() => ([explaining, feedback] = [false, ''])}>
        {t.common.cancel}
      </button>
    </footer>
  {:else}
    <footer class="row">
      {#each choices as { label, hint, act }, index (label)}
        <button class={['button', { primary: index === 0 }]} title={hint} onclick={act}>
          {label}<kbd aria-hidden="true">{index + 1}</kbd>
        </button>
      {/each}
    </footer>
  {/if}
</div>

<style>
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 9px;
    padding: 11px 13px 13px;
    border: 1px solid color-mix(in srgb, var(--needs-you) 60%, transparent);
    border-radius: 8px;
    background: var(--raised);
    outline-color: var(--needs-you);
  }
  header {
    align-items: baseline;
  }
  h3 {
    flex: none;
    color: var(--needs-you);
  }
  header span {
    font-size: 12px;
    text-align: end;
  }
  code {
    overflow-wrap: anywhere;
  }
  textarea {
    resize: vertical;
  }
  footer {
    flex-wrap: wrap;
  }
</style>
