<!-- Who answered an approval, where several people could have. -->
<script lang="ts">
  import UserCheck from '@lucide/svelte/icons/user-check';
  import UserX from '@lucide/svelte/icons/user-x';
  import type { Row, ToolRow } from '../backend/contract';
  import { t } from '../locale';
  import { nameOf } from '../sharing/people';
  import { useServices } from '../ui/services';
  import type { Session } from './session.svelte';

  const { row, session }: { row: Extract<Row, { kind: 'answer' }>; session: Session } = $props();
  const { backend } = useServices();
  const isCall = (each: Row): each is ToolRow => each.kind === 'tool' && each.callId === row.callId;
  // Some providers use one id for calls of different replies.
  const call = $derived(session.rows.slice(0, session.rows.indexOf(row)).findLast(isCall));
  const Icon = $derived(row.allowed ? UserCheck : UserX);
</script>

<p class="row dim">
  <Icon size={14} />
  <span>{t.people.answered(nameOf(row.author, backend), row.allowed)}</span>
  {#if call?.summary}<code class="clip">{call.summary}</code>{:else}{t.people.aCall}{/if}
</p>

<style>
  p {
    font-size: 12px;
  }
  span {
    flex: none;
  }
</style>
