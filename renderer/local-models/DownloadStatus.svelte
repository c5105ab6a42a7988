<!-- The status bar's way back to a model's download. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { Pull } from '../backend/contract';
  import { t } from '../locale';
  import { useServices } from '../ui/services';
  import { isUnderWay, percentOf } from './download.svelte';

  const { pull }: { pull: Pull } = $props();
  const services = useServices();
</script>

<button
  class={['row', { problem: pull.problem }]}
  title={pull.model}
  onclick={() => services.openScreen('setup')}
>
  <Download size={13} />
  {t.wizard.download.titles[pull.state]}
  {isUnderWay(pull) ? `${percentOf(pull)}%` : ''}
</button>

<style>
  button {
    flex: none;
    gap: 5px;
  }
</style>
