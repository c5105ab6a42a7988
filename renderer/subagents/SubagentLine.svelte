<!-- A subagent in one line, which opens its transcript, and what can be done about it. -->
<script lang="ts">
  import ArrowDownToLine from '@lucide/svelte/icons/arrow-down-to-line';
  import CircleStop from '@lucide/svelte/icons/circle-stop';
  import type { SubagentView } from '../backend/contract';
  import type { Session } from '../conversation/session.svelte';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import StepIcon from './StepIcon.svelte';
  import { isLive } from './subagents';
  import SubagentStanding from './SubagentStanding.svelte';

  const { subagent, session }: { subagent: SubagentView; session: Session } = $props();
  const { backend, toasts } = useServices();
</script>

{#snippet action(
  Icon: typeof CircleStop,
  label: string,
  command: 'subagent/stop' | 'subagent/background',
)}
  {const number = $derived(subagent.number)}
  {#if number !== null && backend.may(command)}
    <button
      class="icon-button"
      aria-label={label}
      title={label}
      onclick={() => backend.call(command, { sessionId: session.id, number }).catch(toasts.report)}
    >
      <Icon size={14} />
    </button>
  {/if}
{/snippet}

<div class="row">
  <button
    class="row grow open"
    title={t.subagents.open}
    onclick={() => (session.openSubagent = subagent.sessionId)}
  >
    <StepIcon state={subagent.status} label={t.subagents.statuses[subagent.status]} />
    <strong class="clip">{t.subagents.name(subagent.agent, subagent.number)}</strong>
    <span class="clip grow">{subagent.description}</span>
    <SubagentStanding {subagent} {session} />
  </button>
  {#if subagent.mayGoToBackground}
    {@render action(ArrowDownToLine, t.subagents.toBackground, 'subagent/background')}
  {/if}
  {#if isLive(subagent)}{@render action(CircleStop, t.subagents.stop, 'subagent/stop')}{/if}
</div>

<style>
  div {
    gap: 0;
    min-height: 28px;
  }
  .open {
    min-width: 0;
    margin-left: -6px;
    padding: 3px 6px;
    text-align: start;
  }
  .open:hover {
    background: var(--hover);
  }
  strong {
    flex: none;
    max-width: 45%;
    font-weight: 600;
  }
</style>
