<script lang="ts">
  import type { MachineView } from '../backend/contract';
  import { t } from '../locale';

  const { machine }: { machine: MachineView } = $props();
</script>

<span class={['row', machine.question ? 'asks' : machine.status]}>
  {machine.question ? t.machines.asks : t.machines.states[machine.status]}
</span>

<style>
  span {
    flex: none;
    gap: 5px;
    color: var(--colour, var(--dim));
    font-size: 12px;
  }
  span::before {
    content: '';
    width: 6px;
    height: 6px;
    border-radius: 50%;
    background: currentcolor;
  }
  .connected::before {
    background: var(--accent);
  }
  .asks,
  .reconnecting {
    --colour: var(--needs-you);
  }
  .failed {
    --colour: var(--failed);
  }
</style>
