<!-- On an approval, marked as the agent's claim. It stands beside the command, never for it. -->
<script lang="ts">
  import type { Approval } from '../backend/contract';
  import { t } from '../locale';
  import { purposeOf } from './purpose';

  const { approval }: { approval: Approval } = $props();
  const purpose = $derived(purposeOf(approval));
</script>

{#if purpose}<p><span class="dim">{t.approval.purpose}</span> {purpose}</p>{/if}

<style>
  p {
    overflow: hidden;
    overflow-wrap: anywhere;
  }
</style>
