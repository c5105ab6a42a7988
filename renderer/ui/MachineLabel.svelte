<!-- Names the machine, unless it is this one. -->
<script lang="ts">
  import Server from '@lucide/svelte/icons/server';
  import ServerOff from '@lucide/svelte/icons/server-off';
  import { t } from '../locale';
  import { useServices } from './services';

  const { machine } = useServices();
</script>

{#if machine}
  {const isDown = $derived(!machine.isConnected())}
  <span class={['pill', { isDown }]} title={isDown ? t.machines.notLive : machine.name}>
    {#if isDown}<ServerOff size={11} />{:else}<Server size={11} />{/if}<span class="clip">
      {machine.name}
    </span>
  </span>
{/if}

<style>
  .pill {
    flex: none;
    max-width: 45%;
    font-weight: 400;
  }
  .isDown {
    color: var(--needs-you);
  }
</style>
