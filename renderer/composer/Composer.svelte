<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import ImagePlus from '@lucide/svelte/icons/image-plus';
  import type {
    Choices,
    CommandResult,
    Draft as Message,
    Mode,
    SendResult,
    SessionState,
  } from '../backend/contract';
  import { PlanDraft } from '../conversation/plans.svelte';
  import { t } from '../locale';
  import { isBusy } from '../projects/overview.svelte';
  import { messageOf } from '../ui/format';
  import { useServices } from '../ui/services';
  import Attachments from './Attachments.svelte';
  import ChoicePills from './ChoicePills.svelte';
  import type { Draft } from './draft.svelte';
  import Held from './Held.svelte';
  import { InputHistory } from './input-history';
  import MessageField from './MessageField.svelte';
  import Queue from './Queue.svelte';

  interface Props {
    current: SessionState;
    draft: Draft;
    onsend: () => void;
    oncommand: (result: CommandResult) => void;
    onstop: () => void;
    onagent: (agent: string) => void;
    /** Tab was pressed while an approval or a question waits. */
    onapproval: () => void;
    /** Page Up or Page Down was pressed, and the field has nothing to scroll. */
    onpage: (step: 1 | -1) => void;
  }

  const { current, draft, onsend, oncommand, onstop, onagent, onapproval, onpage }: Props =
    $props();
  const { backend, machine, toasts } = useServices();
  // `agent` and `auto` are left out, so that no slip of a key turns them on.
  const NEXT_MODE: Record<Mode, Mode> = {
    plan: 'ask',
    ask: 'review',
    review: 'edits',
    edits: 'plan',
    agent: 'plan',
    auto: 'plan',
  };
  const history = new InputHistory();
  let field: MessageField;
  let chooser: HTMLInputElement;
  let problem = $state('');
  const busy = $derived(isBusy(current));
  const asking = $derived(
    current.approvals.length + current.agentQuestions.length + current.questions.length > 0,
  );
  /** A message that was queued behind it would wait for as long as the agent does. */
  const question = $derived(
    current.agentQuestions.find(({ asker }) => !asker || asker.sessionId === current.id),
  );
  const sendLabel = $derived(busy && !question ? t.composer.queue : t.composer.send);
  const placeholder = $derived.by(() => {
    if (question) return t.composer.questionWaits;
    if (asking) return t.composer.approvalWaits;
    if (busy) return current.hosted ? t.agents.queues : t.composer.steer;
    return current.mode === 'plan' ? t.composer.planning : t.composer.placeholder;
  });

  $effect(() => {
    if (draft.reclaim(current)) toasts.note(t.composer.reclaimed);
  });

  // A message that was refused for want of a model can be sent once there is one.
  const hasModel = $derived(!current.modelProblem && !current.hosted?.obstacle);
  $effect(() => {
    if (hasModel) problem = '';
  });

  export function focus() {
    field.focus();
  }

  export async function command(text: string, { needsArgument }: { needsArgument: boolean }) {
    if (needsArgument) return field.compose(`${text} ${draft.text}`);
    const own = draft;
    focus();
    onsend();
    await follow(await backend.call('session/send', { sessionId: current.id, text }), own);
  }

  async function follow(result: SendResult, own: Draft) {
    if (result.outcome !== 'command') return;
    if (result.action?.type === 'compose') await field.compose(result.action.text + own.text);
    else oncommand(result);
  }

  async function submit() {
    if (draft.isEmpty) return;
    // Held here, since the user may have switched to another session by the time of the answer.
    const own = draft;
    const message = own.take();
    problem = '';
    history.add(message.text);
    onsend();
    const release = machine && own.hold(message.text);
    try {
      // Edits in the plan's card are known only here, and /do must not pass them over.
      const order = /^\/do(?:\s+([^]*))?$/i.exec(message.text);
      const plan = new PlanDraft(current.id);
      if (order && plan.edited !== undefined) {
        await plan.accept(backend, own, order[1]);
        return own.restore([{ text: '', images: message.images }]);
      }
      if (question && message.images.length === 0 && !message.text.startsWith('/')) {
        const answer = { sessionId: current.id, questionId: question.id, text: message.text };
        return await backend.call('agentQuestion/answer', answer);
      }
      const result = await backend.call('session/send', { sessionId: current.id, ...message });
      if (result.outcome === 'command') own.restore([{ text: '', images: message.images }]);
      await follow(result, own);
    } catch (error) {
      own.restore([message]);
      problem = messageOf(error);
    } finally {
      release?.();
    }
  }

  function choose(choices: Choices) {
    problem = '';
    backend.call('session/choose', { sessionId: current.id, choices }).catch((error: unknown) => {
      problem = messageOf(error);
    });
    focus();
  }

  function turnPage(event: KeyboardEvent) {
    const { scrollHeight, clientHeight } = event.target as HTMLElement;
    if (event.ctrlKey || event.shiftKey || scrollHeight > clientHeight) return;
    event.preventDefault();
    onpage(event.key === 'PageUp' ? -1 : 1);
  }

  function onkey(event: KeyboardEvent) {
    if (event.key === 'PageUp' || event.key === 'PageDown') return turnPage(event);
    if (event.key !== 'Tab' || event.ctrlKey || (!event.shiftKey && !asking)) return;
    event.preventDefault();
    if (event.shiftKey) choose({ mode: NEXT_MODE[current.mode] });
    else onapproval();
  }

  function edit(message: Message) {
    draft.restore([message]);
    focus();
  }

  function attachChosen() {
    for (const file of chooser.files ?? []) draft.attach(file).catch(toasts.report);
    chooser.value = '';
    focus();
  }
</script>

<Queue {current} onedit={edit} />
{#if machine}<Held texts={draft.held} {machine} />{/if}
<!-- The notice above says it already, with the remedy. -->
{#if problem && problem !== current.hosted?.obstacle?.text}<p class="problem" role="alert">
    {problem}
  </p>{/if}
<div class={['composer', { auto: current.mode === 'auto' }]} oninput={() => (problem = '')}>
  <Attachments {draft} />
  <MessageField
    bind:this={field}
    sessionId={current.id}
    {placeholder}
    onsubmit={submit}
    {draft}
    {history}
    {onkey}
  />
  <footer class="row">
    <div class="pills row grow"><ChoicePills {current} {choose} {onagent} /></div>
    <input
      bind:this={chooser}
      type="file"
      accept="image/*"
      multiple
      hidden
      onchange={attachChosen}
    />
    {#if current.hosted?.takesImages ?? true}<button
        class="icon-button"
        aria-label={t.composer.attach}
        title={t.composer.attach}
        onclick={() => chooser.click()}
      >
        <ImagePlus size={15} />
      </button>{/if}
    {#if busy}
      <button class="button" onclick={onstop}>
        {t.composer.stop}<kbd aria-hidden="true">Esc</kbd>
      </button>
    {/if}
    {#if !busy || !draft.isEmpty}
      <button
        class="send button primary"
        aria-label={sendLabel}
        title={sendLabel}
        disabled={draft.isEmpty}
        onclick={submit}
      >
        <ArrowUp size={15} />
      </button>
    {/if}
  </footer>
</div>

<style>
  .composer {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 10px 10px 8px 13px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
  }
  .composer:focus-within {
    border-color: var(--strong-line);
  }
  .composer.auto {
    border-color: color-mix(in srgb, var(--failed) 55%, transparent);
  }
  footer {
    position: relative;
    gap: 6px;
    container-type: inline-size;
  }
  @container (width < 440px) {
    kbd,
    .pills :global(.pill svg) {
      display: none;
    }
  }
  /* The mode is never cut short. */
  .pills > :global(.pill:last-of-type) {
    flex: none;
  }
  .pills {
    gap: 4px;
  }
  .send {
    padding: 6px;
  }
</style>
