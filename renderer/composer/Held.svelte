<!-- Messages on their way to another machine. A link that dies in silence takes a while to tell. -->
<script lang="ts">
  import { t } from '../locale';
  import type { OtherMachine } from '../ui/services';

  const { texts, machine }: { texts: string[]; machine: OtherMachine } = $props();
  const isDown = $derived(!machine.isConnected());
</script>

<!-- A command is answered only when it has run, however good the link. -->
{#each texts.filter((text) => isDown || !text.startsWith('/')) as text, index (index)}
  <p class="row">
    <span class="pill">{isDown ? t.machines.waitsForLink : t.machines.sending}</span>
    <span class="clip grow">{text.slice(0, 300)}</span>
  </p>
{/each}

<style>
  /* Most arrive at once, and should not flicker here. */
  p {
    animation: wait 1s;
  }
  @keyframes wait {
    from,
    to {
      position: absolute;
      visibility: hidden;
    }
  }
  .pill {
    flex: none;
  }
</style>
