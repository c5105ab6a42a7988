<!-- The subagents whose calls may have scrolled out of view. -->
<script lang="ts">
  import type { SubagentView } from '../backend/contract';
  import type { Session } from '../conversation/session.svelte';
  import { t } from '../locale';
  import SubagentLine from './SubagentLine.svelte';
  import { isLive } from './subagents';

  const { subagents, session }: { subagents: SubagentView[]; session: Session } = $props();
  const shown = $derived(
    subagents.filter(
      (subagent) => isLive(subagent) && (subagent.isBackground || subagent.rowId === null),
    ),
  );
</script>

{#if shown.length > 0}
  <section aria-label={t.subagents.running}>
    {#each shown as subagent (subagent.sessionId)}<SubagentLine {subagent} {session} />{/each}
  </section>
{/if}

<style>
  section {
    max-height: min(22vh, 160px);
    padding: 3px 6px 3px 12px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--raised);
  }
</style>
