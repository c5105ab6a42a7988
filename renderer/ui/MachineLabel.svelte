<!-- Names the machine, unless it is this one. -->
<script lang="ts">
  import Server from '@lucide/svelte/icons/server';
  import { useServices } from './services';

  const { machine } = useServices();
</script>

{#if machine}
  <span class="pill"><Server size={11} /><span class="clip">{machine.name}</span></span>
{/if}

<style>
  .pill {
    flex: none;
    max-width: 30%;
    font-weight: 400;
  }
</style>
