<script lang="ts">
  import type { SubagentView } from '../backend/contract';
  import type { Session } from '../conversation/session.svelte';
  import { t } from '../locale';
  import { clock } from '../ui/clock';
  import { duration } from '../ui/format';
  import { isLive } from './subagents';

  const { subagent, session }: { subagent: SubagentView; session: Session } = $props();
  const now = clock(1000);
  const asks = $derived(
    session.state &&
      [...session.state.approvals, ...session.state.agentQuestions].some(
        ({ asker }) => asker?.sessionId === subagent.sessionId,
      ),
  );
  const end = $derived(isLive(subagent) ? now() : subagent.endedAt);
  const seconds = $derived(end === null ? 0 : Math.floor((end - subagent.startedAt) / 1000));
  const parts = $derived([
    subagent.status !== 'running' &&
      subagent.status !== 'done' &&
      t.subagents.statuses[subagent.status],
    subagent.stepCount > 0 && t.subagents.steps(subagent.stepCount),
    seconds > 0 && duration(seconds * 1000),
  ]);
</script>

<span class={asks ? 'asks' : 'dim'}>
  {asks ? t.subagents.needsYou : parts.filter(Boolean).join(' · ')}
</span>

<style>
  span {
    flex: none;
  }
  .asks {
    color: var(--needs-you);
  }
</style>
