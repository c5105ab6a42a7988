<!-- A subagent's transcript, and a field for telling it something. -->
<script lang="ts">
  import type { SubagentView } from '../backend/contract';
  import { Session } from '../conversation/session.svelte';
  import Transcript from '../conversation/Transcript.svelte';
  import { t } from '../locale';
  import Dialog from '../ui/Dialog.svelte';
  import { messageOf } from '../ui/format';
  import { isComposing } from '../ui/keyboard';
  import { useServices } from '../ui/services';
  import SubagentLine from './SubagentLine.svelte';
  import { isLive } from './subagents';

  const { subagent, session }: { subagent: SubagentView; session: Session } = $props();
  const { backend, draftOf } = useServices();
  let field = $state<HTMLTextAreaElement>();
  let problem = $state('');
  const id = $derived(subagent.sessionId);
  const draft = $derived(draftOf(id));
  // Each run is a session of its own in the engine, and has to be followed anew.
  const run = $derived(subagent.status === 'waiting' ? undefined : subagent.startedAt);
  const child = $derived(run === undefined ? undefined : new Session(backend, id, session.id));
  $effect(() => child?.follow());

  async function send() {
    const { number } = subagent;
    if (number === null || draft.isEmpty) return;
    problem = '';
    await draft
      .send((text) => backend.call('subagent/message', { sessionId: session.id, number, text }))
      .catch((error: unknown) => (problem = messageOf(error)));
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    void send();
  }
</script>

<Dialog title={t.subagents.title} width={900} onclose={() => (session.openSubagent = undefined)}>
  <div class="subagent">
    <SubagentLine {subagent} {session} />
    <div class="conversation">
      {#if child?.state}
        {#key child}
          <Transcript session={child} current={child.state} onanswer={() => field?.focus()} />
        {/key}
      {:else if !child || child.problem}
        <p class="dim">{subagent.problem ?? t.subagents.statuses[subagent.status]}</p>
      {/if}
    </div>
    {#each child?.state?.queue ?? [] as { id, text } (id)}<p class="dim clip">{text}</p>{/each}
    {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
    {#if subagent.number !== null && backend.may('subagent/message')}
      <div class="row">
        <textarea
          bind:this={field}
          bind:value={draft.text}
          class="field grow"
          rows="2"
          aria-label={t.subagents.message}
          placeholder={isLive(subagent) ? t.subagents.tell : t.subagents.resume}
          {onkeydown}></textarea>
        <button class="button primary" disabled={draft.isEmpty} onclick={send}>
          {t.subagents.send}
        </button>
      </div>
    {/if}
  </div>
</Dialog>

<style>
  .subagent {
    display: flex;
    flex-direction: column;
    gap: 8px;
    height: calc(86vh - 84px);
  }
  .conversation {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    margin: 0 -16px;
  }
  .conversation > p {
    padding: 0 16px;
  }
  textarea {
    resize: none;
  }
</style>
