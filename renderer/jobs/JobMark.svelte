<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleStop from '@lucide/svelte/icons/circle-stop';
  import Play from '@lucide/svelte/icons/play';
  import type { Job } from '../backend/contract';
  import { standingOf } from './standing';

  const ICONS = { running: Play, done: Check, failed: CircleAlert, stopped: CircleStop };

  const { job }: { job: Job } = $props();
  const { tone } = $derived(standingOf(job));
  const Icon = $derived(ICONS[tone]);
</script>

<span class={tone}><Icon size={12} aria-hidden="true" /></span>

<style>
  span {
    display: inline-flex;
    color: var(--dim);
  }
  .running {
    color: var(--working);
  }
  .done {
    color: var(--accent);
  }
  .failed {
    color: var(--failed);
  }
</style>
