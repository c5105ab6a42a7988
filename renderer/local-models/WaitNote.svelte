<!-- What a silent model is doing, and for how long. -->
<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import type { Finding, SessionState } from '../backend/contract';
  import { t } from '../locale';
  import { clock } from '../ui/clock';
  import { useServices } from '../ui/services';
  import Findings from './Findings.svelte';
  import { elapsed } from './sizes';

  interface Props {
    waiting: NonNullable<SessionState['waiting']>;
    sessionId?: string;
  }

  const SEEMS_STUCK_MS = {
    loading: 45_000,
    reading: 45_000,
    queued: 300_000,
    compacting: Infinity,
  };

  const { waiting, sessionId }: Props = $props();
  const { backend, toasts } = useServices();
  const { phase, ahead = 1, since } = $derived(waiting);
  const now = clock(1000);
  let diagnosis = $state.raw<{ since: number; findings: Finding[] }>();
  let checking = $state(false);
  const findings = $derived(diagnosis?.since === since ? diagnosis.findings : undefined);

  async function diagnose() {
    const asked = since;
    checking = true;
    const found = await backend.call('local/diagnose', { sessionId }).catch(toasts.report);
    diagnosis = found && { since: asked, findings: found };
    checking = false;
  }
</script>

<p class="row dim">
  <LoaderCircle size={14} class="spin" />
  <span role="status">{phase === 'queued' ? t.waits.queued(ahead) : t.waits[phase]}</span>
  <span class="time">{elapsed(now() - since)}</span>
  {#if now() - since >= SEEMS_STUCK_MS[phase] && backend.may('local/diagnose')}
    <button class="pill" disabled={checking} onclick={diagnose}>
      {findings ? t.waits.diagnoseAgain : t.waits.diagnose}
    </button>
  {/if}
</p>
{#if findings}<Findings {findings} />{/if}

<style>
  p {
    flex-wrap: wrap;
  }
  .time {
    font-variant-numeric: tabular-nums;
  }
</style>
