<!-- Why a turn ended early and, until another begins, the ways to go on with it. -->
<script lang="ts">
  import type { Row } from '../backend/contract';
  import { t } from '../locale';
  import { nameOf } from '../sharing/people';
  import { useServices } from '../ui/services';
  import GoOn from './GoOn.svelte';
  import NewKey from './NewKey.svelte';
  import Notice from './Notice.svelte';
  import type { Session } from './session.svelte';

  const MODEL_FAILURES = ['key', 'unknown_model', 'unreachable'];
  const { row, session }: { row: Extract<Row, { kind: 'end' }>; session: Session } = $props();
  const services = useServices();
  const { backend } = services;
  const wasStopped = $derived(row.cause === 'aborted');
  const failed = $derived(['error', 'refusal', 'context_limit'].includes(row.cause));
  const mayGoOn = $derived(
    !wasStopped && !session.busy && !session.parentId && row.id === session.lastOfTurn?.id,
  );
  const keyProvider = $derived(backend.may('provider/saveKey') ? row.keyProvider : undefined);
  const text = $derived.by(() => {
    if (row.author) return t.people.stopped(nameOf(row.author, backend));
    if (row.failure === 'key' && backend.guest) return t.conversation.ownersKey;
    return row.error ?? t.conversation.ends[row.cause === 'done' ? 'cut_off' : row.cause];
  });
</script>

<Notice level={failed ? 'error' : wasStopped ? 'info' : 'warning'} {text}>
  {#if mayGoOn}
    {#if keyProvider}<NewKey provider={keyProvider} sessionId={session.id} />{/if}
    <GoOn
      sessionId={session.id}
      label={failed ? t.common.tryAgain : t.conversation.goOn}
      primary={!keyProvider}
    />
    {#if !backend.guest && MODEL_FAILURES.includes(row.failure ?? '')}
      <button class="button" onclick={() => services.openSettings()}>{t.conversation.setUp}</button>
    {/if}
  {/if}
</Notice>
