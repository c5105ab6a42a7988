<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import Clock from '@lucide/svelte/icons/clock';
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import { t } from '../locale';
  import type { CheckState } from './checks';

  const { state }: { state: CheckState } = $props();
  const LOOKS = {
    waiting: { Icon: Clock, colour: 'dim' },
    running: { Icon: LoaderCircle, colour: 'working' },
    passed: { Icon: Check, colour: 'accent' },
    failed: { Icon: X, colour: 'failed' },
    unprepared: { Icon: TriangleAlert, colour: 'needs-you' },
    stale: { Icon: CircleDashed, colour: 'dim' },
  };
  const { Icon, colour } = $derived(LOOKS[state]);
</script>

<span class="row" style:color="var(--{colour})">
  <Icon size={13} class={{ spin: state === 'running' }} />
  <span class="clip">{t.checks.states[state]}</span>
</span>

<style>
  .row {
    gap: 5px;
  }
</style>
