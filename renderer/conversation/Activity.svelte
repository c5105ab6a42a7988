<!-- What stands below the last row: a question, a countdown, or a sign of life. -->
<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import type { SessionState } from '../backend/contract';
  import WaitNote from '../local-models/WaitNote.svelte';
  import { t } from '../locale';
  import { clock } from '../ui/clock';
  import { useServices } from '../ui/services';
  import AgentQuestionCard from './AgentQuestionCard.svelte';
  import ApprovalCard from './ApprovalCard.svelte';
  import GoOn from './GoOn.svelte';
  import Notice from './Notice.svelte';
  import PlanCard from './PlanCard.svelte';
  import type { Session } from './session.svelte';

  interface Props {
    session: Session;
    current: SessionState;
    onanswer: () => void;
  }

  const { session, current, onanswer }: Props = $props();
  const { retry, waiting, approvals, status } = $derived(current);
  const block = $derived(session.reply.at(-1));
  const planKey = $derived(session.rows.findLast(({ kind }) => kind === 'text')?.id);
  const now = clock(250);
  const services = useServices();

  function reconnect() {
    const command = { sessionId: session.id, text: '/reconnect' };
    services.backend.call('session/send', command).catch(services.toasts.report);
  }
</script>

<div class="activity">
  {#each approvals as approval (approval.id)}
    <ApprovalCard sessionId={session.parentId ?? session.id} {approval} {onanswer} />
  {/each}
  {#each current.agentQuestions as question (question.id)}
    <AgentQuestionCard sessionId={session.parentId ?? session.id} {question} {onanswer} />
  {/each}
  {#if retry}
    {const seconds = $derived(
      Math.max(0, Math.ceil((retry.startedAt + retry.delayMs - now()) / 1000)),
    )}
    <Notice
      level="warning"
      text="{retry.reason} {t.conversation.retrying(seconds, retry.attempt, retry.of)}"
    >
      {#if retry.of === 0 && !services.backend.guest}
        {#if !session.parentId}
          <button class="button" onclick={reconnect}>{t.conversation.tryNow}</button>
        {/if}
        <button class="button" onclick={() => services.openSettings()}>
          {t.conversation.setUp}
        </button>
      {/if}
    </Notice>
  {:else if waiting}
    <WaitNote {waiting} sessionId={session.parentId ?? session.id} />
  {:else if status === 'working' && session.outputs.size === 0}
    <p class="row dim">
      <LoaderCircle size={14} class="spin" />
      {block?.kind === 'call' ? t.conversation.preparing(block.text) : t.conversation.working}
    </p>
  {:else if session.parentId}
    <!-- A subagent's dialog says how it ended. -->
  {:else if status === 'interrupted' && session.items.length === 0}
    <Notice level="info" text={t.board.notBegun}>
      <GoOn sessionId={session.id} label={t.board.begin} primary={false} />
    </Notice>
  {:else if status === 'interrupted'}
    <Notice level="warning" text={t.conversation.interrupted}>
      <GoOn sessionId={session.id} label={t.conversation.goOn} />
    </Notice>
  {:else if status === 'elsewhere'}
    <Notice level="info" text={t.conversation.elsewhere} />
  {:else if status === 'done' && current.mode === 'plan' && services.backend.may('plan/get')}
    {#key planKey}<PlanCard sessionId={session.id} {onanswer} />{/key}
  {/if}
</div>

<style>
  .activity {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 8px 0 16px;
  }
</style>
