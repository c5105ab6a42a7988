<script lang="ts">
  import { onDestroy, tick, untrack } from 'svelte';
  import type { Approval, View } from '../backend/contract';
  import { t } from '../locale';
  import Counts from '../ui/Counts.svelte';
  import { messageOf, revealHidden } from '../ui/format';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import AlwaysRule from './AlwaysRule.svelte';
  import Purpose from './Purpose.svelte';
  import ViewBlock from './ViewBlock.svelte';

  interface Props {
    sessionId: string;
    approval: Approval;
    onanswer: () => void;
  }

  const { sessionId, approval, onanswer }: Props = $props();
  const { backend, draftOf, toasts } = useServices();
  let isShown = true;
  onDestroy(() => (isShown = false));
  const { replies } = $derived(draftOf(sessionId));
  const { text: feedback = '', rules: editedRules } = $derived(replies.to(approval.id));
  let explaining = $state(untrack(() => feedback !== ''));
  let card: HTMLElement;
  const opens = $derived(
    (['port', 'credential'] as const).find(
      (each) => approval.kind === 'network' && each === approval.args.opens,
    ),
  );
  // A database or a registry is the project's, and its set-up and checks cannot ask.
  let scope = $state<'session' | 'project'>(untrack(() => opens) ? 'project' : 'session');
  let problem = $state('');
  const question = $derived(t.approval.questions[opens ?? approval.kind]);
  const view: View = $derived(
    approval.preview ?? {
      type: 'command',
      command: `${approval.tool} ${JSON.stringify(approval.args, null, 2)}`,
    },
  );

  function answer(decision: 'allow' | 'always' | 'deny') {
    const rules = editedRules
      ?.split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    // Words that Esc has put out of sight are not sent. They go to the composer.
    const deny = explaining ? { feedback } : {};
    const details = { allow: {}, always: { scope, rules }, deny }[decision];
    problem = '';
    const delivery = backend.call('approval/answer', {
      sessionId,
      approvalId: approval.id,
      decision,
      ...details,
    });
    (explaining ? replies.send(approval.id, delivery) : delivery)
      // If someone else was first, the card has gone by now.
      .catch((error: unknown) => (isShown ? (problem = messageOf(error)) : toasts.report(error)));
    onanswer();
  }

  async function explain() {
    explaining = true;
    await tick();
    card.querySelector('textarea')?.focus();
  }

  function stopExplaining({ discards }: { discards: boolean }) {
    if (discards) replies.change(approval.id, { text: undefined });
    explaining = false;
    card.focus();
  }

  const mayAnswer = backend.may('approval/answer');
  const mayAllow = $derived(!backend.guest || !approval.isForOwner);
  /** A digit means the same on every card, whatever a guest is not offered. */
  const choices = $derived(
    [
      { label: t.approval.allow, act: () => answer('allow'), isOffered: mayAllow },
      { label: t.approval.always, act: () => answer('always'), isOffered: !backend.guest },
      { label: t.approval.deny, act: () => answer('deny'), isOffered: true },
      { label: t.approval.instead, act: explain, isOffered: true },
    ].map((choice) => (mayAnswer && choice.isOffered ? choice : undefined)),
  );

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event) || event.repeat || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const isTyping = event.target instanceof HTMLTextAreaElement;
    if (isTyping && !explaining) return;
    const choice = choices[Number(event.key) - 1];
    if (!explaining && choice) void choice.act();
    else if (explaining && event.key === 'Escape') stopExplaining({ discards: false });
    else if (isTyping && event.key === 'Enter' && !event.shiftKey) answer('deny');
    else return;
    event.preventDefault();
  }
</script>

<div
  bind:this={card}
  class="card"
  role="alertdialog"
  tabindex="0"
  aria-label={question}
  {onkeydown}
>
  <header class="row">
    <h3>{question}</h3>
    {#if approval.kind === 'exec' && approval.args.unsandboxed === true}
      <strong>{t.approval.unsandboxed}</strong>
    {/if}
    <span class="dim">{revealHidden(approval.reason)}</span>
  </header>
  {#if view.type === 'diff'}
    <p class="row">
      <code>{revealHidden(view.path)}</code><Counts added={view.added} removed={view.removed} />
    </p>
  {/if}
  <ViewBlock {view} />
  <Purpose {approval} />
  {#if explaining}
    <textarea
      class="field"
      rows="2"
      aria-label={t.approval.insteadPlaceholder}
      placeholder={t.approval.insteadPlaceholder}
      bind:value={() => feedback, (text) => replies.change(approval.id, { text })}></textarea>
    <footer class="row">
      <button class="button primary" onclick={() => answer('deny')}>
        {t.approval.sendInstead}
      </button>
      <button class="button" onclick={() => stopExplaining({ discards: true })}>
        {t.common.cancel}
      </button>
    </footer>
  {:else if !mayAnswer}
    <p class="dim">{approval.isForOwner ? t.guest.asksOwner : t.guest.awaitsAnswer}</p>
  {:else}
    <footer class="row">
      {#each choices as choice, index (index)}{#if choice}
          <button class={['button', { primary: index === 0 }]} onclick={choice.act}>
            {choice.label}<kbd aria-hidden="true">{index + 1}</kbd>
          </button>{/if}
      {/each}
    </footer>
    {#if !backend.guest}<AlwaysRule
        {approval}
        bind:edited={() => editedRules, (rules) => replies.change(approval.id, { rules })}
        bind:scope
      />{/if}
    {#if !mayAllow}<p class="dim">{t.guest.ownerOnly}</p>{/if}
  {/if}
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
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
    flex-wrap: wrap;
    row-gap: 2px;
    align-items: baseline;
  }
  h3 {
    flex: 1 0 auto;
    color: var(--needs-you);
  }
  strong {
    flex: none;
    padding: 0 6px;
    border: 1px solid currentColor;
    border-radius: 4px;
    color: var(--needs-you);
    font-size: 12px;
  }
  header span {
    min-width: 0;
    font-size: 12px;
    overflow-wrap: anywhere;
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
