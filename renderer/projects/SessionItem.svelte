<script lang="ts" module>
  import { clock } from '../ui/clock';

  const now = clock(60_000);
</script>

<script lang="ts">
  import type { SessionSummary } from '../backend/contract';
  import { t } from '../locale';
  import { ago } from '../ui/format';
  import { isBusy, needsYou } from './overview.svelte';
  import StatusIcon from './StatusIcon.svelte';

  interface Props {
    session: SessionSummary;
    active: boolean;
    onclick: () => void;
  }

  const { session, active, onclick }: Props = $props();
  const title = $derived(session.title || t.conversation.untitled);
  const detail = $derived.by(() => {
    const { status, activity, updatedAt } = session;
    if (status === 'working' && activity) {
      return `${t.tools.verbs[activity.tool] ?? activity.tool} ${activity.summary}`;
    }
    const timeless = isBusy(session) || needsYou(session) || !session.title;
    return timeless ? t.status[status] : `${t.status[status]} · ${ago(updatedAt, now())}`;
  });
</script>

<button aria-current={active} {title} {onclick}>
  <StatusIcon status={session.status} />
  <span class="clip">{title}</span>
  <span class={['detail clip', { waiting: needsYou(session) }]}>{detail}</span>
</button>

<style>
  button {
    display: grid;
    grid-template-columns: 14px minmax(0, 1fr);
    align-items: center;
    column-gap: 8px;
    width: 100%;
    padding: 5px 8px;
  }
  button:hover,
  [aria-current='true'] {
    background: var(--hover);
  }
  .detail {
    grid-column: 2;
    color: var(--dim);
    font-size: 12px;
  }
  .waiting {
    color: var(--needs-you);
  }
</style>
