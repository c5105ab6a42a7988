<script lang="ts">
  import ChecklistPanel from '../checklist/ChecklistPanel.svelte';
  import Notice from '../conversation/Notice.svelte';
  import type { Session } from '../conversation/session.svelte';
  import Transcript from '../conversation/Transcript.svelte';
  import { t } from '../locale';
  import Proposals from '../sharing/Proposals.svelte';
  import RunningSubagents from '../subagents/RunningSubagents.svelte';
  import SubagentDialog from '../subagents/SubagentDialog.svelte';
  import Placeholder from '../ui/Placeholder.svelte';
  import { useServices } from '../ui/services';
  import GuestComposer from './GuestComposer.svelte';

  const { session }: { session: Session } = $props();
  const { backend } = useServices();
  const current = $derived(session.state);
  const openSubagent = $derived(
    current?.subagents.find(({ sessionId }) => sessionId === session.openSubagent),
  );
  let transcript = $state<Transcript>();
</script>

{#if session.problem}
  <Placeholder kind="error" title={t.conversation.cannotOpen} text={session.problem} />
{:else if !current}
  <Placeholder kind="loading" title={t.common.loading} />
{:else}
  {#if session.items.length > 0 || session.busy}
    <Transcript bind:this={transcript} {session} {current} onanswer={() => undefined} />
  {:else}
    <Placeholder title={t.guest.notStarted} />
  {/if}
  {#if openSubagent}<SubagentDialog subagent={openSubagent} {session} />{/if}
  <div class="bottom">
    <RunningSubagents {session} subagents={current.subagents} />
    <ChecklistPanel {current} />
    {#if current.status === 'approval' && current.approvals.length + current.agentQuestions.length === 0}
      <Notice level="info" text={t.guest.asksOwner} />
    {/if}
    {#if backend.may('proposal/add')}
      <Proposals sessionId={session.id} />
      <GuestComposer {current} onsend={() => transcript?.toEnd()} />
    {:else}
      <p class="dim">{t.guest.watchOnly}</p>
    {/if}
  </div>
{/if}

<style>
  .bottom {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    width: 100%;
    max-width: 860px;
    margin: 0 auto;
    padding: 4px 16px 12px;
  }
  p {
    font-size: 12px;
    text-align: center;
  }
</style>
