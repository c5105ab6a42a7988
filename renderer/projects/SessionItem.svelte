<script lang="ts" module>
  import { clock } from '../ui/clock';

  const now = clock(60_000);
</script>

<script lang="ts">
  import type { AgentSummary } from '../backend/contract';
  import { isInWorktree } from '../board/board.svelte';
  import { useAgents } from '../board/context';
  import { stepOf } from '../board/step';
  import SessionMenu from '../history/SessionMenu.svelte';
  import { t } from '../locale';
  import Counts from '../ui/Counts.svelte';
  import { ago } from '../ui/format';
  import StatusIcon from './StatusIcon.svelte';

  interface Props {
    session: AgentSummary;
    active: boolean;
    onclick: () => void;
  }

  /** Counting an agent's own lines takes reading its log, which is not worth it for old ones. */
  const COUNTED_FOR_MS = 24 * 3_600_000;
  const { session, active, onclick }: Props = $props();
  const { figures, attention } = useAgents();
  let hasMenu = $state(false);
  const { standing } = $derived(session);
  const title = $derived(session.title || t.conversation.untitled);
  const lines = $derived.by(() => {
    if (isInWorktree(session)) return standing.lines;
    const isRecent = session.hasStarted && now() - session.updatedAt < COUNTED_FOR_MS;
    return isRecent ? figures.of(session)?.lines : undefined;
  });
  const detail = $derived(
    /^(done|stopped)$/.test(standing.state) && !standing.lines?.files
      ? `${standing.label} · ${ago(session.updatedAt, now())}`
      : stepOf(session),
  );

  function oncontextmenu(event: MouseEvent) {
    if (!session.hasStarted) return;
    event.preventDefault();
    hasMenu = true;
  }
</script>

<div>
  <button aria-current={active} {title} {onclick} {oncontextmenu}>
    <StatusIcon status={standing.state} />
    <span class={['clip', { unseen: attention.isUnseen(session.id) }]}>{title}</span>
    <span class={['detail row', { waiting: standing.column === 'needs_you' }]}>
      <span class="clip grow">{session.agent ? `${session.agent} · ` : ''}{detail}</span>
      {#if lines}<Counts added={lines.added} removed={lines.removed} />{/if}
    </span>
  </button>
  {#if session.hasStarted}<span class={['menu', { open: hasMenu }]}>
      <SessionMenu sessionId={session.id} bind:open={hasMenu} />
    </span>{/if}
</div>

<style>
  div {
    position: relative;
  }
  .menu {
    position: absolute;
    top: 2px;
    right: 2px;
    display: flex;
    border-radius: 6px;
    background: var(--hover);
  }
  div:not(:hover, :has(:focus-visible)) .menu:not(.open) {
    opacity: 0;
    pointer-events: none;
  }
  button {
    display: grid;
    grid-template-columns: 14px minmax(0, 1fr);
    align-items: center;
    column-gap: 8px;
    width: 100%;
    padding: 5px 8px;
  }
  div:hover > button,
  [aria-current='true'] {
    background: var(--hover);
  }
  .detail {
    grid-column: 2;
    color: var(--dim);
    font-size: 12px;
  }
  .unseen {
    font-weight: 650;
  }
  .waiting {
    color: var(--needs-you);
  }
</style>
