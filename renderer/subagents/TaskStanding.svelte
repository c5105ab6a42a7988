<script lang="ts">
  import type { SubagentView } from '../backend/contract';
  import type { Session } from '../conversation/session.svelte';
  import { t } from '../locale';
  import { clock } from '../ui/clock';
  import { duration } from '../ui/format';
  import { isLive } from './tasks';

  const { task, session }: { task: SubagentView; session: Session } = $props();
  const now = clock(1000);
  const asks = $derived(
    session.state?.approvals.some(({ asker }) => asker?.sessionId === task.sessionId),
  );
  const end = $derived(isLive(task) ? now() : task.endedAt);
  const seconds = $derived(end === null ? 0 : Math.floor((end - task.startedAt) / 1000));
  const parts = $derived([
    task.status !== 'running' && task.status !== 'done' && t.subagents.statuses[task.status],
    task.stepCount > 0 && t.subagents.steps(task.stepCount),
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
